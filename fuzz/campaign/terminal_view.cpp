#include "fuzz/campaign/terminal_view.h"

#include "core/tensor_text.h"
#include "fuzz/campaign/campaign_folder.h"
#include "reports/quoting.h"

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

/// "12 (2 known, 9 reduced) and 4 duplicates".
std::string formatFindings(const Statistics &totals,
                           std::vector<std::string> notes = {}) {
  for (auto [count, words] : {std::pair(totals.known, " known"),
                              std::pair(totals.old, " in the baseline too"),
                              std::pair(totals.reduced, " reduced")})
    if (count > 0)
      notes.push_back(std::to_string(count) + words);
  std::string text = std::to_string(totals.findings);
  if (!notes.empty())
    text += " (" + llvm::join(notes, ", ") + ")";
  if (totals.duplicates > 0)
    text += llvm::formatv(" and {0} duplicate{1}", totals.duplicates,
                          totals.duplicates > 1 ? "s" : "");
  return text;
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
                    formatFindings(totals), totals.formatVerdicts());
  // A line that wraps cannot be drawn over.
  winsize size = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 &&
      line.size() >= size.ws_col)
    line.resize(size.ws_col - 1);
  llvm::errs() << kClearLine + line;
}

void TerminalView::printLine(const std::filesystem::path &folder,
                             const Judgement &finding,
                             llvm::StringRef marks) const {
  std::string line = llvm::formatv(
      "{0}: {1}{2}: {3}{4}{5}", folder.native(), marks,
      toString(finding.verdict), formatBlame(finding.blame.value_or(Blame{})),
      finding.plantedFault ? " (planted: " + *finding.plantedFault + ")" : "",
      finding.dispute ? " (disputed)" : "");
  llvm::errs() << (isTerminal ? kClearLine : "") << oneLine(line) << "\n";
}

void TerminalView::onNewFinding(const Judgement &finding,
                                const std::filesystem::path &folder) {
  printLine(folder, finding, "");
}

void TerminalView::onUpdate(const Finding &finding,
                            const std::filesystem::path &folder) {
  std::vector<std::string> marks;
  if (finding.fixed)
    marks.emplace_back("fixed");
  else if (finding.reduced)
    marks.emplace_back(finding.reductionPending ? "partly reduced" : "reduced");
  else if (!finding.reductionPending)
    marks.emplace_back("did not fail again");
  if (finding.duplicateOf)
    marks.push_back("duplicate of " + *finding.duplicateOf);
  if (finding.known)
    marks.push_back("known: " + finding.known->link);
  if (finding.original.judgement.isOld())
    marks.emplace_back("in the baseline too");
  printLine(folder, finding.original.judgement,
            "[" + (marks.empty() ? "not known" : llvm::join(marks, ", ")) +
                "] ");
}

void TerminalView::onUnsaved(const Report &finding) {
  llvm::errs() << (isTerminal ? kClearLine : "")
               << "This finding could not be written:\n"
               << formatText(finding)
               << "Its passes: " << printable(finding.tested.schedule.str())
               << "\n"
               << printable(finding.tested.program) << "\n";
  for (const Tensor &input : finding.judgement.inputs.value_or(Inputs()))
    llvm::errs() << shellCommand({"--input=" + formatTensor(input)}) << "\n";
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
  if (totals.tested == result.resumedFrom.tested)
    os << "  warning       nothing was tested: no case was both changed and "
          "judged\n";
  if (!totals.passes.empty())
    os << "  " << llvm::join(totals.formatPasses(), "\n  ") << "\n";
  if (setup.device)
    os << llvm::formatv("  kernels       {0} cases compiled, {1} ran on {2}\n",
                        totals.runnable, totals.onDevice, *setup.device);
  os << llvm::formatv("  proofs        {0} proved, {1} refuted, {2} unknown\n",
                      totals.proofs.proved, totals.proofs.refuted,
                      totals.proofs.unknown);
  if (!totals.patterns.empty())
    os << llvm::formatv("  reached       {0} rewrite patterns, {1} features\n",
                        totals.patterns.size(), totals.features.count());
  if (llvm::any_of(totals.verdicts, [](auto entry) {
        return entry.second > 0 && entry.first != Verdict::Pass &&
               !isFinding(entry.first);
      }))
    os << "  inconclusive  one example of each reason in "
       << (options.folder / kInconclusiveFolder).native() << "\n";
  if (totals.sameAsBaseline > 0)
    os << "  steering      " << totals.avoided
       << " more cases were only compiled in batches, or left out\n";
  else if (totals.unblamed + totals.avoided > 0)
    os << llvm::formatv(
        "  repeats       {0} counted without blame, {1} likely ones not run\n",
        totals.unblamed, totals.avoided);
  os << "  findings      ";
  if (totals.findings == 0)
    os << "none; ";
  else
    os << formatFindings(totals, {std::to_string(result.newFindings) + " new"})
       << " in " << (options.folder / kFindingsFolder).native() << "; ";
  os << "totals in " << (options.folder / kStatisticsFile).native() << "\n";
  if (totals.unconfirmed > 0)
    os << "  unconfirmed   " << totals.unconfirmed
       << " miscompiles share only their pass with the finding that counts "
          "them\n";
  if (result.perhapsKnown > 0)
    os << "  note          " << result.perhapsKnown
       << " of the new may be known, but must be reduced to tell; resuming the "
          "campaign does that\n";
  return text;
}

} // namespace shapefuzz
