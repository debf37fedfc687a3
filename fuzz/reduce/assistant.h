#pragma once

#include "core/child_process.h"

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
  std::unique_ptr<ChildProcess> child;
};

/// A message to or from an assistant: a struct of numbers, and then any bytes.
template <typename Head>
  requires std::is_trivially_copyable_v<Head>
std::string pack(const Head &head, llvm::StringRef rest = "") {
  return std::string(reinterpret_cast<const char *>(&head), sizeof head)
      .append(rest);
}

/// Takes the struct off the front of `message`.
template <typename Head>
Head unpack(llvm::StringRef &message) {
  Head head;
  std::memcpy(&head, message.begin(), sizeof head);
  message = message.drop_front(sizeof head);
  return head;
}

} // namespace shapefuzz
