#include "fuzz/feedback/features.h"

#include "device/opcodes.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/Support/DJB.h"

namespace shapefuzz {

using namespace mlir;

Feature featureOf(const Twine &description) {
  SmallString<128> text;
  return llvm::djbHash(description.toStringRef(text));
}

static void addOpcodes(gpu::BinaryOp binary, Features &features) {
  for (auto object : binary.getObjects().getAsRange<gpu::ObjectAttr>())
    if (auto target = dyn_cast<ROCDL::ROCDLTargetAttr>(object.getTarget()))
      if (std::optional<Chip> chip = parseChip(target.getChip()))
        for (const auto &opcode : opcodesOf(object.getObject(), *chip))
          features.push_back(featureOf(opcode.getKey()));
}

void addFeaturesOf(ModuleOp program, StringRef pass, Features &features) {
  uint32_t start = llvm::djbHash(pass);
  llvm::SmallDenseSet<std::pair<OperationName, uint32_t>, 64> seen;
  program.walk([&](Operation *op) {
    auto shaped = op->getNumResults()
                      ? dyn_cast<ShapedType>(op->getResult(0).getType())
                      : nullptr;
    uint32_t rank = shaped && shaped.hasRank() ? shaped.getRank() + 1 : 0;
    if (seen.insert({op->getName(), rank}).second)
      features.push_back(
          llvm::djbHash(op->getName().getStringRef(), start + rank));
    if (auto binary = dyn_cast<gpu::BinaryOp>(op))
      addOpcodes(binary, features);
  });
}

void removeRepeats(Features &features) {
  llvm::sort(features);
  features.erase(llvm::unique(features), features.end());
}

Features ReachedFeatures::add(ArrayRef<Feature> features) {
  Features added;
  for (Feature feature : features)
    if (!reached.test(feature)) {
      reached.set(feature);
      added.push_back(feature);
    }
  return added;
}

} // namespace shapefuzz
