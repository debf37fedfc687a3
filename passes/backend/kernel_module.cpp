// Separates host from device: one gpu.module, and a host that only launches.

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "passes/pass.h"

namespace shapefuzz {

using namespace mlir;

namespace {

struct MergeKernelModules : NamedPass<MergeKernelModules> {
  static constexpr StringLiteral kName = "sf-merge-kernel-modules";
  static constexpr StringLiteral kSummary =
      "Move the kernels that outlining made into one gpu.module";

  void runOnOperation() override {
    auto modules =
        llvm::filter_to_vector(collect<gpu::GPUModuleOp>(), [](auto module) {
          return llvm::hasSingleElement(*module.getBody()) &&
                 isa<gpu::GPUFuncOp>(module.getBody()->front());
        });
    if (modules.empty())
      return;
    gpu::GPUModuleOp merged = modules.front();
    // Outlining gives the modules different names, and their kernels the same.
    for (auto launch : collect<gpu::LaunchFuncOp>()) {
      StringAttr name = launch.getKernelModuleName();
      if (llvm::any_of(modules,
                       [&](auto module) { return module.getName() == name; }))
        launch.setKernelAttr(SymbolRefAttr::get(merged.getNameAttr(),
                                                FlatSymbolRefAttr::get(name)));
    }
    for (gpu::GPUModuleOp module : modules) {
      auto kernel = cast<gpu::GPUFuncOp>(module.getBody()->front());
      kernel.setName(module.getName());
      if (module == merged)
        continue;
      kernel->moveBefore(merged.getBody(), merged.getBody()->end());
      module.erase();
    }
  }
};

bool belongsOnHost(Operation *op) {
  if (isa<func::FuncOp, func::CallOp, func::ReturnOp, gpu::LaunchFuncOp,
          memref::AllocOp, memref::DeallocOp, memref::LoadOp, scf::ForOp,
          scf::IfOp, scf::YieldOp>(op) ||
      op->hasTrait<OpTrait::ConstantLike>())
    return true;
  return isMemoryEffectFree(op) && op->getNumRegions() == 0 &&
         llvm::all_of(op->getResultTypes(), [](Type type) {
           return isa<IndexType, BaseMemRefType>(type) || type.isInteger(1);
         });
}

struct CheckHost : NamedPass<CheckHost> {
  static constexpr StringLiteral kName = "sf-check-host";
  static constexpr StringLiteral kSummary =
      "Fail unless all computation on data is in kernels";

  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      WalkResult walk =
          function.walk<WalkOrder::PreOrder>([](Operation *op) -> WalkResult {
            return belongsOnHost(op)
                       ? success()
                       : emitUnsupported(op, "it is left outside the kernels");
          });
      if (walk.wasInterrupted())
        return signalPassFailure();
    }
    markAllAnalysesPreserved();
  }
};

} // namespace

void registerKernelModulePasses() {
  PassRegistration<MergeKernelModules>();
  PassRegistration<CheckHost>();
}

} // namespace shapefuzz
