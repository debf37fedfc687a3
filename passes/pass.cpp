#include "passes/pass.h"

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/InitAllPasses.h"
#include "passes/dialect.h"
#include "passes/registration.h"

#include <mutex>

namespace shapefuzz {

using namespace mlir;

static constexpr StringLiteral kUnsupported = "shapefuzz cannot compile ";

void CompilerPass::getDependentDialects(DialectRegistry &registry) const {
  registry.insert<SfDialect, affine::AffineDialect, amdgpu::AMDGPUDialect,
                  bufferization::BufferizationDialect, gpu::GPUDialect,
                  linalg::LinalgDialect, scf::SCFDialect, ub::UBDialect,
                  vector::VectorDialect>();
}

ChipOption::ChipOption(Pass &pass)
    : Option(pass, "chip", llvm::cl::desc("The GPU to compile for"),
             llvm::cl::init(Chip{})) {
  for (Chip chip : kOwnChips)
    getParser().addLiteralOption(toString(chip), chip, "");
}

SizesOption::SizesOption(Pass &pass, StringRef name, StringRef summary)
    : ListOption(pass, name, llvm::cl::desc(summary)) {}

int64_t SizeCycle::next() {
  return sizes.empty() ? 1 : std::max(1U, sizes[position++ % sizes.size()]);
}

LogicalResult emitUnsupported(Operation *op, const Twine &reason) {
  return emitError(op->getLoc())
         << kUnsupported << op->getName().getStringRef() << ": " << reason;
}

bool isUnsupported(StringRef diagnostic) {
  return diagnostic.contains(kUnsupported);
}

void registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    registerAllPasses();
    registerPatternPasses();
    registerUnitDimsPass();
    registerForallDestinationPass();
    registerDataMovementPasses();
    registerDistributionPasses();
    registerPromotionPasses();
    registerVectorizationPass();
    registerLaunchPass();
    registerLanePasses();
    registerReductionLayoutPasses();
    registerReductionLoweringPass();
    registerMmaLayoutPasses();
    registerMmaLoweringPass();
    registerKernelModulePasses();
    registerCodeObjectPass();
  });
}

} // namespace shapefuzz
