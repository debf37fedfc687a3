#pragma once

#include "core/case_space.h"
#include "core/target_options.h"
#include "targets/iree/release.h"

namespace shapefuzz::iree {

/// The pipelines of `--target iree`. Each case has all of `pinnedFlags`, and no
/// other flag of their names.
CaseSpace caseSpaceOf(Release &release, llvm::ArrayRef<Backend> backends,
                      const TargetOptions &options);

/// Flags that steer the compile of `suspects` another way than the
/// configuration does. Each overrides a flag of the same name before it.
std::vector<std::string> flagVariantsOf(Release &release,
                                        const Configuration &configuration,
                                        llvm::ArrayRef<Dispatch> suspects);

/// Fails, by name, for a flag that IREE rejects or that is not the user's to
/// set.
llvm::Error validateFlags(Release &release, const Backend &backend,
                          const std::vector<std::string> &flags);

} // namespace shapefuzz::iree
