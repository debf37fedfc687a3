#include "reduce/reductions.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Zeros, ones, or 1, 2, 3 and so on; for a scalar, a smaller number.
SmallVector<Tensor> simplerContents(const Tensor &input) {
  SmallVector<Tensor> simpler;
  auto add = [&](function_ref<uint64_t(size_t)> element) {
    Tensor &filled = simpler.emplace_back(input);
    for (auto [position, bits] : llvm::enumerate(filled.elements))
      bits = element(position);
  };
  if (input.shape.empty()) {
    double magnitude = std::abs(input.type.toDouble(input.elements.front()));
    for (int64_t smaller :
         smallerNumbers(magnitude < 1e18 ? std::llround(magnitude) : 4, 0))
      add([&](size_t) { return input.type.fromInteger(smaller); });
    return simpler;
  }
  for (int64_t splat : {0, 1})
    add([&](size_t) { return input.type.fromInteger(splat); });
  add([&](size_t position) { return sampleElement(input.type, position); });
  return simpler;
}

} // namespace

void simplifyInputs(Draft &draft, Sites &sites) {
  if (!draft.inputs)
    return;
  for (auto [input, type] : llvm::zip(
           *draft.inputs, draft.tested()->getRegion(0).getArgumentTypes())) {
    auto shaped = dyn_cast<ShapedType>(type);
    for (size_t axis = 0; axis < input.shape.size(); ++axis)
      if (!shaped.hasRank() || shaped.isDynamicDim(axis))
        for (int64_t smaller : smallerNumbers(input.shape[axis], 1))
          if (sites.take()) {
            Shape shape = input.shape;
            shape[axis] = smaller;
            input = resize(input, shape);
            return;
          }
    for (Tensor &simpler : simplerContents(input))
      if (sites.take()) {
        input = std::move(simpler);
        return;
      }
  }
}

} // namespace shapefuzz
