#include "reports/lit_report.h"

#include "reports/quoting.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using llvm::ArrayRef;
using llvm::formatv;
using llvm::StringRef;
using Json = nlohmann::ordered_json;
using Counts = std::vector<std::pair<std::string, size_t>>;

namespace {

bool isUnchanged(const Judgement &judgement) {
  return judgement.verdict == Verdict::Pass && !judgement.changed;
}

/// A message without what differs from one function to the next.
std::string reasonOf(StringRef message) {
  static const llvm::Regex kDetail(
      "( at [^ ]*:[0-9]+:[0-9]+|[^ ]*:[0-9]+:[0-9]+: |@[^ "
      ",;]+|<.*>|\\[[^]]*\\]| -?[0-9][0-9.,e+-]*)");
  std::string reason = message.split('\n').first.split("; ").first.str();
  for (std::string next; (next = kDetail.sub("", reason)) != reason;)
    reason = next;
  return reason;
}

void raise(Counts &counts, const std::string &key) {
  auto found = std::ranges::find(counts, key, &Counts::value_type::first);
  ++(found == counts.end() ? counts.emplace_back(key, 0) : *found).second;
}

struct Totals {
  explicit Totals(ArrayRef<LitFile> files) {
    for (const LitFile &file : files) {
      for (const LitFile::Entry &entry : file.entries) {
        const Judgement &judgement = entry.report.judgement;
        raise(verdicts, isUnchanged(judgement)
                            ? "unchanged"
                            : toString(judgement.verdict).str());
        if (!isConclusion(judgement.verdict))
          raise(reasons, reasonOf(judgement.message));
      }
      for (const LitFile::Skip &skip : file.skips)
        raise(skips, reasonOf(skip.reason));
    }
    for (Counts *counts : {&verdicts, &reasons, &skips})
      llvm::sort(*counts, [](const auto &one, const auto &other) {
        return std::tie(other.second, one.first) <
               std::tie(one.second, other.first);
      });
  }

  Counts verdicts;
  Counts reasons;
  Counts skips;
};

std::string describe(const LitFile::Entry &entry) {
  const Judgement &judgement = entry.report.judgement;
  if (judgement.verdict == Verdict::Pass && !judgement.changed)
    return "unchanged";
  if (judgement.verdict == Verdict::Pass)
    return judgement.proved ? "proved" : judgement.message;
  std::string text = judgement.message;
  if (judgement.blame && judgement.blame->pass)
    text.insert(0, *judgement.blame->pass + ": ");
  if (judgement.isOld())
    text += " (the baseline fails too)";
  if (judgement.dispute)
    text += " (disputed: " + *judgement.dispute + ")";
  if (entry.known)
    text += " (known: " + entry.known->name + ")";
  return entry.folder.empty() ? text : text + " (see " + entry.folder + ")";
}

Json toJson(const std::string &path, const LitFile::Entry &entry) {
  const auto &[tested, judgement, setup] = entry.report;
  Json json = {{"path", path},
               {"line", entry.line},
               {"function", tested.function},
               {"run_line", entry.runLine},
               {"passes", tested.schedule.str()},
               {"verdict", toString(judgement.verdict).str()},
               {"message", judgement.message},
               {"changed", judgement.changed},
               {"proved", judgement.proved},
               {"seconds", entry.seconds}};
  Json whole = isFinding(judgement.verdict) ? toJson(entry.report) : Json();
  for (const char *field : {"blame", "disputed", "baseline"})
    if (whole.contains(field))
      json[field] = whole[field];
  if (entry.known)
    json["known"] = toJson(*entry.known);
  if (!entry.folder.empty())
    json["finding"] = entry.folder;
  return json;
}

std::string junitCase(StringRef path, const llvm::Twine &name,
                      StringRef outcome, StringRef message) {
  std::string start =
      formatv(R"(    <testcase classname="{0}" name="{1}")",
              escapeXml(oneLine(path)), escapeXml(oneLine(name.str())));
  if (outcome.empty())
    return start + "/>\n";
  return formatv("{0}>\n      <{1} message=\"{2}\"/>\n    </testcase>\n", start,
                 outcome, escapeXml(oneLine(message)));
}

} // namespace

const LitFile::Entry *mostTellingOf(ArrayRef<LitFile> files) {
  const LitFile::Entry *most = nullptr;
  for (const LitFile &file : files)
    for (const LitFile::Entry &entry : file.entries)
      if (!most || tellsMore(entry.report.judgement, most->report.judgement))
        most = &entry;
  return most;
}

std::string formatText(const LitFile &file) {
  bool hasSeveralRuns = !llvm::all_equal(llvm::map_range(
      file.entries, [](const LitFile::Entry &entry) { return entry.runLine; }));
  std::string text;
  for (const LitFile::Entry &entry : file.entries)
    text +=
        oneLine(formatv("{0}:{1}: @{2}{3}: {4}: {5}", file.path, entry.line,
                        entry.report.tested.function,
                        hasSeveralRuns
                            ? formatv(" (RUN line {0})", entry.runLine).str()
                            : "",
                        toString(entry.report.judgement.verdict),
                        describe(entry))
                    .str()) +
        "\n";
  for (const LitFile::Skip &skip : file.skips)
    text += oneLine(formatv("{0}:{1}: skipped: {2}", file.path, skip.line,
                            skip.reason)
                        .str()) +
            "\n";
  return text;
}

std::string formatSummary(ArrayRef<LitFile> files) {
  Totals totals(files);
  std::string text;
  auto addList = [&](StringRef title, const Counts &counts) {
    if (!counts.empty())
      text += formatv("\n{0}:\n", title);
    for (const auto &[key, count] : counts)
      text += formatv("{0,7}  {1}\n", count, oneLine(key));
  };
  addList("Skipped", totals.skips);
  addList("Without a conclusion", totals.reasons);
  addList("Functions", totals.verdicts);
  return totals.verdicts.empty() ? text + "\nNo function was checked.\n" : text;
}

Json toJson(ArrayRef<LitFile> files) {
  const LitFile::Entry *most = mostTellingOf(files);
  Json json = most ? toJson(most->report)
                   : Json{{"verdict", toString(Verdict::Unsupported).str()},
                          {"message", "no function was checked"}};
  if (most && most->known)
    json["known"] = toJson(*most->known);
  json["results"] = json["skipped"] = Json::array();
  for (const LitFile &file : files) {
    for (const LitFile::Entry &entry : file.entries)
      json["results"].push_back(toJson(file.path, entry));
    for (const LitFile::Skip &skip : file.skips)
      json["skipped"].push_back(
          {{"path", file.path}, {"line", skip.line}, {"reason", skip.reason}});
  }
  Totals totals(files);
  json["counts"] = json["reasons"] = Json::object();
  for (const auto &[verdict, count] : totals.verdicts)
    json["counts"][verdict] = count;
  for (const auto &[reason, count] : totals.reasons)
    json["reasons"][reason] = count;
  return json;
}

std::string formatJunit(ArrayRef<LitFile> files) {
  std::string cases;
  std::map<StringRef, size_t> counts;
  size_t total = 0;
  auto add = [&](StringRef path, const llvm::Twine &name, StringRef outcome,
                 StringRef message) {
    cases += junitCase(path, name, outcome, message);
    ++counts[outcome];
    ++total;
  };
  for (const LitFile &file : files) {
    for (const LitFile::Entry &entry : file.entries) {
      const Judgement &judgement = entry.report.judgement;
      add(file.path,
          formatv("@{0} at line {1}, RUN line {2}",
                  entry.report.tested.function, entry.line, entry.runLine),
          judgement.verdict == Verdict::Pass                   ? ""
          : isFinding(judgement.verdict) && !judgement.isOld() ? "failure"
                                                               : "skipped",
          toString(judgement.verdict).str() + ": " + describe(entry));
    }
    for (const LitFile::Skip &skip : file.skips)
      add(file.path, "line " + llvm::Twine(skip.line), "skipped", skip.reason);
  }
  return formatv(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="shapefuzz" tests="{0}" failures="{1}" errors="0">
  <testsuite name="lit" tests="{0}" failures="{1}" errors="0" skipped="{2}">
{3}  </testsuite>
</testsuites>
)",
                 total, counts["failure"], counts["skipped"], cases);
}

} // namespace shapefuzz
