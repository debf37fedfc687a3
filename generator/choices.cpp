#include "generator/choices.h"

#include "llvm/Support/xxhash.h"

namespace shapefuzz {

/// Of a choice that two bytes decide.
constexpr int64_t kMostAlternatives = 4096;
/// Keeps the case of any byte string small.
constexpr size_t kMostRepeats = 16;

Choices::Choices(llvm::ArrayRef<uint8_t> bytes)
    : unread(bytes), state(llvm::xxh3_64bits(bytes)) {}

Choices Choices::fromSeed(uint64_t seed) {
  Choices choices({});
  choices.state = seed;
  choices.state = choices.nextMixed();
  return choices;
}

Choices Choices::fork() {
  Choices forked = fromSeed(nextMixed());
  forked.tape = tape;
  return forked;
}

void Choices::begin(Topic topic) {
  if (tape)
    tape->begin(topic);
}

void Choices::pause() {
  if (tape)
    tape->pause();
}

size_t Choices::repeats(Topic topic, size_t drawn) const {
  size_t played = tape ? tape->remaining(topic) : 0;
  return played == 0 ? drawn : std::min(played, kMostRepeats);
}

void Choices::setSubject(uint32_t subject) {
  if (tape)
    tape->recordSubject(subject);
}

// SplitMix64.
uint64_t Choices::nextMixed() {
  uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

uint64_t Choices::draw(unsigned bytes) {
  if (std::optional<uint64_t> played = tape ? tape->play() : std::nullopt)
    return *played;
  if (bytes == sizeof(uint64_t) && unread.empty())
    return nextMixed();
  uint64_t result = 0;
  for (unsigned i = 0; i < bytes; ++i) {
    uint8_t next = unread.empty() ? nextMixed() : unread.consume_front();
    result |= uint64_t{next} << (56 - 8 * i);
  }
  return result;
}

int64_t Choices::note(uint64_t bits, int64_t count, int64_t taken) {
  // The alternatives of a wide choice are not told apart.
  if (tape)
    tape->record(count > kMostAlternatives
                     ? Choice{bits, 2, bits >> 63 != 0}
                     : Choice{bits, uint32_t(count), uint32_t(taken)});
  return taken;
}

uint8_t Choices::byte() {
  uint64_t drawn = draw(1);
  return note(drawn, 256, drawn >> 56);
}

uint64_t Choices::bits() {
  uint64_t drawn = draw(sizeof drawn);
  note(drawn, INT64_MAX, 0);
  return drawn;
}

// A choice without alternatives draws nothing but keeps its place on the tape,
// where a mutation elsewhere may give it some.
int64_t Choices::below(int64_t count) {
  if (count <= 1)
    return note(draw(0), 1, 0);
  uint64_t drawn = draw(count <= 32                  ? 1
                        : count <= kMostAlternatives ? 2
                                                     : sizeof drawn);
  return note(drawn, count,
              count > kMostAlternatives ? drawn % count
                                        : (drawn >> 48) * count >> 16);
}

bool Choices::chance(unsigned percent) {
  uint64_t drawn = draw(percent == 0 ? 0 : 1);
  return note(drawn, percent % 100 == 0 ? 1 : 2,
              (255 - (drawn >> 56)) * 100 < uint64_t{percent} * 256);
}

Choice turn(Choice choice, uint32_t alternative) {
  // The ends, since a chance divides the range anywhere.
  uint64_t middle = ((2 * uint64_t{alternative} + 1) << 15) / choice.count;
  if (alternative == 0)
    middle = 0;
  else if (alternative + 1 == choice.count)
    middle = UINT16_MAX;
  return {middle << 48, choice.count, alternative};
}

Shape Choices::permutation(int64_t size) {
  Shape order = llvm::to_vector<6>(llvm::seq(size));
  shuffle(order);
  return order;
}

Shape Choices::subset(int64_t size, int64_t count) {
  Shape members = permutation(size);
  members.truncate(count);
  return members;
}

int64_t Choices::divisorOf(int64_t number) {
  Shape divisors;
  for (int64_t divisor = 2; divisor < number && divisor <= 64; ++divisor)
    if (number % divisor == 0)
      divisors.push_back(divisor);
  return divisors.empty() ? pick<int64_t>({1, number}) : pick(divisors);
}

} // namespace shapefuzz
