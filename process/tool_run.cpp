#include "process/tool_run.h"

#include "core/memory_file.h"
#include "core/verdict.h"
#include "process/crash.h"
#include "process/served_tool.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <cstring>

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// The line in which a compiler says that it is dying, or nothing. A diagnostic
/// quotes the user's program, so these are matched from the start of a line.
std::string lastWords(StringRef errors) {
  static const llvm::Regex kForms[] = {
      llvm::Regex("^(LLVM ERROR: |UNREACHABLE executed|terminate called|"
                  "[^\"]+: Assertion .* failed)"),
      llvm::Regex("^[^\"]+: runtime error: "),
      llvm::Regex("^SUMMARY: [A-Za-z]+Sanitizer: "),
      llvm::Regex("^(==[0-9]+== ?)?(ERROR|WARNING): [A-Za-z]+Sanitizer: ")};
  for (const llvm::Regex &form : kForms)
    for (StringRef line : llvm::split(errors, '\n'))
      if (form.match(line))
        return line.str();
  return "";
}

bool hasStackDump(StringRef errors) {
  return llvm::any_of(llvm::split(errors, '\n'), [](StringRef line) {
    return line.starts_with("Stack dump") ||
           line.starts_with("PLEASE submit a bug report");
  });
}

/// A shell ends with 128 plus the signal of its child, and Python's launchers
/// with its negative.
std::string causeOf(int status) {
  for (int signal :
       {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGTRAP})
    if (status == 128 + signal || status == 256 - signal)
      return strsignal(signal);
  return status == 0 ? "The compiler failed, although its status is 0"
                     : "exit status " + std::to_string(status);
}

llvm::Error hangAfter(std::chrono::seconds limit) {
  return makeError(Verdict::Hang,
                   "no end after " + llvm::Twine(limit.count()) + " s");
}

llvm::Error crashOf(StringRef cause, StringRef errors) {
  std::string words = lastWords(errors);
  std::vector<std::string> frames = framesOfLlvmDump(errors);
  return llvm::make_error<VerdictError>(
      Verdict::Crash, cause.str() + (words.empty() ? "" : ": " + words),
      frames.empty() ? framesOfSanitizerReport(errors) : frames);
}

} // namespace

llvm::Expected<ToolRun> runTool(llvm::ArrayRef<StringRef> command,
                                StringRef input, std::chrono::seconds limit) {
  // Symbolizing a stack trace takes long enough to pass for a hang.
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", /*replace=*/0);
  MemoryFile in(input);
  // A server that dies may leave some output behind, so these are its own.
  if (MemoryFile out, err; std::optional<ServedTool::End> end =
                               ServedTool::run(command, in, out, err, limit)) {
    if (end->isTimedOut)
      return hangAfter(limit);
    if (WIFSIGNALED(end->status))
      return crashOf(strsignal(WTERMSIG(end->status)), err.read());
    return ToolRun{WEXITSTATUS(end->status), out.read(), err.read()};
  }
  MemoryFile out;
  MemoryFile err;
  std::string cause;
  bool notStarted = false;
  auto start = std::chrono::steady_clock::now();
  int status = llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt,
                                         {in.path(), out.path(), err.path()},
                                         limit.count(), /*MemoryLimit=*/0,
                                         &cause, &notStarted);
  if (notStarted || status == -1)
    return llvm::createStringError("cannot run '" + command.front() +
                                   "': " + cause);
  if (status >= 0)
    return ToolRun{status, out.read(), err.read()};
  if (std::chrono::steady_clock::now() - start >= limit)
    return hangAfter(limit);
  return crashOf(StringRef(cause).split(" (core").first, err.read());
}

llvm::Expected<ToolRun> runCompiler(llvm::ArrayRef<StringRef> command,
                                    StringRef input,
                                    std::chrono::seconds limit) {
  llvm::Expected<ToolRun> run = runTool(command, input, limit);
  if (run && (run->status > 1 || hasStackDump(run->errors) ||
              !lastWords(run->errors).empty()))
    return crashOf(causeOf(run->status), run->errors);
  return run;
}

} // namespace shapefuzz
