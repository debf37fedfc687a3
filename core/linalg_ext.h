#pragma once

#include "mlir/IR/Dialect.h"

namespace shapefuzz {

/// Lets a program hold, in generic form, those ops of IREE's `iree_linalg_ext`
/// that the generator draws, without letting in any other unknown op.
class LinalgExtDialect : public mlir::Dialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LinalgExtDialect)

  explicit LinalgExtDialect(mlir::MLIRContext *context);
  static constexpr llvm::StringLiteral getDialectNamespace() {
    return "iree_linalg_ext";
  }

  mlir::Attribute parseAttribute(mlir::DialectAsmParser &parser,
                                 mlir::Type type) const override;
  llvm::unique_function<void(mlir::Operation *, mlir::OpAsmPrinter &)>
  getOperationPrinter(mlir::Operation *op) const override;

  /// Emits an error on an op of this dialect that has another form than those.
  /// Only IREE can verify such an op.
  static mlir::LogicalResult checkForm(mlir::Operation *op);

  /// Has the op printed as IREE prints it, which the linked MLIR cannot read:
  /// `head`, then its operands as `ins` and `outs`, its region and its results.
  static void useCustomForm(mlir::Operation *op, llvm::StringRef head);
};

} // namespace shapefuzz
