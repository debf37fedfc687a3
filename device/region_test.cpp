// Holds the emulator's fast path for memory equal to the plain one.

#include "device/emulator/region.h"

#include <gtest/gtest.h>
#include <random>

namespace shapefuzz::emulator {
namespace {

/// What each lane read, and the conflict that it met.
using Seen = std::vector<std::tuple<uint32_t, uint32_t, Origin, Stamp, bool>>;

struct Access {
  bool isWrite;
  std::vector<uint64_t> offsets;
  std::vector<Word> words;
};

template <unsigned Size>
Seen runPlainly(Region &region, const Access &access, Clock clock) {
  Seen seen;
  for (size_t lane = 0; lane < access.offsets.size(); ++lane) {
    uint64_t at = access.offsets[lane];
    Word word = access.words[lane];
    Conflict conflict =
        (access.isWrite ? region.noteWrite<Size>(at, word, clock)
                        : region.noteRead<Size>(at, clock))
            .value_or(Conflict{});
    if (access.isWrite)
      region.write<Size>(at, word);
    else
      word = region.read<Size>(at);
    seen.emplace_back(word.bits, word.twinBits, word.origin, conflict.stamp,
                      conflict.isWrite);
  }
  return seen;
}

std::optional<Seen> runFast(Region &region, const Access &access, Clock clock) {
  std::vector<uint32_t> dwords;
  dwords.reserve(access.words.size());
  for (Word word : access.words)
    dwords.push_back(word.bits);
  if (access.isWrite
          ? !region.writeDwords(access.offsets, 0, clock, dwords.data())
          : !region.readDwords(access.offsets, 0, clock, dwords.data()))
    return std::nullopt;
  Seen seen;
  for (uint32_t bits : dwords)
    seen.emplace_back(bits, bits, Origin::Initialised, 0, false);
  return seen;
}

/// Goes on to another wave, and at times past a barrier or a workgroup's end.
void advance(Clock &clock, std::mt19937 &random) {
  clock.phaseEnd = ++clock.now + 1;
  for (Stamp *start : {&clock.phase, &clock.workgroup, &clock.launch}) {
    if (random() % 2)
      return;
    *start = clock.now;
  }
}

TEST(Region, DwordsAtOnceAreDwordsOneByOne) {
  constexpr uint64_t size = 64;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  int counts[2][2] = {};
  for (int trial = 0; trial < 3000; ++trial) {
    auto plain = Region::create(size), fast = Region::create(size);
    std::vector<uint8_t> zeros(random() % size);
    for (Region *region : {plain.get(), fast.get()})
      region->upload(0, zeros.data(), zeros.size());
    Clock clock = {.now = 1};
    for (int step = 0; step < 40; ++step) {
      if (random() % 2)
        advance(clock, random);
      Access access = {random() % 2 == 0};
      // Bytes, and garbage, go the plain way on both sides.
      bool isNarrow = random() % 4 == 0;
      for (unsigned lanes = 1 + random() % 6; lanes > 0; --lanes) {
        bool repeats = !access.offsets.empty() && random() % 2;
        access.offsets.push_back(
            repeats ? access.offsets[random() % access.offsets.size()]
                    : random() % (size - 3));
        uint32_t bits = random() & 0x01010101;
        access.words.push_back(isNarrow && random() % 4 == 0
                                   ? Word{bits, ~bits, Origin::FirstRead}
                                   : Word{bits, bits});
      }
      auto *runOneByOne = isNarrow ? runPlainly<1> : runPlainly<4>;
      std::optional<Seen> seen;
      if (!isNarrow) {
        seen = runFast(*fast, access, clock);
        ++counts[access.isWrite][seen.has_value()];
      }
      ASSERT_EQ(seen ? *seen : runOneByOne(*fast, access, clock),
                runOneByOne(*plain, access, clock))
          << "trial " << trial << ", step " << step;
    }
  }
  for (auto [declined, done] : counts) {
    EXPECT_GT(declined, 5000);
    EXPECT_GT(done, 5000);
  }
}

} // namespace
} // namespace shapefuzz::emulator
