#pragma once

#include "generator/program_builder.h"

// What the families of ops share to build linalg ops.

namespace shapefuzz {

/// The operands and loops of a linalg op, on tensors or on memrefs.
struct Structure {
  llvm::SmallVector<mlir::Value> inputs;
  llvm::SmallVector<mlir::Value> inits;
  /// For the inputs, then the inits. A loop that no init uses is a reduction.
  llvm::SmallVector<mlir::AffineMap> maps;
};

/// From one scalar for each operand, gives one for each init.
using BodyBuilder = llvm::function_ref<llvm::SmallVector<mlir::Value>(
    llvm::ArrayRef<mlir::Value> scalars)>;

/// Each returns the results, with their shapes recorded, and offers nothing.
mlir::ValueRange buildGeneric(ProgramBuilder &b, const Structure &structure,
                              BodyBuilder body);
mlir::Value buildNamed(ProgramBuilder &b, llvm::StringRef name,
                       mlir::ValueRange inputs, mlir::Value init,
                       llvm::ArrayRef<mlir::NamedAttribute> attributes = {});

/// Gives a linalg op whose region is empty its block.
void buildBody(ProgramBuilder &b, mlir::Operation *op, BodyBuilder body);

/// `init` overwritten by a mix of `inputs`, which have its shape, and perhaps
/// of its own elements. Null when `init` is a memref.
mlir::Value buildElementwise(ProgramBuilder &b, mlir::ValueRange inputs,
                             mlir::Value init, bool readsInit);

/// An init that a reduction may read: a fill, or any defined tensor.
mlir::Value accumulator(ProgramBuilder &b, llvm::ArrayRef<int64_t> shape,
                        mlir::Type elementType);

/// 0, 1, and so on.
Shape firstLoops(int64_t count);
/// The map that indexes an operand by each of `used` in turn.
mlir::AffineMap mapOnto(ProgramBuilder &b, int64_t numLoops,
                        llvm::ArrayRef<int64_t> used);

/// The smallest operand that `map` stays within, over loops of these sizes.
Shape shapeUnder(mlir::AffineMap map, llvm::ArrayRef<int64_t> loops);

} // namespace shapefuzz
