#pragma once

#include "fuzz/feedback/rare_rewrites.h"
#include "generator/recipe.h"

#include <functional>

namespace shapefuzz {

/// Decides each next case: a fresh one, a mutant of a user's seed, or a mutant
/// of what libFuzzer offers.
class Breeder {
public:
  /// The choices that a byte string really makes, where they are known.
  using Tracer = std::function<std::optional<Recipe>(llvm::StringRef bytes)>;

  Breeder(uint64_t seed, unsigned mutantPercent, Tracer trace)
      : state(seed), mutantPercent(mutantPercent), trace(std::move(trace)) {}

  void addSeed(SeedProgram seed) { seeds.push_back(std::move(seed)); }

  /// `other` is empty unless libFuzzer asks for a crossover, and `dice` is its
  /// random number.
  std::string next(llvm::StringRef parent, llvm::StringRef other,
                   unsigned dice);

  /// Once it knows of any case, most mutants are of its choice.
  RareRewrites rare;

private:
  uint64_t state;
  unsigned mutantPercent;
  Tracer trace;
  std::vector<SeedProgram> seeds;
};

/// The bytes of the case that checks a seed as it is.
std::string asGiven(SeedProgram program, uint64_t seed);

} // namespace shapefuzz
