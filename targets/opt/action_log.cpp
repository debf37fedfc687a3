#include "targets/opt/action_log.h"

#include "process/child_process.h"
#include "targets/stepwise.h"
#include "llvm/Support/Errno.h"
#include <pty.h>
#include <unistd.h>

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// From "NAME (%0 = the.op ...".
std::string patternIn(StringRef entry) {
  size_t end = 0;
  for (int depth = 0; end < entry.size() &&
                      (depth > 0 || !entry.substr(end).starts_with(" ("));
       ++end)
    depth += (entry[end] == '<') - (entry[end] == '>');
  StringRef op = entry.substr(end + 2);
  if (op.starts_with("%"))
    op = op.split(" = ").second;
  return patternName(entry.take_front(end),
                     op.ltrim('"').take_while([](char c) {
                       return llvm::isAlnum(c) || c == '_' || c == '.';
                     }));
}

} // namespace

std::optional<std::vector<std::string>>
readActionLog(llvm::function_ref<void(const std::string &flag)> run) {
  // LLVM buffers any file but a terminal, and a crash would take the last
  // entries with it.
  int reader = -1;
  int writer = -1;
  if (openpty(&reader, &writer, nullptr, nullptr, nullptr) != 0)
    return std::nullopt;
  ChildProcess child([&](Channel) {
    run(std::string("--log-actions-to=") + ttyname(writer));
  });
  close(writer);
  std::string log;
  std::array<char, 4096> buffer;
  for (ssize_t size = 0;
       (size = llvm::sys::RetryAfterSignal(-1, ::read, reader, buffer.data(),
                                           buffer.size())) > 0;)
    log.append(buffer.data(), size);
  close(reader);
  if (log.empty())
    return std::nullopt;
  std::vector<std::string> patterns;
  for (StringRef entry :
       llvm::drop_begin(llvm::split(log, " Action `apply-pattern pattern: ")))
    patterns.push_back(patternIn(entry.split('\r').first));
  return patterns;
}

} // namespace shapefuzz
