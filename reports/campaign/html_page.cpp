#include "reports/campaign/assets.h"
#include "reports/campaign/figures.h"
#include "reports/issue_text.h"
#include "reports/quoting.h"
#include "reports/stock/script.h"

namespace shapefuzz {

using llvm::ArrayRef;
using llvm::formatv;
using llvm::StringRef;

namespace {

constexpr size_t kMaxBlockBytes = 20000;

std::string block(StringRef text) {
  return "<pre>" + escapeXml(text.take_front(kMaxBlockBytes).rtrim()) +
         (text.size() > kMaxBlockBytes
              ? "\n&hellip; (the finding's folder has the rest)"
              : "") +
         "</pre>\n";
}

std::string section(StringRef title, const std::string &html) {
  return html.empty() ? "" : "<h3>" + title.str() + "</h3>\n" + html;
}

std::string factList(ArrayRef<Fact> facts) {
  std::string html = "<dl>";
  for (const Fact &fact : facts)
    html += "<dt>" + fact.label + "<dd>" + escapeXml(fact.value) + "\n";
  return html + "</dl>\n";
}

std::string heading(const Finding &finding, uint64_t cases,
                    ArrayRef<std::string> marks) {
  const Report &report = finding.smallest();
  std::string tags;
  for (const std::string &mark : marks)
    tags += " <span class=tag>" + escapeXml(mark) + "</span>";
  return formatv(
      "<summary><span class=\"verdict {0}\">{0}</span><span "
      "class=title>{1}{2}</span>"
      "<span class=count>{3}&times;</span><code>{4}</code></summary>\n",
      toString(report.judgement.verdict), escapeXml(titleOf(report)), tags,
      cases, escapeXml(finding.id));
}

std::string factsOf(const Finding &finding) {
  const Report &report = finding.smallest();
  std::vector<Fact> facts = evidenceOf(report);
  facts.push_back({"compiler", report.setup.compiler});
  if (report.setup.device)
    facts.push_back({"device", *report.setup.device});
  facts.push_back(
      {"first seen",
       formatv("case {0}, after {1}, with seed {2}", finding.firstCase,
               formatDuration(finding.firstSeconds), finding.seed)});
  return factList(facts);
}

std::string evidence(const Finding &finding) {
  const Report &report = finding.smallest();
  const Judgement &judgement = report.judgement;
  std::string html;
  if (finding.known)
    html += "<p class=note>Known: " + escapeXml(finding.known->name) + ", " +
            htmlLink(finding.known->link) + "</p>\n";
  for (const Fact &caveat : caveatsOf(report))
    html += "<p class=note>" + escapeXml(caveat.value) + "</p>\n";
  html += block(judgement.message) + factsOf(finding);
  html +=
      section("To reproduce, in the finding's folder",
              block(formatStockCommands(report, finding.smallestVersion())));
  if (judgement.difference && judgement.differenceMap)
    html += section("Which elements differ",
                    drawDifferenceMap(judgement.difference->output,
                                      *judgement.differenceMap));
  if (!judgement.before.empty() && !judgement.after.empty())
    html += section("The IR around the blamed step",
                    drawDiff(judgement.before, judgement.after));
  else if (!judgement.before.empty() &&
           StringRef(judgement.before).trim() !=
               StringRef(report.tested.program).trim())
    html += section("The IR before the blamed step", block(judgement.before));
  html += formatv(
      "<details{0}><summary>The {1} program</summary>{2}</details>\n",
      judgement.after.empty() ? " open" : "",
      finding.reduced ? "reduced" : "unreduced", block(report.tested.program));
  std::vector<std::string> inputs = inputLinesOf(judgement, "its .npy file");
  if (isAboutRunning(judgement) && !inputs.empty())
    html += "<details><summary>Its arguments</summary>" +
            block(llvm::join(inputs, "\n")) + "</details>\n";
  return html;
}

std::string entry(const Finding &finding, uint64_t cases,
                  ArrayRef<std::string> marks, const std::string &body,
                  bool open = false) {
  return formatv(
      "<details class=finding id=\"{0}\"{1}>{2}<div>\n{3}</div></details>\n",
      escapeXml(finding.id), open ? " open" : "",
      heading(finding, cases, marks), body);
}

std::string entry(const Bug &bug, bool open) {
  std::string duplicates;
  for (const Finding &duplicate : bug.duplicates)
    duplicates += entry(duplicate, duplicate.count, {}, evidence(duplicate));
  return entry(bug.finding, bug.cases(), bug.marks(),
               evidence(bug.finding) + section("Duplicates", duplicates), open);
}

std::string group(StringRef title, const std::string &entries) {
  return entries.empty() ? ""
                         : "<section><h2>" + title.str() + "</h2>\n" + entries +
                               "</section>\n";
}

std::string passTable(const CampaignReport &report) {
  if (!report.statistics || report.statistics->passes.empty())
    return "";
  std::string html = "<table class=passes><tr><th>pass";
  for (auto [name, field] : kPassCounts)
    html += formatv("<th>{0}", name);
  for (const auto &[pass, counts] : report.statistics->passes) {
    html += "\n<tr><td><code>" + escapeXml(pass) + "</code>";
    for (auto [name, field] : kPassCounts)
      html += formatv("<td>{0}", counts.*field);
  }
  return html + "</table>\n";
}

std::string overview(const CampaignReport &report) {
  std::string html = "<div class=overview><div class=card><h2>Summary</h2>" +
                     factList(report.totals()) + "</div>\n";
  if (report.statistics) {
    std::string chart = drawFeatureHistory(*report.statistics, report.bugs);
    html += "<div class=card><h2>Features reached over time</h2>" +
            (chart.empty() ? "<p class=legend>This campaign recorded none.</p>"
                           : chart + "<p class=legend>A tick marks when a "
                                     "finding first showed.</p>") +
            "</div>\n";
  }
  return html + "</div>\n";
}

} // namespace

std::string formatHtml(const CampaignReport &report) {
  std::string fresh;
  std::string known;
  std::string inconclusive;
  for (const Bug &bug : report.bugs)
    (bug.finding.isExpected() ? known : fresh) +=
        entry(bug, /*open=*/report.bugs.size() <= 3);
  for (const Finding &example : report.inconclusive)
    inconclusive += entry(example, example.count, {}, evidence(example));
  std::string name = escapeXml(oneLine(report.name));
  return "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
         "<meta name=viewport content=\"width=device-width, "
         "initial-scale=1\">\n"
         "<title>shapefuzz: " +
         name + "</title>\n<style>\n" + kPageCss +
         "</style>\n"
         "<header><p>shapefuzz &middot; " +
         name + "</p><h1>" + report.headline() + "</h1></header>\n" +
         overview(report) +
         (report.bugs.size() > 3
              ? "<input id=filter type=search aria-label=Filter "
                "placeholder=\"Filter by verdict, pass, op or any text\">\n"
              : "") +
         group("New", fresh) + group("Known", known) +
         group("No conclusion: an example of each reason", inconclusive) +
         group("Passes: the cases in which each got that far",
               passTable(report)) +
         "<script>\n" + kPageJs + "</script>\n</html>\n";
}

} // namespace shapefuzz
