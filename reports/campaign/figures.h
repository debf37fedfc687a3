#pragma once

#include "reports/campaign/campaign_report.h"

// The figures of the HTML page. page.css has their classes.

namespace shapefuzz {

/// Two programs side by side, with the changed lines marked and long runs of
/// equal ones left out. A line that differs only in its values' names has a
/// mark of its own.
std::string drawDiff(llvm::StringRef before, llvm::StringRef after);

/// Which elements differ: a grid for each slice over the last two dims. Where
/// there are too many, a cell stands for a block, and shows its worst element.
std::string drawDifferenceMap(llvm::StringRef output, const DifferenceMap &map);

/// Features over time, with a tick for each bug. Empty without a history.
std::string drawFeatureHistory(const Statistics &statistics,
                               llvm::ArrayRef<Bug> bugs);

} // namespace shapefuzz
