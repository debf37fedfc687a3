#include "reduce/assistant.h"

#include <poll.h>
#include <unistd.h>

namespace shapefuzz {

void Assistant::send(llvm::StringRef request) {
  if (!child)
    child =
        std::make_unique<WatchedChild>(kDefaultPassLimit, [&](Channel parent) {
          // In a group of its own, a Ctrl-C does not pass for a crash.
          setpgid(0, 0);
          while (std::optional<std::string> next = parent.receive())
            parent.send(job(*next));
        });
  child->channel().send(request);
}

std::optional<std::string> Assistant::receive(llvm::function_ref<bool()> stop) {
  constexpr int kPollMilliseconds = 100;
  std::optional<std::string> answer;
  pollfd channel = {.fd = child->channel().descriptor(), .events = POLLIN};
  while (!stop())
    if (poll(&channel, 1, kPollMilliseconds) > 0 || channel.fd < 0) {
      answer = child->channel().receive();
      break;
    }
  if (!answer)
    end();
  return answer;
}

} // namespace shapefuzz
