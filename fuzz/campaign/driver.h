#pragma once

#include "check/case_runner.h"
#include "fuzz/feedback/case_fuzzer.h"
#include "fuzz/feedback/corpus_folder.h"
#include "generator/recipe.h"

namespace shapefuzz {

/// The supervisor's leave to run one case.
struct Assignment {
  /// What the driver has not been told of yet: cases for libFuzzer to keep, and
  /// seeds that are worth mutating.
  std::vector<CorpusEntry> entries;
  std::vector<SeedProgram> seeds;
  /// The case to run. Without it, the driver chooses.
  std::optional<std::string> assigned;
};

/// What a driver's cases are made of.
struct CaseMix {
  unsigned mutantPercent = 0;
  /// How many cases of CaseSpace::ofExtraSteps follow each of the others.
  unsigned singlePassCases = 0;
};

/// The life of a driver process: libFuzzer makes byte strings, and a fork
/// server runs them through `runner`. Each Assignment from `supervisor` is
/// answered with a FuzzedCase. It does not return.
void runDriver(CaseRunner &runner, uint64_t seed, CaseMix mix,
               Channel supervisor);

} // namespace shapefuzz
