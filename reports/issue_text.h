#pragma once

#include "reports/finding.h"

namespace shapefuzz {

/// `report.md`: the finding's smallest case, for the compiler's issue tracker.
/// Its commands work in the finding's folder. The title is a heading of
/// `level`.
std::string formatIssue(const Finding &finding, unsigned level = 1);

/// The stock commands that show the report, a line each, with the tools' plain
/// names. Where no stock tool can, it is `shapefuzz check`.
std::string formatStockCommands(const Report &report, CaseVersion version);

} // namespace shapefuzz
