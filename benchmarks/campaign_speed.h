#pragma once

// How fast a campaign is, and what to hold that against. Times are processor
// time unless their names say otherwise.

#include "check/case_runner.h"
#include "core/time_sheet.h"
#include "reports/statistics.h"

namespace shapefuzz {

struct CampaignCost {
  Statistics totals;
  /// Of all its processes.
  double seconds = 0;
  double wallSeconds = 0;
  /// By Work. What they leave is spent on processes, messages and files.
  std::array<double, kWorkCount> secondsOn = {};
  /// The most resident memory of any child that this process has had so far.
  double peakMebibytes = 0;
  /// The choices behind the cases in which no pass died or left invalid IR.
  std::vector<std::string> recipes;
};

/// Runs a campaign from an empty folder, with no reduction. The calling process
/// must have no other child.
llvm::Expected<CampaignCost> measureCampaign(CaseRunner &runner, uint64_t runs,
                                             uint64_t seed, unsigned jobs = 1);

/// The time of the compiler's passes alone on the cases: in process, with
/// nothing that watches them or prints for us.
llvm::Expected<double> measureLimit(const CaseRunner &runner,
                                    llvm::ArrayRef<std::string> recipes);

struct StockToolCost {
  /// The cases that the stock tools lowered and ran, and their time.
  uint64_t cases = 0;
  double seconds = 0;
  /// Those that they could not, which count for nothing.
  uint64_t skipped = 0;
};

/// Gives the cases to the mlir-opt and the mlir-runner in `llvmBin`, each on
/// its first inputs, until `wanted` have run. Fails if none does.
llvm::Expected<StockToolCost>
measureBaseline(const CaseRunner &runner, llvm::ArrayRef<std::string> recipes,
                uint64_t wanted, llvm::StringRef llvmBin);

} // namespace shapefuzz
