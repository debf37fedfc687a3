#pragma once

#include "core/features.h"

#include <functional>

namespace shapefuzz {

/// The longest byte string that libFuzzer keeps.
inline constexpr size_t kMaxCaseBytes = size_t{1} << 20;

struct LibFuzzerClient {
  /// Runs one byte string.
  int (*test)(const uint8_t *data, size_t size);
  /// Stands in for all of libFuzzer's mutations; see Breeder::next.
  std::function<std::string(llvm::StringRef parent, llvm::StringRef other,
                            unsigned dice)>
      breed;
};

/// Hands the process over to libFuzzer, which starts a thread, takes the
/// signals, and may exit without returning. `words` is its command line.
int runLibFuzzer(std::vector<std::string> words, const LibFuzzerClient &client);

/// Tells libFuzzer what the byte string under test has reached.
void reportFeatures(llvm::ArrayRef<Feature> features);

} // namespace shapefuzz
