#pragma once

#include "core/features.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <filesystem>

namespace shapefuzz {

/// A case that is kept for mutation.
struct CorpusEntry {
  /// An encoded Recipe, as the generator recorded it.
  std::string bytes;
  /// Those that it was the first to reach. With them, another process can take
  /// the case without running it.
  Features features;
};

/// A folder with one file for each entry, named after its contents. Any number
/// of processes on any machines may use it at once. Each file is also an input
/// for `shapefuzz-fuzzer`.
class CorpusFolder {
public:
  explicit CorpusFolder(std::filesystem::path root) : root(std::move(root)) {}

  /// Reads the files that have come since the last call. One that brings a new
  /// feature joins `entries`. Gives those that do not say what they reach, such
  /// as libFuzzer's.
  llvm::Expected<std::vector<std::string>> refresh();

  /// Adds a case to `entries` if it brings a new feature, and says so.
  bool offer(llvm::StringRef bytes, llvm::ArrayRef<Feature> features);
  llvm::Error store(const CorpusEntry &entry);

  /// It only grows, and by at most one entry for each feature.
  std::vector<CorpusEntry> entries;

private:
  std::filesystem::path root;
  ReachedFeatures reached;
  llvm::StringSet<> seenFiles;
};

} // namespace shapefuzz
