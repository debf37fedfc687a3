#pragma once

#include "core/memory_file.h"
#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <optional>
#include <sys/types.h>

namespace shapefuzz {

/// Loading `mlir-opt` takes three times as long as all that it then does to a
/// small program. While this lives, runTool forks the tool from a copy that is
/// loaded already, here and in each child of this process. All those runs have
/// the same addresses.
///
/// It does nothing for a tool that takes no preloaded library: a script, or one
/// that is linked statically or with AddressSanitizer.
class ServedTool {
public:
  explicit ServedTool(llvm::StringRef tool);
  ~ServedTool();
  ServedTool(const ServedTool &) = delete;
  ServedTool &operator=(const ServedTool &) = delete;

  static bool serves(llvm::StringRef tool) {
    return current && current->path == tool;
  }

  struct End {
    /// As `waitpid` gives it.
    int status = 0;
    bool isTimedOut = false;
  };
  /// Nothing if the command's program is not served.
  static std::optional<End> run(llvm::ArrayRef<llvm::StringRef> command,
                                const MemoryFile &input,
                                const MemoryFile &output,
                                const MemoryFile &errors,
                                std::chrono::seconds limit);

private:
  static inline const ServedTool *current = nullptr;

  const ServedTool *outer = current;
  std::string path;
  int socket = -1;
  pid_t pid = -1;
};

} // namespace shapefuzz
