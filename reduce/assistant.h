#pragma once

#include "process/watchdog.h"

#include <cstring>

namespace shapefuzz {

/// A child process that does one job for each request. It is started when it is
/// needed, and again after it has died, each time as a copy of this process.
class Assistant {
public:
  using Job = std::function<std::string(llvm::StringRef request)>;

  explicit Assistant(Job job) : job(std::move(job)) {}

  bool isRunning() const { return child != nullptr; }
  void send(llvm::StringRef request);
  /// Waits for the answer. There is none if the child dies, or if `stop` comes
  /// to hold first, which ends the child and all that it started.
  std::optional<std::string> receive(llvm::function_ref<bool()> stop);
  void end() { child.reset(); }

private:
  Job job;
  std::unique_ptr<WatchedChild> child;
};

} // namespace shapefuzz
