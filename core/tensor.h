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
  enum class Kind : uint8_t {
    Integer,
    Index,
    F16,
    BF16,
    F32,
    F64,
    F8E4M3,
    F8E4M3FN,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E3M4,
    F8E5M2,
    F8E5M2FNUZ,
    F8E8M0FNU,
    F6E2M3FN,
    F6E3M2FN,
    F4E2M1FN
  };
  Kind kind = Kind::Integer;
  /// From 1 to 64. An index has 64 bits.
  unsigned width = 32;

  /// Nothing for any other type, shaped types included.
  static std::optional<ElementType> of(mlir::Type type);
  /// From MLIR's spelling: "i8", "index", "bf16".
  static std::optional<ElementType> parse(llvm::StringRef text);
  std::string str() const;

  bool isFloat() const { return kind != Kind::Integer && kind != Kind::Index; }
  /// A float of 8 bits or fewer. It may lack infinities, NaN, zero or a sign.
  bool isSmallFloat() const { return isFloat() && width <= 8; }
  /// The size in memory: the width rounded up to a power-of-two of bytes.
  unsigned byteSize() const;
  /// Its bits in one of IREE's buffers, where several elements may share a
  /// byte.
  unsigned packedWidth() const {
    return width == 2 || width == 4 ? width : 8 * byteSize();
  }
  /// Only for floats.
  const llvm::fltSemantics &semantics() const;

  /// The number that `bits` stand for. Integers are read as signed.
  double toDouble(uint64_t bits) const;
  /// The bits of the nearest float, ties to even. Only for floats. A type
  /// without NaN gives its largest value in the place of one, and a type
  /// without a sign drops it.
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

/// Element `position` of a buffer of elements of `packedWidth` bits, lowest
/// bits first.
uint64_t loadPacked(const char *buffer, int64_t position, ElementType type);
void storePacked(char *buffer, int64_t position, ElementType type,
                 uint64_t bits);
/// The buffer that holds the tensor so.
std::string packElements(const Tensor &tensor);

/// Whole numbers from `low` to `high`, cut to the width of an integer, and
/// never zero in a type without one. They are the same on every platform.
Tensor makeUpTensor(ElementType type, llvm::ArrayRef<int64_t> shape,
                    int64_t low, int64_t high, uint64_t seed);

/// "2x3xi32", or "i32" for rank 0.
std::string formatType(llvm::ArrayRef<int64_t> shape, ElementType type);

} // namespace shapefuzz
