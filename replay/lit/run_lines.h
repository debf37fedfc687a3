#pragma once

// What a lit test asks for. No command of it is ever run.

#include "core/schedule.h"

#include <filesystem>
#include <set>

namespace shapefuzz {

/// One command of a test's `RUN:` lines.
struct RunLine {
  size_t line = 0;
  /// Why it is not followed; empty if it is.
  std::string whySkipped;
  /// The first `*-opt` of its pipe.
  std::string tool;
  /// The passes of each `*-opt` that the file is piped through.
  Schedule schedule;
  /// Their other options, but for those that only steer a test or its printing.
  std::vector<std::string> toolFlags;
  /// Files of transform scripts that it preloads.
  std::vector<std::filesystem::path> libraries;
  bool splitsInput = false;
  bool verifiesDiagnostics = false;

  bool doesTheSameAs(const RunLine &other) const;
};

/// A flag is a pass, unless it is among `options`: see Target::listOptions.
std::vector<RunLine> readRunLines(llvm::StringRef text,
                                  const std::filesystem::path &path,
                                  const std::set<std::string> &options);

/// A part of a test, as one of its RUN lines sees it.
struct TestPart {
  /// It keeps the file's line numbers, and ends with the preloaded scripts.
  std::string text;
  size_t line = 0;
  bool expectsError = false;
};

/// Those that hold anything. Fails if a library cannot be read.
llvm::Expected<std::vector<TestPart>> partsUnder(const RunLine &run,
                                                 llvm::StringRef text);

} // namespace shapefuzz
