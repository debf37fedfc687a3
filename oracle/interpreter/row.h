#pragma once

// Many scalars at once, for the fast path of structured ops. The plain
// semantics decide: a row function gives the same bits as they do, or declines.

#include "oracle/interpreter/instruction.h"
#include "oracle/interpreter/scalar.h"

#include <array>

namespace shapefuzz::interpreter {

/// What one scalar value is at up to kLanes points of a loop nest.
struct Row {
  static constexpr unsigned kLanes = 64;
  template <typename T>
  using Column = std::array<T, kLanes>;

  /// In the first two every lane is defined, and a float is zero or normal.
  enum class Form {
    /// Only `bits` is set: no lane has an error or ends a chain.
    Exact,
    /// All columns are set, and every lane has the same `chain`.
    Columns,
    /// Only `scalars` is set.
    Scalars,
  };

  Scalar get(unsigned lane) const;
  void assign(const Row &other, unsigned lanes);
  /// Leaves the form Scalars, if the values allow that.
  bool toColumns(ElementType type, unsigned lanes) {
    return form != Form::Scalars || split(type, lanes);
  }

  Form form = Form::Scalars;
  Chain chain = Chain::None;
  // The fields of Scalar, each as wide as the next, so that loops vectorize.
  alignas(32) Column<uint64_t> bits;
  Column<double> error;
  Column<double> magnitude;
  Column<double> terms;
  /// 2 to the power of `lowestBit`: zero for kRounds, infinite for kNoBits.
  Column<double> quantum;
  Column<Scalar> scalars;

private:
  bool split(ElementType type, unsigned lanes);
};

/// Whether `x` can be in a row of the form Exact.
bool isExact(const Scalar &x, ElementType type);

/// Computes an op from operands that are not in the form Scalars. It declines,
/// and leaves garbage, where a lane would not be defined or would meet a
/// special float. `type` is the result's. Operands that the op lacks repeat its
/// first.
using RowFunction = bool (*)(const Row &a, const Row &b, Row &result,
                             ElementType type, unsigned lanes);

/// Null for most ops.
RowFunction findRowFunction(const Instruction &instruction);

} // namespace shapefuzz::interpreter
