#pragma once

#include "reports/finding.h"

namespace shapefuzz {

/// What became of one lit test.
struct LitFile {
  /// One function under one RUN line. Only a finding has its program.
  struct Entry {
    size_t line = 1;
    size_t runLine = 1;
    Report report;
    std::optional<BugLink> known;
    /// Its finding's folder, if it has one.
    std::string folder;
    double seconds = 0;
  };
  /// A RUN line or a part that is left out.
  struct Skip {
    size_t line = 1;
    std::string reason;
  };

  std::string path;
  std::vector<Entry> entries;
  std::vector<Skip> skips;
};

/// Of those whose bug the baseline lacks: the first finding, else the first
/// without a conclusion, else the first. Null if there is no entry.
const LitFile::Entry *mostTellingOf(llvm::ArrayRef<LitFile> files);

/// A line for each entry and each skip.
std::string formatText(const LitFile &file);
/// The counts of verdicts, and of the reasons for having none.
std::string formatSummary(llvm::ArrayRef<LitFile> files);
nlohmann::ordered_json toJson(llvm::ArrayRef<LitFile> files);
std::string formatJunit(llvm::ArrayRef<LitFile> files);

} // namespace shapefuzz
