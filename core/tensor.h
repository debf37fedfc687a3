#pragma once

#include "mlir/IR/Types.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shapefuzz {

using Shape = llvm::SmallVector<int64_t, 6>;

/// A scalar type that needs no MLIRContext. Integers are signless.
struct ElementType {
  enum class Kind : uint8_t { Integer, Index, F16, BF16, F32, F64 };
  Kind kind = Kind::Integer;
  /// From 1 to 64. An index has 64 bits.
  unsigned width = 32;

  /// Nothing for any other type, shaped types included.
  static std::optional<ElementType> of(mlir::Type type);
  /// From MLIR's spelling: "i8", "index", "bf16".
  static std::optional<ElementType> parse(llvm::StringRef text);
  std::string str() const;

  bool isFloat() const { return kind != Kind::Integer && kind != Kind::Index; }
  /// The size in memory: the width rounded up to a power-of-two of bytes.
  unsigned byteSize() const;
  /// Only for floats.
  const llvm::fltSemantics &semantics() const;

  /// The number that `bits` stand for. Integers are read as signed.
  double toDouble(uint64_t bits) const;
  /// The bits of the nearest float, ties to even. Only for floats.
  uint64_t fromDouble(double value) const;
  /// The bits of the nearest float, or of the integer cut to the width.
  uint64_t fromInteger(int64_t value) const;
  /// Decimal text that reads back as the same value.
  std::string format(uint64_t bits) const;

  bool operator==(const ElementType &) const = default;
};

/// Concrete data in row-major order. It also stands for a scalar (rank 0), a
/// vector, or the contents of a memref.
struct Tensor {
  ElementType type;
  Shape shape;
  /// Each element's bit pattern, zero-extended.
  std::vector<uint64_t> elements;
  /// Memref arguments with the same number, other than zero, start at the same
  /// address. Where they overlap, the last one's elements count.
  unsigned alias = 0;

  bool operator==(const Tensor &) const = default;
};

/// One value for each argument of a function.
using Inputs = std::vector<Tensor>;

/// The most elements that one concrete tensor may have.
inline constexpr int64_t kMaxTensorElements = int64_t{1} << 26;

/// The product of the sizes; nothing when one is negative or the product is
/// above kMaxTensorElements.
std::optional<int64_t> countElements(llvm::ArrayRef<int64_t> shape);

/// The coordinates of the element at row-major `position`.
Shape coordinatesOf(int64_t position, llvm::ArrayRef<int64_t> shape);

/// "2x3xi32", or "i32" for rank 0.
std::string formatType(llvm::ArrayRef<int64_t> shape, ElementType type);

} // namespace shapefuzz
