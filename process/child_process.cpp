#include "process/child_process.h"

#include "process/crash.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace shapefuzz {

using llvm::sys::RetryAfterSignal;

namespace {

/// Calls `move`, which is `send` or `recv`, until all bytes have gone through.
template <typename Move, typename Byte>
bool moveAll(Move move, int fd, Byte *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t moved =
        RetryAfterSignal(-1, move, fd, bytes + done, size - done, MSG_NOSIGNAL);
    if (moved <= 0)
      return false;
    done += moved;
  }
  return true;
}

/// The last line, or the one with which a sanitizer sums up its report.
llvm::StringRef lastWordsIn(llvm::StringRef printed) {
  if (size_t summary = printed.rfind("\nSUMMARY: ");
      summary != llvm::StringRef::npos)
    return printed.substr(summary + 1).split('\n').first;
  return printed.rtrim().rsplit('\n').second;
}

} // namespace

bool Channel::send(llvm::StringRef message) const {
  uint64_t size = message.size();
  return moveAll(&::send, fd, reinterpret_cast<const char *>(&size),
                 sizeof size) &&
         moveAll(&::send, fd, message.begin(), size);
}

std::optional<std::string> Channel::receive() const {
  uint64_t size = 0;
  if (!moveAll(&::recv, fd, reinterpret_cast<char *>(&size), sizeof size))
    return std::nullopt;
  std::string message(size, '\0');
  if (!moveAll(&::recv, fd, message.data(), size))
    return std::nullopt;
  return message;
}

std::string Death::str() const {
  std::string cause =
      signal ? strsignal(signal) : "exit status " + std::to_string(exitCode);
  // Only a process that chose to end says why.
  bool spoke = (signal == 0 || signal == SIGABRT) && !lastWords.empty();
  return spoke ? cause + ": " + lastWords : cause;
}

ChildProcess::ChildProcess(llvm::function_ref<void(Channel)> body) {
  int ends[2] = {-1, -1};
  pid_t parent = getpid();
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0)
    pid = fork();
  if (pid != 0) {
    startError = pid < 0 ? errno : 0;
    close(ends[1]);
    parentEnd = Channel(ends[0]);
    return;
  }
  close(ends[0]);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  rlimit noCore = {0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  dup2(output.descriptor(), STDOUT_FILENO);
  dup2(output.descriptor(), STDERR_FILENO);
  recordStackOnCrash(stack.descriptor());
  // An exception must not carry the child into its parent's handlers.
  if (getppid() == parent)
    [&]() noexcept { body(Channel(ends[1])); }();
  _exit(0);
}

ChildProcess::~ChildProcess() {
  if (pid > 0) {
    // A child that leads a group takes the programs that it started along.
    kill(getpgid(pid) == pid ? -pid : pid, SIGKILL);
    RetryAfterSignal(-1, &waitpid, pid, nullptr, 0);
  }
  close(parentEnd.descriptor());
}

std::optional<std::string> ChildProcess::call(llvm::StringRef request) const {
  return parentEnd.send(request) ? parentEnd.receive() : std::nullopt;
}

Death ChildProcess::reap() {
  if (pid < 0)
    return {0, 1,
            std::string("cannot start a process: ") + strerror(startError)};
  int status = 0;
  RetryAfterSignal(-1, &waitpid, std::exchange(pid, -1), &status, 0);
  std::string lines = "\n" + printed();
  return {WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          lastWordsIn(lines).take_front(500).str(),
          framesOfRecord(stack.read())};
}

} // namespace shapefuzz
