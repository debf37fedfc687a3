#include "process/served_tool.h"

#include "process/preload/protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace shapefuzz {

using llvm::sys::RetryAfterSignal;

namespace {

bool isMachineCode(const std::string &path) {
  llvm::file_magic magic;
  return !llvm::identify_magic(path, magic) &&
         (magic == llvm::file_magic::elf_executable ||
          magic == llvm::file_magic::elf_shared_object);
}

bool isReadable(int socket, std::chrono::milliseconds limit) {
  pollfd end{socket, POLLIN};
  return RetryAfterSignal(
             -1, &poll, &end, 1,
             static_cast<int>(std::min<int64_t>(limit.count(), INT_MAX))) > 0;
}

[[noreturn]] void becomeServer(const std::string &tool, int socket) {
  std::filesystem::path program =
      llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  // LD_PRELOAD has no way to spell a space.
  int library =
      open((program.parent_path() / "../lib/shapefuzz/tool_server.so").c_str(),
           O_RDONLY);
  int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(socket, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  dup2(nothing, STDERR_FILENO);
  setenv("LD_PRELOAD", ("/proc/self/fd/" + std::to_string(library)).c_str(),
         /*replace=*/1);
  setenv("LD_BIND_NOW", "1", /*replace=*/1);
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/0);
  // A tool that the library does not stop must end by itself.
  execl(tool.c_str(), tool.c_str(), "--version", nullptr);
  _exit(1);
}

} // namespace

ServedTool::ServedTool(llvm::StringRef tool) {
  llvm::ErrorOr<std::string> found =
      tool.empty() ? std::string() : llvm::sys::findProgramByName(tool);
  int ends[2];
  if (!found || !isMachineCode(*found) || getenv("LD_PRELOAD") ||
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return;
  pid = fork();
  if (pid == 0)
    becomeServer(*found, ends[1]);
  close(ends[1]);
  socket = ends[0];
  if (char ready = 0; isReadable(socket, std::chrono::minutes(1)) &&
                      read(socket, &ready, 1) == 1) {
    path = *found;
    current = this;
  }
}

ServedTool::~ServedTool() {
  current = outer;
  close(socket);
  if (pid > 0) {
    kill(pid, SIGKILL);
    RetryAfterSignal(-1, &waitpid, pid, nullptr, 0);
  }
}

std::optional<ServedTool::End>
ServedTool::run(llvm::ArrayRef<llvm::StringRef> command,
                const MemoryFile &input, const MemoryFile &output,
                const MemoryFile &errors, std::chrono::seconds limit) {
  if (!serves(command.front()))
    return std::nullopt;
  std::string words = llvm::join(command, llvm::StringRef("", 1)) + '\0';
  int ends[2];
  if (words.size() > preload::kMostBytes ||
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return std::nullopt;
  preload::Descriptors files{input.descriptor(), output.descriptor(),
                             errors.descriptor(), ends[1]};
  lseek(files.input, 0, SEEK_SET);
  preload::Message message(words.data(), words.size());
  cmsghdr *rights = CMSG_FIRSTHDR(&message.header);
  *rights = {CMSG_LEN(sizeof files), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), &files, sizeof files);
  bool isSent = RetryAfterSignal(-1, &sendmsg, current->socket, &message.header,
                                 MSG_NOSIGNAL) > 0;
  close(ends[1]);
  End end{.isTimedOut = isSent && !isReadable(ends[0], limit)};
  bool hasEnded = end.isTimedOut ||
                  (isSent && read(ends[0], &end.status, sizeof end.status) > 0);
  close(ends[0]);
  return hasEnded ? std::optional(end) : std::nullopt;
}

} // namespace shapefuzz
