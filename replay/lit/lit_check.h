#pragma once

#include "check/case_runner.h"
#include "reports/lit_report.h"

namespace shapefuzz {

/// Checks each function of a lit test under the passes of each RUN line.
/// `options` are the compiler's: see Target::listOptions.
LitFile checkLitFile(const std::string &path, llvm::StringRef text,
                     CaseRunner &runner, const std::set<std::string> &options,
                     InputMaker makeInputs);

} // namespace shapefuzz
