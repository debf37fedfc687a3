#pragma once

#include "core/verdict.h"

#include <map>
#include <nlohmann/json_fwd.hpp>

namespace shapefuzz {

struct ProofCounts {
  uint64_t proved = 0;
  uint64_t refuted = 0;
  uint64_t unknown = 0;
  /// Processor time.
  double seconds = 0;
};

/// How far one case got.
struct Measurements {
  /// In the function, nested ops and terminators included.
  uint64_t ops = 0;
  /// It compiled to a code object.
  bool runnable = false;
  /// Its kernels ran.
  bool onDevice = false;
  ProofCounts proofs;
};

/// The totals of a campaign, over all its resumes.
struct Statistics {
  uint64_t cases = 0;
  double seconds = 0;
  std::map<Verdict, uint64_t> verdicts;
  uint64_t findings = 0;
  uint64_t runnable = 0;
  uint64_t onDevice = 0;
  /// The number of cases with each number of ops.
  std::map<uint64_t, uint64_t> opCounts;
  ProofCounts proofs;

  void add(Verdict verdict, const Measurements &measurements);
  uint64_t count(Verdict verdict) const;
  uint64_t medianOps() const;
  /// "97 pass, 2 crash", without the verdicts that no case had.
  std::string formatVerdicts() const;
};

/// The contents of `stats.json`.
nlohmann::ordered_json toJson(const Statistics &statistics);
llvm::Expected<Statistics> parseStatistics(llvm::StringRef json);

} // namespace shapefuzz
