#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

/// A strided box within a tensor or a memref.
struct Slice {
  llvm::SmallVector<mlir::OpFoldResult> offsets;
  llvm::SmallVector<mlir::OpFoldResult> sizes;
  llvm::SmallVector<mlir::OpFoldResult> strides;
  /// The dims that the slice's own type has; unit dims may be left out.
  Shape keptDims;
  /// For those dims: the sizes at run time, and as the type gives them.
  Shape shape;
  Shape staticShape;

  /// `extent` is what `size` is at run time, at most.
  void addDim(mlir::OpFoldResult offset, mlir::OpFoldResult size,
              mlir::OpFoldResult stride, int64_t extent, bool kept = true);
};

Slice drawSlice(ProgramBuilder &b, llvm::ArrayRef<int64_t> whole);
/// A slice of this shape and static shape, and the shape of a whole around it.
std::pair<Slice, Shape> drawSliceAround(ProgramBuilder &b,
                                        llvm::ArrayRef<int64_t> shape,
                                        llvm::ArrayRef<int64_t> staticShape);

/// Each records the shape of its result, and does not offer it.
mlir::Value buildExtractSlice(ProgramBuilder &b, mlir::Value whole,
                              const Slice &slice);
mlir::Value buildInsertSlice(ProgramBuilder &b, mlir::Value part,
                             mlir::Value whole, const Slice &slice);
/// Pads each dim by the amounts at its position.
mlir::Value buildPad(ProgramBuilder &b, mlir::Value source,
                     llvm::ArrayRef<mlir::OpFoldResult> low,
                     llvm::ArrayRef<mlir::OpFoldResult> high,
                     llvm::ArrayRef<int64_t> resultShape);

} // namespace shapefuzz
