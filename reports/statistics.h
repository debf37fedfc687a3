#pragma once

#include "core/judgement.h"
#include "llvm/ADT/ArrayRef.h"

#include "core/measurements.h"
#include <bitset>
#include <map>
#include <nlohmann/json_fwd.hpp>

namespace shapefuzz {

/// How many distinct features a campaign had reached at one time.
struct FeatureSample {
  double seconds = 0;
  uint64_t cases = 0;
  uint64_t features = 0;
};

inline constexpr size_t kMaxFeatureSamples = 256;

/// The totals of a campaign, over all its resumes.
struct Statistics {
  uint64_t cases = 0;
  double seconds = 0;
  std::map<Verdict, uint64_t> verdicts;
  /// Those that are no duplicate of another.
  uint64_t findings = 0;
  uint64_t runnable = 0;
  uint64_t onDevice = 0;
  /// The number of cases with each number of ops.
  std::map<uint64_t, uint64_t> opCounts;
  ProofCounts proofs;
  /// Findings that are a duplicate of another.
  uint64_t duplicates = 0;
  /// Among `findings`: the known bugs, and those whose reduction has ended.
  uint64_t known = 0;
  uint64_t reduced = 0;
  /// Cases that repeated a frequent finding, and were not blamed again.
  uint64_t unblamed = 0;
  /// Cases that were drawn and left out, as too likely to repeat a finding.
  uint64_t avoided = 0;
  /// The part of `seconds` times the jobs that went into reduction.
  double reductionSeconds = 0;
  /// The hashes of the features that some case reached.
  std::bitset<UINT16_MAX + 1> features;
  /// In order of time, and thinned to kMaxFeatureSamples. The last is the
  /// latest gain.
  std::vector<FeatureSample> featureHistory;
  /// The number of cases in which each rewrite pattern fired.
  std::map<std::string, uint64_t> patterns;
  PassTable passes;
  /// The cases that were a finding, or that a pass changed and that passed.
  uint64_t tested = 0;
  /// Cases whose output was the baseline's. They are tested, and have no
  /// verdict.
  uint64_t sameAsBaseline = 0;
  /// Among `findings`: those that the baseline has too.
  uint64_t old = 0;
  /// See Finding::unconfirmed.
  uint64_t unconfirmed = 0;

  /// Stands for the cases that were run in this folder since the last merge
  /// into it, wherever the folder is copied. Empty until there is such a run.
  std::string campaign;
  /// Names the record of the campaigns that were merged in, if any were.
  std::string merged;

  void add(const Judgement &judgement, const Measurements &measurements);
  /// Notes the features of the case that was added last.
  void reach(llvm::ArrayRef<uint16_t> reached);
  uint64_t count(Verdict verdict) const;
  uint64_t medianOps() const;
  /// "97 pass, 2 crash", without the verdicts that no case had.
  std::string formatVerdicts() const;
  /// A line of headings, and one for each pass.
  std::vector<std::string> formatPasses() const;
};

/// The contents of `stats.json`.
nlohmann::ordered_json toJson(const Statistics &statistics);
llvm::Expected<Statistics> parseStatistics(llvm::StringRef json);

} // namespace shapefuzz
