#include "targets/iree/limited_child.h"

#include <csignal>
#include <sys/time.h>
#include <unistd.h>

namespace shapefuzz::iree {

bool ChildRecord::timedOut() const {
  return death.signal == SIGPROF || death.signal == SIGALRM;
}

bool ChildRecord::wasKilled() const {
  return death.signal == SIGKILL || death.signal == SIGTERM ||
         death.signal == SIGINT;
}

ChildRecord runLimited(std::chrono::seconds limit,
                       llvm::function_ref<void(Channel)> body) {
  // A process that sleeps for ever uses no processor time.
  constexpr unsigned kWallTimeFactor = 20;
  ChildProcess child([&](Channel parent) {
    // IREE calls `exit`, which must not run the parent's handlers.
    on_exit([](int status, void *) { _exit(status); }, nullptr);
    itimerval timer = {.it_value = {.tv_sec = limit.count()}};
    setitimer(ITIMER_PROF, &timer, nullptr);
    alarm(limit.count() * kWallTimeFactor);
    body(parent);
  });
  ChildRecord record;
  while (std::optional<std::string> message = child.channel().receive())
    record.messages.push_back(std::move(*message));
  record.death = child.reap();
  record.printed = child.printed();
  return record;
}

} // namespace shapefuzz::iree
