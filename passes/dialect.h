#pragma once

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "passes/rules.h"

namespace shapefuzz {

// Our passes leave notes for later ones in discardable attributes. None of them
// changes what an op means.

/// On a linalg op that whole waves will run: the size of one wave's tile for
/// each loop, or 0 for all of the loop.
inline constexpr llvm::StringLiteral kWaveTileAttr = "sf.wave_tile";
/// On a reduction: how many lanes share each loop.
inline constexpr llvm::StringLiteral kLanesAttr = "sf.lanes";
/// On the `scf.if` that gives a wave's work to its first lane: the wave size.
inline constexpr llvm::StringLiteral kFirstLaneAttr = "sf.first_lane_of";

/// The entries of a per-loop attribute; none when `op` lacks it.
llvm::ArrayRef<int64_t> perLoop(mlir::Operation *op, llvm::StringRef name);
void setPerLoop(mlir::Operation *op, llvm::StringRef name,
                llvm::ArrayRef<int64_t> entries);

/// Verifies the attributes above, and holds the context's rules.
class SfDialect : public mlir::Dialect {
public:
  explicit SfDialect(mlir::MLIRContext *context);
  static constexpr llvm::StringLiteral getDialectNamespace() { return "sf"; }

  mlir::LogicalResult
  verifyOperationAttribute(mlir::Operation *op,
                           mlir::NamedAttribute attribute) override;

  Rules rules;
};

/// An identity that no folder sees through. It never outlives a pass.
class OpaqueOp : public mlir::Op<OpaqueOp, mlir::OpTrait::OneOperand,
                                 mlir::OpTrait::OneResult> {
public:
  using Op::Op;
  static llvm::StringRef getOperationName() { return "sf.opaque"; }
  static llvm::ArrayRef<llvm::StringRef> getAttributeNames() { return {}; }
  static OpaqueOp create(mlir::OpBuilder &builder, mlir::Value value);
};

} // namespace shapefuzz
