#pragma once

#include "core/chip.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

namespace shapefuzz {

/// What all our passes share. They run on the top module.
class CompilerPass : public mlir::OperationPass<mlir::ModuleOp> {
public:
  using OperationPass::OperationPass;
  void getDependentDialects(mlir::DialectRegistry &registry) const override;

protected:
  /// A copy of the ops of one kind, so that the caller may replace each.
  template <typename OpType>
  llvm::SmallVector<OpType> collect() {
    llvm::SmallVector<OpType> ops;
    getOperation().walk([&](OpType op) { ops.push_back(op); });
    return ops;
  }
};

/// `Derived` gives `kName` and `kSummary`.
template <typename Derived>
class NamedPass : public CompilerPass {
public:
  llvm::StringRef getName() const override { return Derived::kName; }
  llvm::StringRef getArgument() const override { return Derived::kName; }
  llvm::StringRef getDescription() const override { return Derived::kSummary; }

private:
  friend Derived;
  NamedPass() : CompilerPass(typeId()) {}

  static mlir::TypeID typeId() {
    static mlir::SelfOwningTypeID id;
    return id;
  }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<Derived>();
  }
};

/// The option `chip`.
struct ChipOption : mlir::Pass::Option<Chip> {
  explicit ChipOption(mlir::Pass &pass);
};

/// A list option of sizes, which a pass consumes in a cycle: one list serves a
/// program with any number of ops and loops.
struct SizesOption : mlir::Pass::ListOption<unsigned> {
  SizesOption(mlir::Pass &pass, llvm::StringRef name, llvm::StringRef summary);
};

class SizeCycle {
public:
  explicit SizeCycle(llvm::ArrayRef<unsigned> sizes) : sizes(sizes) {}
  /// At least 1, also when the list is empty.
  int64_t next();

private:
  llvm::ArrayRef<unsigned> sizes;
  size_t position = 0;
};

/// Gives the error that `isUnsupported` knows.
mlir::LogicalResult emitUnsupported(mlir::Operation *op,
                                    const llvm::Twine &reason);

void registerPatternPasses();
void registerUnitDimsPass();
void registerForallDestinationPass();
void registerDataMovementPasses();
void registerDistributionPasses();
void registerPromotionPasses();
void registerVectorizationPass();
void registerLaunchPass();
void registerLanePasses();
void registerReductionLayoutPasses();
void registerReductionLoweringPass();
void registerMmaLayoutPasses();
void registerMmaLoweringPass();
void registerKernelModulePasses();
void registerCodeObjectPass();

} // namespace shapefuzz
