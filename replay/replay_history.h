#pragma once

#include "replay/replayer.h"

#include <filesystem>

namespace shapefuzz {

/// The last status of each case, so that a job that replays the cases every
/// night fails once for each regression.
class ReplayHistory {
public:
  /// The file need not exist.
  static llvm::Expected<ReplayHistory> read(const std::filesystem::path &file);

  /// Takes a status of the case `path`, and tells whether it is a failure that
  /// the last one was not. A case's replays are told apart by `position`, as a
  /// compiler's name may change every night.
  bool note(const std::string &path, size_t position, Change change);

  /// Cases that were not replayed keep their status.
  llvm::Error save() const;

private:
  std::filesystem::path file;
  std::map<std::string, std::vector<Change>> cases;
};

} // namespace shapefuzz
