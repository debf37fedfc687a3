#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace shapefuzz {

struct ProofCounts {
  uint64_t proved = 0;
  uint64_t refuted = 0;
  uint64_t unknown = 0;
  /// Processor time.
  double seconds = 0;
};

/// The cases in which one pass got each far.
struct PassCounts {
  uint64_t ran = 0;
  uint64_t changed = 0;
  uint64_t declined = 0;
  /// It changed the program, and an oracle came to a conclusion about its
  /// output or a later form of it.
  uint64_t judged = 0;
  uint64_t proved = 0;
};

/// Each field of PassCounts, with its name in `stats.json`.
inline constexpr std::pair<const char *, uint64_t PassCounts::*> kPassCounts[] =
    {{"ran", &PassCounts::ran},
     {"changed", &PassCounts::changed},
     {"declined", &PassCounts::declined},
     {"judged", &PassCounts::judged},
     {"proved", &PassCounts::proved}};

/// By their command-line names.
using PassTable = std::map<std::string, PassCounts>;

/// How far one case got.
struct Measurements {
  /// In the function, nested ops and terminators included.
  uint64_t ops = 0;
  /// It compiled to a code object.
  bool runnable = false;
  /// Its kernels ran.
  bool onDevice = false;
  ProofCounts proofs;
  /// The rewrite patterns that fired, each once.
  std::vector<std::string> patterns;
  /// Each count is 0 or 1.
  PassTable passes;
};

} // namespace shapefuzz
