#include "generator/contents.h"

#include "core/tensor.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace shapefuzz {

using namespace mlir;

static Contents kindOf(linalg::LinalgOp op) {
  return (op.hasPureTensorSemantics() ? holds::TensorLinalg
                                      : holds::BufferLinalg) |
         (linalg::isaContractionOpInterface(op) ? holds::Contraction : 0U) |
         (linalg::isaConvolutionOpInterface(op) ? holds::Convolution : 0U);
}

static Contents kindOf(linalg::PackOp op) {
  for (auto [position, dim] : llvm::enumerate(op.getOuterDimsPerm()))
    if (std::cmp_not_equal(position, dim) &&
        !llvm::is_contained(op.getInnerDimsPos(), dim))
      return holds::Pack | holds::PermutingPack;
  return holds::Pack;
}

static Contents kindOf(Operation *op) {
  return llvm::TypeSwitch<Operation *, Contents>(op)
      .Case<linalg::LinalgOp, linalg::PackOp>(
          [](auto known) { return kindOf(known); })
      .Case([](linalg::UnPackOp) { return holds::Pack; })
      .Case<tensor::ExtractSliceOp, tensor::InsertSliceOp, tensor::PadOp,
            tensor::ConcatOp>([](auto) { return holds::Slices; })
      .Case([](scf::ForallOp) { return holds::Forall; })
      .Case([](scf::ForOp) { return holds::For; })
      .Case([](scf::ParallelOp) { return holds::Parallel; })
      .Case<scf::IfOp, scf::IndexSwitchOp, scf::WhileOp>(
          [](auto) { return holds::Branches; })
      .Case([](affine::AffineForOp) { return holds::AffineLoops; })
      .Case([](func::CallOp) { return holds::Calls; })
      .Case([](gpu::AllReduceOp) { return holds::AllReduce; })
      .Case([](gpu::WarpExecuteOnLane0Op) { return holds::Warps; })
      .Case([](gpu::LaunchOp) { return holds::Launches; })
      .Case([](gpu::BarrierOp) { return holds::Barriers; })
      .Case<gpu::ShuffleOp, gpu::GlobalIdOp, gpu::SubgroupIdOp>(
          [](auto) { return holds::LaneOps; })
      .Case([](gpu::SubgroupReduceOp) { return holds::WaveReductions; })
      .Case<affine::AffineVectorLoadOp, affine::AffineVectorStoreOp>(
          [](auto) { return holds::AffineVectors | holds::AffineIndices; })
      .Default([](Operation *other) -> Contents {
        StringRef dialect = other->getName().getDialectNamespace();
        if (dialect == "affine")
          return holds::AffineIndices;
        if (dialect == "amdgpu")
          return holds::AmdOps;
        return (dialect == "arith" || dialect == "index") &&
                       other->getNumOperands() != 0 &&
                       !other->getParentOfType<linalg::LinalgOp>()
                   ? holds::Scalars
                   : 0U;
      });
}

/// Nothing in its launch may be written for narrower subgroups.
static bool isRunByWholeWaves(gpu::SubgroupReduceOp op) {
  auto launch = dyn_cast<gpu::LaunchOp>(op->getParentOp());
  if (!launch)
    return false;
  auto [x, y, z] = launch.getBlockSizeOperandValues();
  std::optional<SmallVector<int64_t>> threads = getConstantIntValues({x, y, z});
  auto isNarrow = [](Operation *inner) {
    auto shuffle = dyn_cast<gpu::ShuffleOp>(inner);
    return (shuffle ? !isConstantIntValue(shuffle.getWidth(), holds::kWaveLanes)
                    : isa<gpu::WarpExecuteOnLane0Op, gpu::AllReduceOp,
                          amdgpu::WMMAOp>(inner))
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return threads &&
         countElements(*threads).value_or(1) % holds::kWaveLanes == 0 &&
         !launch.walk(isNarrow).wasInterrupted();
}

Contents contentsOf(Operation *root) {
  Contents contents = holds::Anything;
  root->walk([&](Operation *op) {
    contents |= kindOf(op);
    for (Type type : op->getOperandTypes())
      contents |= isa<TensorType>(type)       ? holds::Tensors
                  : isa<BaseMemRefType>(type) ? holds::Memrefs
                  : isa<VectorType>(type)     ? holds::Vectors
                                              : 0U;
  });
  root->walk([&](gpu::SubgroupReduceOp op) {
    if (!isRunByWholeWaves(op))
      contents &= ~holds::WaveReductions;
  });
  return contents;
}

bool holdsAnyOf(Operation *root, ArrayRef<std::string> names) {
  return root
      ->walk([&](Operation *op) {
        auto isNamed = [&](Type type) {
          std::optional<ElementType> element =
              ElementType::of(getElementTypeOrSelf(type));
          return element && llvm::is_contained(names, element->str());
        };
        return llvm::is_contained(names, op->getName().getStringRef()) ||
                       (!names.empty() &&
                        llvm::any_of(op->getOperandTypes(), isNamed))
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace shapefuzz
