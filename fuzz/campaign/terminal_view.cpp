#include "fuzz/campaign/terminal_view.h"

#include "fuzz/campaign/campaign_folder.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace shapefuzz {
namespace {

constexpr const char *kClearLine = "\r\x1b[K";

std::string formatPace(const Statistics &totals) {
  return llvm::formatv(
      "{0} cases in {1:f0} s ({2:f1} a second)", totals.cases, totals.seconds,
      totals.seconds > 0 ? totals.cases / totals.seconds : 0.0);
}

} // namespace

TerminalView::~TerminalView() {
  if (isTerminal)
    llvm::errs() << kClearLine;
}

void TerminalView::onProgress(const Statistics &totals) {
  if (!isTerminal)
    return;
  std::string line =
      llvm::formatv("{0} | findings: {1} | {2}", formatPace(totals),
                    totals.findings, totals.formatVerdicts());
  // A line that wraps cannot be drawn over.
  winsize size = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
      line.size() >= size.ws_col)
    line.resize(size.ws_col - 1);
  llvm::errs() << kClearLine + line;
}

void TerminalView::onNewFinding(const Judgement &finding,
                                const std::filesystem::path &folder) {
  llvm::errs() << (isTerminal ? kClearLine : "") << folder.native() << ": "
               << toString(finding.verdict) << ": "
               << formatBlame(*finding.blame)
               << (finding.plantedFault
                       ? " (planted: " + *finding.plantedFault + ")"
                       : "")
               << (finding.dispute ? " (disputed)" : "") << "\n";
}

std::string formatSummary(const CampaignResult &result,
                          const CampaignOptions &options, const Setup &setup) {
  const Statistics &totals = result.totals;
  std::string text;
  llvm::raw_string_ostream os(text);
  os << (result.interrupted ? "Interrupted after " : "Ran ")
     << formatPace(totals);
  if (result.resumedFrom.cases > 0)
    os << ", " << totals.cases - result.resumedFrom.cases
       << " of them in this run";
  os << "\n  verdicts      " << totals.formatVerdicts() << "\n";
  if (setup.device)
    os << llvm::formatv("  kernels       {0} cases compiled, {1} ran on {2}\n",
                        totals.runnable, totals.onDevice, *setup.device);
  os << llvm::formatv("  proofs        {0} proved, {1} refuted, {2} unknown\n",
                      totals.proofs.proved, totals.proofs.refuted,
                      totals.proofs.unknown);
  if (llvm::any_of(totals.verdicts, [](auto entry) {
        return entry.second > 0 && entry.first != Verdict::Pass &&
               !isFinding(entry.first);
      }))
    os << "  inconclusive  one example of each reason in "
       << (options.folder / kInconclusiveFolder).native() << "\n";
  os << "  findings      ";
  if (totals.findings == 0)
    os << "none; ";
  else
    os << totals.findings << " ("
       << totals.findings - result.resumedFrom.findings << " new) in "
       << (options.folder / kFindingsFolder).native() << "; ";
  os << "totals in " << (options.folder / kStatisticsFile).native() << "\n";
  return text;
}

} // namespace shapefuzz
