#pragma once

#include "core/child_process.h"

#include <chrono>

namespace shapefuzz::iree {

/// All that is left of a child.
struct ChildRecord {
  std::vector<std::string> messages;
  std::string printed;
  Death death;

  bool succeeded() const { return !death.signal && !death.exitCode; }
  bool timedOut() const;
  /// Something outside ended it, which says nothing about the child.
  bool wasKilled() const;
};

/// Runs `body` in a child, for at most `limit` of processor time. The limit
/// holds across `exec`.
ChildRecord runLimited(std::chrono::seconds limit,
                       llvm::function_ref<void(Channel)> body);

} // namespace shapefuzz::iree
