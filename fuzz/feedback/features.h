#pragma once

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/Twine.h"

#include <bitset>

namespace shapefuzz {

/// The hash of something that a case made the compiler do.
using Feature = uint16_t;
using Features = std::vector<Feature>;

Feature featureOf(const llvm::Twine &description);

/// Adds each op and rank of which `pass` left more or fewer than it was given,
/// and each opcode of the code objects in `after`. It may add a feature twice.
void addFeaturesOf(mlir::ModuleOp before, mlir::ModuleOp after,
                   llvm::StringRef pass, Features &features);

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
