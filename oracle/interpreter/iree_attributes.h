#pragma once

#include "oracle/interpreter/execution.h"
#include "oracle/iree_ops.h"

namespace shapefuzz::interpreter {

inline Indices integersOf(const Execution &at, llvm::StringRef attribute) {
  return at.instruction.op->getAttrOfType<mlir::DenseI64ArrayAttr>(attribute);
}

inline mlir::OperandRange segment(const Execution &at, unsigned number) {
  return operandGroup(at.instruction.op, number);
}

} // namespace shapefuzz::interpreter
