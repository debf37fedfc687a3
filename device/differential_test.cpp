// Random LLVM IR, compiled for the host and for each chip, must give the same
// bits. SHAPEFUZZ_DIFFERENTIAL_SEEDS=FIRST-LAST chooses other seeds.

#include "device/testing/host_runner.h"
#include "device/testing/kernel_runner.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace shapefuzz::testing {
namespace {

uint64_t canonicalBits(const std::vector<uint8_t> &bytes, size_t offset,
                       ValueType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], type.width / 8);
  bool isNan =
      type.isFloat() &&
      llvm::APFloat(type.format(), llvm::APInt(type.width, bits)).isNaN();
  return isNan ? ~uint64_t{0} : bits;
}

/// Empty when there is none.
std::string firstDifference(const RandomFunction &function,
                            const std::vector<uint8_t> &expected,
                            const Outcome &actual) {
  if (actual.verdict != Verdict::Pass)
    return (toString(actual.verdict) + ": " + actual.message).str();
  for (auto [slot, type] : llvm::enumerate(function.outputs))
    for (unsigned thread = 0; thread < RandomFunction::threads; ++thread)
      for (unsigned i = 0; i < type.length; ++i) {
        size_t offset = thread * RandomFunction::outputRowBytes +
                        slot * RandomFunction::slotBytes + i * type.width / 8;
        uint64_t want = canonicalBits(expected, offset, type),
                 got = canonicalBits(actual.output, offset, type);
        auto range = llvm::partition_point(
            actual.uninitialised,
            [&](const UninitialisedRange &r) { return r.end <= offset; });
        bool isUninitialised = range != actual.uninitialised.end() &&
                               range->begin < offset + type.width / 8;
        if (want != got || isUninitialised)
          return llvm::formatv("result {0} ({1}), element {2}, thread {3}: "
                               "host {4:x}, emulator {5:x} {6}",
                               slot, type.text(), i, thread, want, got,
                               isUninitialised ? range->origin : "");
      }
  return "";
}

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
    // gfx1100 gets code of each style, which tells their faults apart. Without
    // true16 it keeps each 16-bit value in a whole register, as older LLVMs do.
    for (auto [chip, features] :
         {std::pair<Chip, const char *>(kGfx942, ""),
          {kGfx1100, "-real-true16"},
          {kGfx1100, "+real-true16"},
          {kGfx1100, "-real-true16,+wavefrontsize64"}}) {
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
} // namespace shapefuzz::testing
