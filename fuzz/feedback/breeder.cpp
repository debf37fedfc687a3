#include "fuzz/feedback/breeder.h"

#include "generator/choices.h"
#include "generator/mutator.h"

namespace shapefuzz {

constexpr unsigned kSeedPercent = 25;
/// Whoever gives tests with their passes wants those passes fuzzed.
constexpr unsigned kTestPercent = 95;
/// Of the mutants. The others are of what libFuzzer picks from the corpus.
constexpr unsigned kRarePercent = 90;
/// Of the times that libFuzzer asks for one, which is every second time.
constexpr unsigned kCrossOverPercent = 40;

std::string Breeder::next(llvm::StringRef parent, llvm::StringRef other,
                          unsigned dice) {
  // libFuzzer's own 31 bits would repeat within one night's cases.
  Choices choose = Choices::fromSeed(state + dice);
  state = choose.bits();
  uint64_t seed = choose.bits();
  bool areTests = llvm::any_of(seeds, std::mem_fn(&SeedProgram::keepsPasses));
  if (!seeds.empty() && choose.chance(areTests ? kTestPercent : kSeedPercent))
    return encodeRecipe(mutate({.base = choose.pick(seeds)}, seed));
  if (!choose.chance(mutantPercent))
    return encodeRecipe({seed});
  std::optional<std::string> chosen =
      choose.chance(kRarePercent) ? rare.takeParent() : std::nullopt;
  std::optional<Recipe> first = trace(chosen ? *chosen : parent);
  if (!first)
    return encodeRecipe({seed});
  std::optional<Recipe> second =
      !other.empty() && choose.chance(kCrossOverPercent) ? trace(other)
                                                         : std::nullopt;
  return encodeRecipe(second ? crossOver(*first, *second, seed)
                             : mutate(*first, seed));
}

std::string asGiven(SeedProgram program, uint64_t seed) {
  return encodeRecipe({seed, std::move(program), /*isAsGiven=*/true});
}

} // namespace shapefuzz
