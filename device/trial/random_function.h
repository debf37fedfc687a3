#pragma once

// Random LLVM IR that means the same on the host and on a GPU.

#include "core/chip.h"

#include "llvm/ADT/APFloat.h"

#include <cstdint>
#include <string>
#include <vector>

namespace shapefuzz::trial {

/// A scalar or vector type of LLVM IR.
struct ValueType {
  enum Kind { Integer, Half, Bfloat, Float, Double };

  Kind kind = Integer;
  unsigned width = 32;
  unsigned length = 1;

  bool operator==(const ValueType &) const = default;
  bool isFloat() const { return kind != Integer; }
  ValueType withLength(unsigned count) const { return {kind, width, count}; }
  ValueType withIntegers(unsigned bits) const {
    return {Integer, bits, length};
  }
  std::string text() const;
  const llvm::fltSemantics &format() const;
};

/// Each thread reads its own row of slots in the input, or the first row, and
/// writes its own row in the output.
struct RandomFunction {
  static constexpr unsigned slotBytes = 64;
  static constexpr unsigned inputSlots = 64;
  /// The results, then memory for the function's own use.
  static constexpr unsigned outputRowBytes = 1024;
  /// A last wave that is not full, on either chip.
  static constexpr unsigned threads = 72;

  /// Defines `void @k(ptr %in, ptr %out)`, a kernel for `threads` threads.
  /// Without a chip it defines `void @k(ptr %in, ptr %out, i32 %tid)` for the
  /// host, with the same body. `features` are LLVM's, for every function.
  std::string module(std::optional<Chip> chip,
                     llvm::StringRef features = "") const;

  std::string body;
  std::string globals;
  std::vector<uint8_t> input;
  /// What each slot of an output row holds.
  std::vector<ValueType> outputs;
};

/// The function is defined on its input, and every bit of its results is
/// determined, but for which NaN a NaN is.
RandomFunction makeRandomFunction(uint64_t seed);

} // namespace shapefuzz::trial
