#include "targets/iree/iree_target.h"

namespace shapefuzz {

llvm::Expected<std::unique_ptr<Target>> createIreeTarget(const TargetOptions &,
                                                         mlir::MLIRContext &) {
  return llvm::createStringError("--target iree is not built yet");
}

} // namespace shapefuzz
