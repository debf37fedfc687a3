#include "fuzz/feedback/libfuzzer.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                   int (*callback)(const uint8_t *, size_t));

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// libFuzzer's callbacks take no argument of ours.
const LibFuzzerClient *running;

/// libFuzzer reads this section as it would read edge coverage.
[[gnu::section("__libfuzzer_extra_counters"),
  gnu::used]] uint8_t featureCounters[std::numeric_limits<Feature>::max() + 1];

size_t breedInto(uint8_t *out, size_t maxSize, StringRef parent,
                 StringRef other, unsigned dice) {
  std::string bytes = running->breed(parent, other, dice);
  // A recipe that is cut off is still a case, only not the one that was meant.
  size_t size = std::min(bytes.size(), maxSize);
  std::copy_n(bytes.begin(), size, out);
  return size;
}

StringRef textOf(const uint8_t *data, size_t size) {
  return llvm::toStringRef(llvm::ArrayRef(data, size));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size,
                                          size_t maxSize, unsigned seed) {
  return breedInto(data, maxSize, textOf(data, size), "", seed);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size,
                                            const uint8_t *other,
                                            size_t otherSize, uint8_t *out,
                                            size_t maxSize, unsigned seed) {
  return breedInto(out, maxSize, textOf(data, size), textOf(other, otherSize),
                   seed);
}
// NOLINTEND(readability-identifier-naming)

int runLibFuzzer(std::vector<std::string> words,
                 const LibFuzzerClient &client) {
  running = &client;
  // A later flag wins over these. The mutator stacks its own changes, and a
  // shorter recipe is no better one.
  words.insert(words.begin() + 1,
               {"-max_len=" + std::to_string(kMaxCaseBytes), "-len_control=0",
                "-mutate_depth=1", "-reduce_inputs=0", "-detect_leaks=0"});
  auto pointers =
      llvm::map_to_vector(words, [](std::string &word) { return word.data(); });
  int argc = pointers.size();
  pointers.push_back(nullptr);
  char **argv = pointers.data();
  return LLVMFuzzerRunDriver(&argc, &argv, client.test);
}

void reportFeatures(llvm::ArrayRef<Feature> features) {
  for (Feature feature : features)
    featureCounters[feature] = 1;
}

} // namespace shapefuzz
