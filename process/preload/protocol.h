#pragma once

// The server's standard input is a socket of packets, on which it sends one
// byte when it is ready. A request is the words of a command, each with a zero
// after it, and comes with Descriptors. The answer is the status that `waitpid`
// gave.

#include <initializer_list>
#include <sys/socket.h>

namespace shapefuzz::preload {

inline constexpr size_t kMostBytes = 1 << 15;

struct Descriptors {
  int input;
  int output;
  int errors;
  int reply;
};

/// What `sendmsg` and `recvmsg` take for a request.
struct Message {
  Message(char *text, size_t size) : bytes{text, size} {}
  Message(const Message &) = delete;

  iovec bytes;
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(Descriptors))] = {};
  msghdr header = {.msg_iov = &bytes,
                   .msg_iovlen = 1,
                   .msg_control = control,
                   .msg_controllen = sizeof control};
};

} // namespace shapefuzz::preload
