#include "reports/campaign/campaign_report.h"

#include "reports/issue_text.h"
#include "reports/quoting.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;
using llvm::formatv;
using llvm::StringRef;

namespace {

Verdict verdictOf(const Finding &finding) {
  return finding.smallest().judgement.verdict;
}

std::string countOf(uint64_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

std::string junitCase(const Finding &finding, StringRef group,
                      StringRef outcome, StringRef message) {
  const Report &report = finding.smallest();
  std::string details = formatText(report) + "\n" +
                        formatStockCommands(report, finding.smallestVersion()) +
                        "\n";
  return formatv(
      "    <testcase classname=\"shapefuzz.{0}\" name=\"{1}\" time=\"0\">\n"
      "      <{2} message=\"{3}\"{4}>{5}</{2}>\n    </testcase>\n",
      group, escapeXml(finding.id + " " + oneLine(titleOf(report))), outcome,
      escapeXml(oneLine(message)),
      outcome == "failure"
          ? " type=\"" + toString(verdictOf(finding)).str() + "\""
          : "",
      escapeXml(details));
}

} // namespace

uint64_t Bug::cases() const {
  uint64_t cases = finding.count;
  for (const Finding &duplicate : duplicates)
    cases += duplicate.count;
  return cases;
}

std::vector<std::string> Bug::marks() const {
  std::vector<std::string> marks;
  if (finding.known)
    marks.push_back("known: " + finding.known->link);
  if (const auto &baseline = finding.original.judgement.baseline)
    marks.push_back("baseline " + toString(*baseline).str());
  if (finding.unconfirmed > 0)
    marks.push_back(countOf(finding.unconfirmed, "unconfirmed repeat"));
  if (finding.fixed)
    marks.emplace_back("fixed");
  else if (finding.comebacks > 0)
    marks.emplace_back("came back");
  for (const Fact &caveat : caveatsOf(finding.smallest()))
    marks.push_back(caveat.label);
  if (!duplicates.empty())
    marks.push_back(countOf(duplicates.size(), "duplicate"));
  return marks;
}

std::vector<Bug> groupFindings(std::vector<Finding> findings) {
  std::map<std::string, size_t> positions;
  for (auto [position, finding] : llvm::enumerate(findings))
    positions.emplace(finding.id, position);
  std::vector<size_t> roots;
  for (size_t position = 0; position < findings.size(); ++position) {
    size_t root = position;
    size_t steps = 0;
    for (; steps < findings.size(); ++steps) {
      const std::optional<std::string> &next = findings[root].duplicateOf;
      if (!next || !positions.contains(*next))
        break;
      root = positions[*next];
    }
    // Edited folders can name each other in a ring.
    roots.push_back(steps == findings.size() ? position : root);
  }
  std::map<size_t, Bug> byRoot;
  for (auto [position, root] : llvm::enumerate(roots))
    (position == root ? byRoot[root].finding
                      : byRoot[root].duplicates.emplace_back()) =
        std::move(findings[position]);
  std::vector<Bug> bugs;
  for (Bug &bug : llvm::make_second_range(byRoot))
    bugs.push_back(std::move(bug));
  std::ranges::sort(bugs, {}, [](const Bug &bug) {
    const Finding &finding = bug.finding;
    return std::tuple(finding.isExpected(), verdictOf(finding),
                      finding.firstCase, StringRef(finding.id));
  });
  return bugs;
}

size_t CampaignReport::newBugs() const {
  return llvm::count_if(
      bugs, [](const Bug &bug) { return !bug.finding.isExpected(); });
}

std::string CampaignReport::headline() const {
  if (bugs.empty())
    return "No findings";
  return formatv("{0}: {1} new, {2} known", countOf(bugs.size(), "finding"),
                 newBugs(), bugs.size() - newBugs());
}

std::vector<Fact> CampaignReport::totals() const {
  std::vector<Fact> facts;
  std::set<std::string> compilers;
  for (const Bug &bug : bugs)
    if (compilers.insert(bug.finding.original.setup.compiler).second)
      facts.push_back({"compiler", bug.finding.original.setup.compiler});
  if (!statistics)
    return facts;
  facts.push_back(
      {"cases",
       formatv("{0} in {1}, of {2} ops in the median", statistics->cases,
               formatDuration(statistics->seconds), statistics->medianOps())});
  facts.push_back({"verdicts", statistics->formatVerdicts()});
  if (statistics->runnable)
    facts.push_back(
        {"device", formatv("{0} compiled to a code object, {1} ran",
                           statistics->runnable, statistics->onDevice)});
  if (const ProofCounts &proofs = statistics->proofs;
      proofs.proved + proofs.refuted + proofs.unknown)
    facts.push_back(
        {"proofs", formatv("{0} proved, {1} refuted, {2} unknown",
                           proofs.proved, proofs.refuted, proofs.unknown)});
  if (statistics->features.any())
    facts.push_back({"features", std::to_string(statistics->features.count())});
  return facts;
}

std::string formatDuration(double seconds) {
  if (seconds < 120)
    return formatv("{0:f0} s", seconds);
  return seconds < 7200 ? formatv("{0:f1} min", seconds / 60).str()
                        : formatv("{0:f1} h", seconds / 3600).str();
}

Json toJson(const CampaignReport &report) {
  Json json = {{"format_version", kFormatVersion}, {"folder", report.name}};
  if (report.statistics)
    json["statistics"] = toJson(*report.statistics);
  json["new_findings"] = report.newBugs();
  json["findings"] = Json::array();
  for (const Bug &bug : report.bugs) {
    json["findings"].push_back(toJson(bug.finding));
    for (const Finding &duplicate : bug.duplicates)
      json["findings"].push_back(toJson(duplicate));
  }
  json["inconclusive"] = Json::array();
  for (const Finding &example : report.inconclusive)
    json["inconclusive"].push_back(toJson(example));
  return json;
}

std::string formatText(const CampaignReport &report) {
  std::string text = oneLine(report.name) + "\n";
  for (const Fact &fact : report.totals())
    text += formatv("  {0,-10}{1}\n", fact.label, oneLine(fact.value));
  auto line = [&](const Finding &finding, uint64_t cases,
                  const std::string &marks) {
    text += formatv("  {0}  {1,-15} {2,5}x  {3}{4}\n", oneLine(finding.id),
                    toString(verdictOf(finding)), cases,
                    oneLine(titleOf(finding.smallest())),
                    marks.empty() ? "" : " (" + oneLine(marks) + ")");
  };
  text += "\n" + report.headline() + "\n";
  for (const Bug &bug : report.bugs)
    line(bug.finding, bug.cases(), llvm::join(bug.marks(), ", "));
  if (!report.inconclusive.empty())
    text += "\nNo conclusion\n";
  for (const Finding &example : report.inconclusive)
    line(example, example.count, "");
  return text;
}

std::string formatMarkdown(const CampaignReport &report) {
  std::string text = "# shapefuzz: " + markdownText(report.name) + "\n\n**" +
                     report.headline() + "**\n\n";
  for (const Fact &fact : report.totals())
    text += "- " + fact.label + ": " + markdownText(fact.value) + "\n";
  auto row = [&](const Finding &finding, uint64_t cases,
                 const std::string &marks) {
    text +=
        formatv("| {0} | {1} | {2} | {3} | {4} |\n", markdownText(finding.id),
                toString(verdictOf(finding)), cases,
                markdownText(titleOf(finding.smallest())), markdownText(marks));
  };
  if (!report.bugs.empty() || !report.inconclusive.empty())
    text +=
        "\n| Id | Verdict | Cases | What | Marks |\n|---|---|--:|---|---|\n";
  for (const Bug &bug : report.bugs)
    row(bug.finding, bug.cases(), llvm::join(bug.marks(), ", "));
  for (const Finding &example : report.inconclusive)
    row(example, example.count, "no conclusion");
  for (const Bug &bug : report.bugs)
    if (!bug.finding.isExpected())
      text += "\n" + formatIssue(bug.finding, /*level=*/2);
  return text;
}

std::string formatJunit(const CampaignReport &report) {
  std::vector<std::string> cases;
  // A suite without tests counts as broken in most viewers.
  if (uint64_t passes =
          report.statistics ? report.statistics->count(Verdict::Pass) : 0)
    cases.push_back(
        formatv("    <testcase classname=\"shapefuzz.campaign\" name=\"cases "
                "that passed\" time=\"{0:f3}\">\n"
                "      <system-out>{1}</system-out>\n    </testcase>\n",
                report.statistics->seconds, passes));
  size_t passed = cases.size();
  for (const Bug &bug : report.bugs) {
    const Finding &finding = bug.finding;
    cases.push_back(finding.isExpected()
                        ? junitCase(finding, "findings", "skipped",
                                    finding.known
                                        ? "known: " + finding.known->name +
                                              ", " + finding.known->link
                                        : "the baseline fails too")
                        : junitCase(finding, "findings", "failure",
                                    finding.smallest().judgement.message));
    for (const Finding &duplicate : bug.duplicates)
      cases.push_back(junitCase(duplicate, "findings", "skipped",
                                "duplicate of " + finding.id));
  }
  for (const Finding &example : report.inconclusive)
    cases.push_back(
        junitCase(example, "inconclusive", "skipped",
                  "no conclusion: " + toString(verdictOf(example)).str()));
  std::string counts = formatv(
      R"(tests="{0}" failures="{1}" errors="0" time="{2:f3}")", cases.size(),
      report.newBugs(), report.statistics ? report.statistics->seconds : 0.0);
  return formatv("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites "
                 "name=\"shapefuzz\" {0}>\n"
                 "  <testsuite name=\"{1}\" {0} skipped=\"{2}\">\n{3}  "
                 "</testsuite>\n</testsuites>\n",
                 counts, escapeXml(oneLine(report.name)),
                 cases.size() - passed - report.newBugs(),
                 llvm::join(cases, ""));
}

} // namespace shapefuzz
