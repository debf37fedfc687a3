#pragma once

// IREE's ops are not linked in, so their attributes are read by name.

#include "mlir/IR/Operation.h"

namespace shapefuzz {

/// One of the groups into which `operandSegmentSizes` divides the operands.
mlir::OperandRange operandGroup(mlir::Operation *op, unsigned number);

/// What `util.assume.int` may say of a value, taken as unsigned.
struct IntegerAssumption {
  uint64_t least = 0;
  uint64_t most = UINT64_MAX;
  uint64_t divisor = 1;

  bool admits(uint64_t value) const {
    return value >= least && value <= most && value % divisor == 0;
  }
};

/// If there are any, one of them holds.
std::vector<IntegerAssumption> assumptionsOn(mlir::Operation *op,
                                             unsigned operand);

} // namespace shapefuzz
