#pragma once

// IREE's ops are not linked in, so their attributes are read by name.

#include "oracle/interpreter/execution.h"

#include <numeric>

namespace shapefuzz::interpreter {

inline Indices integersOf(const Execution &at, llvm::StringRef attribute) {
  return at.instruction.op->getAttrOfType<mlir::DenseI64ArrayAttr>(attribute);
}

/// One of the groups into which `operandSegmentSizes` divides the operands.
inline mlir::OperandRange segment(const Execution &at, unsigned number) {
  mlir::Operation *op = at.instruction.op;
  llvm::ArrayRef<int32_t> sizes =
      op->getAttrOfType<mlir::DenseI32ArrayAttr>("operandSegmentSizes");
  return op->getOperands().slice(
      std::reduce(sizes.begin(), sizes.begin() + number), sizes[number]);
}

} // namespace shapefuzz::interpreter
