#pragma once

#include "core/tensor.h"
#include "generator/tape.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <cstdint>
#include <initializer_list>

namespace shapefuzz {

/// The source of every random decision. It reads a byte string, and past its
/// end a sequence that the whole string determines. A zero byte takes the first
/// alternative, which should be the plainest.
///
/// With a tape, each choice is recorded, and comes from the tape's passage for
/// as long as that has any.
///
/// Never draw twice among the arguments of one call: their order of evaluation
/// differs between compilers.
class Choices {
public:
  /// `bytes` must outlive this object.
  explicit Choices(llvm::ArrayRef<uint8_t> bytes);
  static Choices fromSeed(uint64_t seed);

  /// A sequence that changes with any byte of the string, read or not. It has
  /// the same tape.
  Choices fork();

  /// See Tape. Without one, these do nothing.
  void begin(Topic topic);
  void pause();
  /// How many passages on `topic` to make: those of the tape, or else `drawn`.
  size_t repeats(Topic topic, size_t drawn) const;
  /// The subject that the tape's passage has; zero for none.
  uint32_t subject() const { return tape ? tape->playedSubject() : 0; }
  void setSubject(uint32_t subject);
  /// The item that the passage was about, or else `drawn`.
  template <typename Item, typename Range, typename SubjectOf>
  const Item &recall(const Item &drawn, const Range &items,
                     SubjectOf subjectOf) {
    auto found = subject() ? std::ranges::find(items, subject(), subjectOf)
                           : std::end(items);
    const Item &item = found == std::end(items) ? drawn : *found;
    setSubject(std::invoke(subjectOf, item));
    return item;
  }

  uint8_t byte();
  uint64_t bits();
  /// From 0 up to `count`, which is excluded and must be positive.
  int64_t below(int64_t count);
  /// Both ends are included.
  int64_t between(int64_t low, int64_t high) {
    return low + below(high - low + 1);
  }
  bool chance(unsigned percent);

  template <typename Range>
  auto pick(const Range &items) {
    return *std::next(std::begin(items), below(llvm::range_size(items)));
  }
  template <typename T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  /// Each item has a member `weight`, and one at least is not zero.
  template <typename Range>
  const auto &pickWeighted(const Range &items) {
    int64_t total = 0;
    for (const auto &item : items)
      total += item.weight;
    auto item = std::begin(items);
    for (int64_t rest = below(total); rest >= item->weight; ++item)
      rest -= item->weight;
    return *item;
  }

  template <typename Range>
  void shuffle(Range &items) {
    for (int64_t i = 0, size = std::size(items); i + 1 < size; ++i)
      std::swap(items[i], items[between(i, size - 1)]);
  }
  Shape permutation(int64_t size);
  /// `count` distinct numbers below `size`, in any order.
  Shape subset(int64_t size, int64_t count);
  /// One of the divisors of `number` up to 64. It is 1 or `number` only when
  /// there is no other.
  int64_t divisorOf(int64_t number);

  Tape *tape = nullptr;

private:
  uint64_t nextMixed();
  /// The top `bytes` bytes are drawn, and the others are zero.
  uint64_t draw(unsigned bytes);
  int64_t note(uint64_t bits, int64_t count, int64_t taken);

  llvm::ArrayRef<uint8_t> unread;
  uint64_t state;
};

/// The same decision with the bits that take `alternative`.
Choice turn(Choice choice, uint32_t alternative);

} // namespace shapefuzz
