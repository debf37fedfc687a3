#pragma once

#include "core/case.h"
#include "core/judgement.h"

#include "core/report.h"
#include <nlohmann/json_fwd.hpp>

namespace shapefuzz {

/// The version of `report.json` and `stats.json`.
inline constexpr int kFormatVersion = 1;

struct ReportFile {
  std::string name;
  std::string contents;
  bool executable = false;
};

/// A finding's folder holds two cases.
enum class CaseVersion { Original, Reduced };

/// The names of a case's files.
struct CaseFiles {
  explicit CaseFiles(CaseVersion version);
  std::string input(size_t argument) const;

  std::string prefix;
  std::string program;
  std::string before;
  std::string after;
  /// The program in the syntax of the compiler under test, where that differs.
  std::string compilerInput;
  std::string tuningSpec;
  /// Judgement::expected and Judgement::differenceMap.
  std::string expected;
};

/// What `check --json` prints.
nlohmann::ordered_json toJson(const Report &report);

/// The programs and inputs that go into a finding's folder.
std::vector<ReportFile> filesOf(const Report &report,
                                CaseVersion version = CaseVersion::Original);

/// `report.json`: toJson without the IR, and with commands that work in a
/// folder that holds filesOf(report).
nlohmann::ordered_json
toStoredJson(const Report &report, CaseVersion version = CaseVersion::Original);

/// The `shapefuzz check` command that shows the report again, in a folder that
/// holds filesOf(report, version).
std::vector<std::string> checkCommandFor(const Report &report,
                                         CaseVersion version);

/// The spellings in `report.json`.
llvm::StringRef toString(Stage stage);
llvm::StringRef toString(Depth depth);
/// One for each Agreement.
inline constexpr llvm::StringLiteral kAgreementMarks = ".x?";

/// Indented JSON and a newline. Bytes that are not UTF-8 become U+FFFD.
std::string formatJson(const nlohmann::ordered_json &json);

/// "canonicalize, pattern FoldFill", or "between a and b".
std::string formatBlame(const Blame &blame);

/// The lines that `check` prints.
std::string formatText(const Report &report);

/// Judgement::compileCommand, with the flag for the file of its tuning spec.
std::vector<std::string> compileCommandFor(const Report &report,
                                           CaseVersion version);

} // namespace shapefuzz
