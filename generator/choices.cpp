#include "generator/choices.h"

#include "llvm/Support/xxhash.h"

namespace shapefuzz {

Choices::Choices(llvm::ArrayRef<uint8_t> bytes)
    : unread(bytes), state(llvm::xxh3_64bits(bytes)) {}

Choices Choices::fromSeed(uint64_t seed) {
  Choices choices({});
  choices.state = seed;
  choices.state = choices.nextMixed();
  return choices;
}

Choices Choices::fork() { return fromSeed(nextMixed()); }

// SplitMix64.
uint64_t Choices::nextMixed() {
  uint64_t mixed = state += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

uint8_t Choices::byte() {
  return unread.empty() ? nextMixed() : unread.consume_front();
}

uint64_t Choices::bits() {
  if (unread.empty())
    return nextMixed();
  uint64_t result = 0;
  for (int i = 0; i < 8; ++i)
    result = result << 8 | byte();
  return result;
}

int64_t Choices::below(int64_t count) {
  if (count <= 1)
    return 0;
  if (count <= 32)
    return byte() * count >> 8;
  if (count > 4096)
    return bits() % count;
  int64_t high = byte();
  return (high << 8 | byte()) * count >> 16;
}

bool Choices::chance(unsigned percent) {
  return percent != 0 && (255U - byte()) * 100 < percent * 256;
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
