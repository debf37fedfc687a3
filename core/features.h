#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/Twine.h"

#include <bitset>

namespace shapefuzz {

/// The hash of something that a case made the compiler do.
using Feature = uint16_t;
using Features = std::vector<Feature>;

Feature featureOf(const llvm::Twine &description);

void removeRepeats(Features &features);

/// The features that some case has reached.
class ReachedFeatures {
public:
  /// Gives those that are new.
  Features add(llvm::ArrayRef<Feature> features);

private:
  std::bitset<std::numeric_limits<Feature>::max() + 1> reached;
};

} // namespace shapefuzz
