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

static std::pair<OperationName, unsigned> kindOf(Operation *op) {
  constexpr int64_t kHighRank = 3;
  auto shaped = op->getNumResults()
                    ? dyn_cast<ShapedType>(op->getResult(0).getType())
                    : nullptr;
  return {op->getName(), shaped && shaped.hasRank()
                             ? std::min(shaped.getRank(), kHighRank) + 1
                             : 0};
}

// An op that a pass only walks past would make nearly every case look new.
void addFeaturesOf(ModuleOp before, ModuleOp after, StringRef pass,
                   Features &features) {
  llvm::SmallDenseMap<std::pair<OperationName, unsigned>, int, 64> gains;
  before.walk([&](Operation *op) { --gains[kindOf(op)]; });
  after.walk([&](Operation *op) {
    ++gains[kindOf(op)];
    if (auto binary = dyn_cast<gpu::BinaryOp>(op))
      addOpcodes(binary, features);
  });
  for (auto [kind, gain] : gains)
    if (gain != 0)
      features.push_back(featureOf(pass + (gain > 0 ? "+" : "-") +
                                   kind.first.getStringRef() +
                                   Twine(kind.second)));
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
