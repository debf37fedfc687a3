#include "core/features.h"

#include "llvm/Support/DJB.h"

namespace shapefuzz {

using namespace mlir;

Feature featureOf(const Twine &description) {
  SmallString<128> text;
  return llvm::djbHash(description.toStringRef(text));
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
