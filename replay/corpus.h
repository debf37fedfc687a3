#pragma once

#include "replay/replayer.h"
#include "reports/finding.h"

namespace shapefuzz {

using Reducer =
    llvm::function_ref<llvm::Expected<Report>(CaseRunner &, const Report &)>;

llvm::Expected<RegressionCase>
readRegressionCase(const std::filesystem::path &file);

/// What `keep` did.
struct Kept {
  std::filesystem::path file;
  bool isNew = false;
  std::vector<Expectation> added;
  /// The runs that gave no verdict to record, or another than the file has.
  std::vector<Replay> unrecorded;
};

/// Runs a case, and adds the verdict of each compiler that its file has none
/// for. Nothing else in the file changes.
llvm::Expected<Kept> addVerdicts(const std::filesystem::path &file,
                                 Replayer &replayer);

/// Makes `corpus/name.mlir` from the finding, which it reduces first if nothing
/// has. An empty name is made from the blame. If the file holds this finding
/// already, it only gets more verdicts; if it holds another, this fails.
llvm::Expected<Kept> keepFinding(const Finding &finding,
                                 const std::filesystem::path &corpus,
                                 llvm::StringRef name, Replayer &replayer,
                                 Reducer reduce);

} // namespace shapefuzz
