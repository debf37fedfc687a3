#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

// Questions and edits that work on ops of any dialect, unregistered ones too.

namespace shapefuzz {

bool isTerminator(mlir::Operation *op);
bool isInTransformDialect(mlir::Operation *op);
/// A transform op that changes nothing.
bool onlyFindsOps(mlir::Operation *op);

/// It has a body whose arguments are those of its `function_type`.
bool isFunction(mlir::Operation *op);
/// The innermost function around `op`, or null.
mlir::Operation *functionAround(mlir::Operation *op);
/// Null unless the function's body is one block.
mlir::Operation *returnOf(mlir::Operation *function);
mlir::Value addFunctionArgument(mlir::Operation *function, mlir::Type type);
void eraseFunctionArgument(mlir::Operation *function, unsigned number);
void addReturnedValue(mlir::Operation *function, mlir::Value value);
void eraseReturnedValue(mlir::Operation *function, unsigned number);
/// Makes `function_type` say what the body takes and returns.
void updateSignature(mlir::Operation *function);

/// With the properties.
llvm::SmallVector<mlir::NamedAttribute> attributesOf(mlir::Operation *op);
void removeAttribute(mlir::Operation *op, llvm::StringRef name);
/// Does nothing unless the attribute is a list that has that position.
void eraseListEntry(mlir::Operation *op, llvm::StringRef name, size_t position);

/// The numbers in an integer or a list of integers; otherwise none.
llvm::SmallVector<int64_t> integersOf(mlir::Attribute attribute);
/// Replaces what integersOf reads in the attribute.
void setIntegers(mlir::Operation *op, llvm::StringRef name,
                 llvm::ArrayRef<int64_t> integers);

/// Keeps `operandSegmentSizes` true.
void eraseOperand(mlir::Operation *op, unsigned number);
/// Replaces `op` with one that lacks the result, which must be unused.
mlir::Operation *eraseResult(mlir::Operation *op, unsigned number);

} // namespace shapefuzz
