#include "reduce/reductions.h"

namespace shapefuzz {

llvm::ArrayRef<Reduction> allReductions() {
  using enum Strategy;
  // First come those that make every later check cheaper.
  static constexpr Reduction kReductions[] = {
      {"stop at dispatches", stopAtDispatches, Bisect, Aspect::Schedule},
      {"drop passes", dropPasses, Bisect, Aspect::Schedule},
      {"drop symbols", dropSymbols},
      {"drop transform ops", dropTransformOps},
      {"drop results", dropResults},
      {"cut ops", cutOps},
      {"apply earlier transforms", applyEarlierTransforms},
      {"drop flags", dropFlags, Bisect, Aspect::Schedule},
      {"simplify the lowering", simplifyLowering, Bisect, Aspect::Schedule},
      {"use the canonicalizer", useCanonicalizer, Bisect, Aspect::Schedule},
      {"drop pass options", dropPassOptions, Bisect, Aspect::Schedule},
      {"inline calls", inlineCalls},
      {"erase ops", eraseOps},
      {"inline regions", inlineRegions, Singly},
      {"bypass ops", bypassOps},
      {"drop yielded values", dropYieldedValues, Singly},
      {"drop generic operands", dropGenericOperands, Singly},
      {"make static", makeStatic},
      {"drop axes", dropAxes},
      {"minimize extents", minimizeExtents},
      {"values to arguments", valuesToArguments},
      {"values to constants", valuesToConstants},
      {"reuse values", reuseValues, Singly},
      {"drop arguments", dropArguments},
      {"drop operands", dropOperands, Singly},
      {"drop loop dimensions", dropLoopDimensions, Singly},
      {"drop attributes", dropAttributes},
      {"drop layouts", dropLayouts},
      {"simplify maps", simplifyMaps, Singly},
      {"shrink extents", shrinkExtents, Singly},
      {"renumber", renumber, Singly},
      {"shrink numbers", shrinkNumbers, Singly},
      {"splat constants", splatConstants},
      {"simplify element types", simplifyElementTypes, Singly},
      {"simplify inputs", simplifyInputs, Singly, Aspect::Inputs},
  };
  return kReductions;
}

llvm::SmallVector<int64_t> smallerNumbers(int64_t number, int64_t least) {
  // Stepping down by one from a large number would take as many checks.
  std::set<int64_t> tries = {
      0, 1, 2, 3, number / 2, number - std::max<int64_t>(number / 8, 1)};
  return llvm::filter_to_vector(tries, [&](int64_t smaller) {
    return least <= smaller && smaller < number;
  });
}

} // namespace shapefuzz
