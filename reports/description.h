#pragma once

#include "reports/report.h"

// What the text, Markdown, HTML and JUnit forms say about a report. Nothing
// here is escaped.

namespace shapefuzz {

struct Fact {
  std::string label;
  std::string value;
};

/// "FoldFill in canonicalize gives a wrong result".
std::string titleOf(const Report &report);

/// The blame with its evidence, and how the compiler was steered.
std::vector<Fact> evidenceOf(const Report &report);

/// The arguments that show it, a line each. A large one has only its type, and
/// `whereAll` after that.
std::vector<std::string> inputLinesOf(const Judgement &judgement,
                                      llvm::StringRef whereAll);

/// Reasons for a maintainer to doubt the report, or to leave it to us. Each
/// value is a sentence.
std::vector<Fact> caveatsOf(const Report &report);

} // namespace shapefuzz
