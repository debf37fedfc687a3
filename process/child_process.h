#pragma once

#include "core/memory_file.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <csignal>
#include <optional>
#include <sys/types.h>
#include <vector>

namespace shapefuzz {

/// One end of a connection that carries whole messages.
class Channel {
public:
  explicit Channel(int fd = -1) : fd(fd) {}
  /// False when the other end is gone.
  bool send(llvm::StringRef message) const;
  /// Waits. Gives nothing when the other end is gone.
  std::optional<std::string> receive() const;
  int descriptor() const { return fd; }

private:
  int fd;
};

/// How a child came to its end.
struct Death {
  /// Zero if it exited.
  int signal = 0;
  int exitCode = 0;
  /// The last line that it printed.
  std::string lastWords;
  /// After a fault or an abort: the innermost functions, innermost first. One
  /// that has no symbol is "library+0xoffset".
  std::vector<std::string> frames;

  bool succeeded() const { return !signal && !exitCode; }
  bool timedOut() const { return signal == SIGPROF || signal == SIGALRM; }
  /// Something outside ended it, which says nothing about the child.
  bool wasKilled() const {
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT;
  }

  /// "Segmentation fault", or "exit status 1: LLVM ERROR: ...".
  std::string str() const;
};

/// A forked copy of this process, which must have only one thread. The child
/// dies with this object, and with this process. What it prints is kept off
/// the terminal.
class ChildProcess {
public:
  /// The child runs `body` and exits. A failed fork shows as an early death.
  explicit ChildProcess(llvm::function_ref<void(Channel)> body);
  ~ChildProcess();

  Channel channel() const { return parentEnd; }
  /// Sends a request and waits for the answer.
  std::optional<std::string> call(llvm::StringRef request) const;
  /// Call it once the channel has said that the child is gone.
  Death reap();
  /// All that the child has written to its standard output and error.
  std::string printed() const { return output.read(); }

private:
  MemoryFile output;
  MemoryFile stack;
  Channel parentEnd;
  pid_t pid = -1;
  int startError = 0;
};

} // namespace shapefuzz
