#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace shapefuzz {

/// A file that is in no folder, so a killed process leaves nothing behind.
class MemoryFile {
public:
  explicit MemoryFile(llvm::StringRef contents = "");
  ~MemoryFile();
  MemoryFile(const MemoryFile &) = delete;
  MemoryFile &operator=(const MemoryFile &) = delete;

  int descriptor() const { return fd; }
  /// Opens the file in this process, and in a child until it calls `exec`.
  std::string path() const;
  std::string read() const;

private:
  int fd;
};

} // namespace shapefuzz
