#pragma once

#include "core/case.h"
#include "reports/judgement.h"

#include <nlohmann/json_fwd.hpp>

namespace shapefuzz {

/// The version of `report.json` and `stats.json`.
inline constexpr int kFormatVersion = 1;

/// The compiler and device that judged a case.
struct Setup {
  std::string target;
  std::string compiler;
  /// Both are absent for a target that runs no kernels.
  std::optional<std::string> chip;
  std::optional<std::string> device;
  /// The command-line words that choose all of this again.
  std::vector<std::string> flags;
};

struct Report {
  Case tested;
  Judgement judgement;
  Setup setup;
};

struct ReportFile {
  std::string name;
  std::string contents;
};

/// What `check --json` prints.
nlohmann::ordered_json toJson(const Report &report);

/// The programs and inputs that go into a finding's folder.
std::vector<ReportFile> filesOf(const Report &report);

/// `report.json`: toJson without the IR, and with commands that work in a
/// folder that holds filesOf(report).
nlohmann::ordered_json toStoredJson(const Report &report);

/// Indented JSON and a newline. Bytes that are not UTF-8 become U+FFFD.
std::string formatJson(const nlohmann::ordered_json &json);

/// "canonicalize, pattern FoldFill", or "between a and b".
std::string formatBlame(const Blame &blame);

/// The lines that `check` prints.
std::string formatText(const Report &report);

} // namespace shapefuzz
