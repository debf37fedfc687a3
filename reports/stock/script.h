#pragma once

#include "reports/report.h"

namespace shapefuzz {

inline constexpr const char *kScriptFile = "reproduce.sh";

/// A POSIX shell script that exits with 1 while the report's bug is there, 0
/// when it is gone, and 3 when it cannot tell. It holds its own data and runs
/// stock tools. Where none can show the bug, it says so and runs ours, on the
/// files of `version` beside it.
std::string formatScript(const Report &report, CaseVersion version);

/// Whether the compiler ended well, and its output is at fault.
bool isAboutRunning(const Judgement &judgement);

/// "result 0: 2x2xf32=[1 ?][3 4.5~0.01]", where "?" may be anything, and "~"
/// gives an error bound.
std::string formatExpectedOutput(const ExpectedOutput &output);

} // namespace shapefuzz
