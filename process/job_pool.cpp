#include "process/job_pool.h"

#include "process/child_process.h"

#include <map>
#include <poll.h>

namespace shapefuzz {

llvm::Error runInChildren(
    size_t count, unsigned atOnce, llvm::function_ref<std::string(size_t)> job,
    llvm::function_ref<llvm::Error(size_t, llvm::Expected<std::string>)> take) {
  struct Ending {
    std::optional<std::string> answer;
    std::string death;
  };
  std::map<size_t, ChildProcess> running;
  std::map<size_t, Ending> ended;
  for (size_t started = 0, taken = 0; taken < count;) {
    for (; started < count && running.size() < atOnce; ++started)
      running.try_emplace(started,
                          [&](Channel parent) { parent.send(job(started)); });
    if (auto next = ended.extract(taken)) {
      auto &[answer, death] = next.mapped();
      if (llvm::Error error = answer
                                  ? take(taken, std::move(*answer))
                                  : take(taken, llvm::createStringError(death)))
        return error;
      ++taken;
      continue;
    }
    std::vector<pollfd> waits;
    waits.reserve(running.size());
    for (const auto &[number, child] : running)
      waits.push_back({child.channel().descriptor(), POLLIN});
    poll(waits.data(), waits.size(), /*timeout=*/-1);
    auto child = running.begin();
    for (const pollfd &wait : waits) {
      if (wait.revents) {
        std::optional<std::string> answer = child->second.channel().receive();
        ended[child->first] = {answer,
                               answer ? "" : child->second.reap().str()};
      }
      child = wait.revents ? running.erase(child) : std::next(child);
    }
  }
  return llvm::Error::success();
}

} // namespace shapefuzz
