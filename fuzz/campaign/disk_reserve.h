#pragma once

#include "llvm/Support/Error.h"

#include <filesystem>

namespace shapefuzz {

/// Disk space that is held back, so that a campaign whose disk fills up can
/// still write what it has in hand. It has no name, so a kill leaves nothing.
class DiskReserve {
public:
  DiskReserve() = default;
  /// Takes a few megabytes beside `folder`'s files, or less on a small disk.
  explicit DiskReserve(const std::filesystem::path &folder);

  /// Calls `attempt`. If the disk is full, it frees the reserve and calls it
  /// again, so it must leave nothing half done.
  llvm::Error write(llvm::function_ref<llvm::Error()> attempt);

  /// Once set, the campaign should end: the message of the write that failed.
  std::optional<std::string> exhaustion;

private:
  std::unique_ptr<llvm::raw_fd_ostream> file;
  int descriptor = -1;
};

} // namespace shapefuzz
