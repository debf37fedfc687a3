#pragma once

#include "reports/finding.h"

namespace shapefuzz {

/// Brings along the files and `report.json` fields that a user added to the
/// folder `from`, which holds `finding`. Where `to` has something else under
/// the same name, both stay: the newcomer's name gains a hash of its contents.
llvm::Error copyAdditions(const Finding &finding,
                          const std::filesystem::path &from,
                          const std::filesystem::path &to);

/// Stores `count` and `merged` in the folder, and touches nothing else.
llvm::Error writeCounts(const std::filesystem::path &folder,
                        const Finding &finding);

/// Copies the files of a fuzzing corpus that `to` lacks. `from` need not exist.
llvm::Error copyCorpus(const std::filesystem::path &from,
                       const std::filesystem::path &to);

} // namespace shapefuzz
