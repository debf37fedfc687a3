#include "check/resources.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <sys/resource.h>

namespace shapefuzz {
namespace {

constexpr rlim_t kWorkerMemory = rlim_t{6} << 30;
/// Ordinary cases come near this, and not every failed allocation says so.
constexpr rlim_t kLeastMemory = rlim_t{1} << 30;

/// Other programs write temporary files, and fail in many ways without room for
/// them.
llvm::Error checkScratchSpace() {
  constexpr uint64_t kLeastFree = 16 << 20;
  llvm::SmallString<128> folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  llvm::ErrorOr<llvm::sys::fs::space_info> space =
      llvm::sys::fs::disk_space(folder);
  if (!space || space->available >= kLeastFree)
    return llvm::Error::success();
  return makeError(Verdict::ToolError, "the compiler failed, but the disk of " +
                                           folder + " is full");
}

/// Workers inherit the limits of this process.
llvm::Error checkMemory(llvm::StringRef message) {
  rlimit data = {};
  rlimit addresses = {};
  getrlimit(RLIMIT_DATA, &data);
  getrlimit(RLIMIT_AS, &addresses);
  rlim_t allowed = std::min(data.rlim_cur, addresses.rlim_cur);
  bool ranOut = message.contains("bad_alloc") ||
                message.contains("out of memory") ||
                message.contains_insensitive("allocation failed");
  if (allowed >= (ranOut ? kWorkerMemory : kLeastMemory))
    return llvm::Error::success();
  return makeError(Verdict::ToolError,
                   llvm::formatv("the compiler failed, but a limit holds it to "
                                 "{0} MiB of memory; see ulimit -d and -v",
                                 allowed >> 20));
}

} // namespace

void limitMemory() {
  // A GPU's runtime reserves far more than it uses.
  uint64_t kibibytes = 0;
  if (auto status = llvm::MemoryBuffer::getFileAsStream("/proc/self/status"))
    (*status)->getBuffer().split("VmData:").second.ltrim().consumeInteger(
        10, kibibytes);
  rlim_t allowed = kWorkerMemory + (kibibytes << 10);
  rlimit limit = {allowed, allowed};
  setrlimit(RLIMIT_DATA, &limit);
}

llvm::Error checkResources(bool isAnotherProgram, const Judgement &finding) {
  if (llvm::Error error =
          isAnotherProgram ? checkScratchSpace() : llvm::Error::success())
    return error;
  return finding.verdict == Verdict::Crash ||
                 finding.verdict == Verdict::CompileFailure
             ? checkMemory(finding.message)
             : llvm::Error::success();
}

} // namespace shapefuzz
