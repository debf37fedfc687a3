// Random LLVM IR, compiled for the host and for each chip, must give the same
// bits. SHAPEFUZZ_DIFFERENTIAL_SEEDS=FIRST-LAST chooses other seeds.

#include "device/testing/host_runner.h"
#include "device/trial/differential.h"

#include <gtest/gtest.h>

namespace shapefuzz::trial {
namespace {

TEST(Differential, RandomFunctionsAgreeWithTheHost) {
  const char *chosen = std::getenv("SHAPEFUZZ_DIFFERENTIAL_SEEDS");
  auto [firstText, lastText] =
      llvm::StringRef(chosen ? chosen : "1-100").split('-');
  uint64_t first = 0, last = 0;
  ASSERT_FALSE(firstText.getAsInteger(10, first) ||
               lastText.getAsInteger(10, last) || first > last)
      << "SHAPEFUZZ_DIFFERENTIAL_SEEDS must be FIRST-LAST";

  for (uint64_t seed = first; seed <= last; ++seed) {
    RandomFunction function = makeRandomFunction(seed);
    auto expected = runOnHost(function);
    ASSERT_TRUE(static_cast<bool>(expected))
        << "seed " << seed << ": " << llvm::toString(expected.takeError());
    unsigned level = seed % 4;
    // RDNA gets code of each style, which tells their faults apart. Without
    // true16 it keeps each 16-bit value in a whole register, as older LLVMs do.
    // The other chips take turns.
    std::vector<std::pair<Chip, const char *>> styles = {
        {kGfx942, ""}, {kAllChips[2 + seed / 4 % 2], ""}};
    for (const char *features :
         {"-real-true16", "+real-true16", "-real-true16,+wavefrontsize64"})
      styles.emplace_back(
          std::array{kGfx1100, kGfx1201,
                     kAllChips.back()}[(seed / 4 + styles.size()) % 3],
          features);
    for (auto [chip, features] : styles) {
      std::string module = function.module(chip, features);
      Outcome actual = runModule(module, chip,
                                 {.threads = RandomFunction::threads,
                                  .input = function.input,
                                  .outputBytes = expected->size()},
                                 level);
      std::string difference = firstDifference(function, *expected, actual);
      EXPECT_TRUE(difference.empty())
          << "seed " << seed << " on " << toString(chip).str() << " "
          << features << " at O" << level << ": " << difference
          << (first == last ? "\n" + module : "");
    }
  }
}

} // namespace
} // namespace shapefuzz::trial
