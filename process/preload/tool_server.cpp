// Loaded into a compiler with LD_PRELOAD, it stops the program just before
// `main`, and forks a copy for each request. See process/served_tool.h. It uses
// only the C library, since the compiler may bring another C++ library.

#include "process/preload/protocol.h"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace shapefuzz::preload;
using Main = int (*)(int, char **, char **);

Main toolMain;
char text[kMostBytes];
char *words[kMostBytes + 1];

/// Gives the number of words, or zero once nobody can ask any more.
int receive(Descriptors &files) {
  Message message(text, sizeof text);
  ssize_t size = recvmsg(STDIN_FILENO, &message.header, MSG_CMSG_CLOEXEC);
  if (size <= 0 || !CMSG_FIRSTHDR(&message.header))
    return 0;
  memcpy(&files, CMSG_DATA(CMSG_FIRSTHDR(&message.header)), sizeof files);
  int count = 0;
  for (char *word = text; word < text + size; word += strlen(word) + 1)
    words[count++] = word;
  words[count] = nullptr;
  return count;
}

/// Whoever asked stops the run by closing its end.
void await(pid_t child, int reply) {
  pollfd ends[] = {
      {static_cast<int>(syscall(SYS_pidfd_open, child, 0)), POLLIN},
      {reply, POLLIN}};
  while (poll(ends, 2, -1) < 0) {
  }
  if (ends[1].revents)
    kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  send(reply, &status, sizeof status, MSG_NOSIGNAL);
  close(ends[0].fd);
}

int serve(int, char **, char **) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  unsetenv("LD_PRELOAD");
  unsetenv("LD_BIND_NOW");
  long self = syscall(SYS_pidfd_open, getpid(), 0);
  if (self < 0 || close(static_cast<int>(self)) != 0 ||
      write(STDIN_FILENO, "", 1) != 1)
    _exit(1);
  Descriptors files;
  while (int count = receive(files)) {
    pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      dup2(files.input, STDIN_FILENO);
      dup2(files.output, STDOUT_FILENO);
      dup2(files.errors, STDERR_FILENO);
      return toolMain(count, words, environ);
    }
    if (child > 0)
      await(child, files.reply);
    for (int file : {files.input, files.output, files.errors, files.reply})
      close(file);
  }
  _exit(0);
}

} // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" int __libc_start_main(Main main, int count, char **arguments,
                                 void *init, void *fini, void *loaderFini,
                                 void *stackEnd) {
  toolMain = main;
  return reinterpret_cast<decltype(&__libc_start_main)>(
      dlsym(RTLD_NEXT, "__libc_start_main"))(serve, count, arguments, init,
                                             fini, loaderFini, stackEnd);
}
