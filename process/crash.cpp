#include "process/crash.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <execinfo.h>

#if LLVM_ADDRESS_SANITIZER_BUILD
/// A leak is no finding, and its report would change the exit status.
extern "C" const char *__asan_default_options() { return "detect_leaks=0"; }
#endif

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr size_t kKeptFrames = 6;
#ifdef SHAPEFUZZ_STATIC_MLIR
constexpr bool kProgramHoldsMlir = true;
#else
constexpr bool kProgramHoldsMlir = false;
#endif
int stackFile = -1;

void writeStack(int signal) {
  std::array<void *, 28> addresses = {};
  backtrace_symbols_fd(addresses.data(),
                       backtrace(addresses.data(), addresses.size()),
                       stackFile);
  raise(signal);
}

bool isSystemLibrary(StringRef library) {
  return library.starts_with("libc.so") || library.starts_with("libstdc++") ||
         library.starts_with("libgcc") || library.starts_with("linux-vdso");
}

/// "void a::b<c>::d(e) const" becomes "a::b::d".
std::string withoutArguments(StringRef function) {
  static const llvm::Regex kBracketed("<[^<>]*>|\\([^()]*\\)| const$");
  std::string name = function.str();
  while (kBracketed.match(name))
    name = kBracketed.sub("", name);
  return name.substr(name.rfind(' ') + 1);
}

/// The function at that offset, if the library was not stripped.
std::optional<std::string> findInSymbolTable(StringRef path, uint64_t offset) {
  auto file = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile(path));
  auto *elf =
      file ? llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(file->getBinary())
           : nullptr;
  if (!elf)
    return std::nullopt;
  for (const llvm::object::ELFSymbolRef &symbol : elf->symbols()) {
    auto entry =
        llvm::expectedToOptional(elf->getSymbol(symbol.getRawDataRefImpl()));
    // A call that never returns may be the last instruction of its function.
    if (entry && offset - (*entry)->st_value - 1 < (*entry)->st_size)
      if (auto name = llvm::expectedToOptional(symbol.getName()))
        return withoutArguments(llvm::join(
            llvm::split(llvm::demangle(*name), "(anonymous namespace)::"), ""));
  }
  return std::nullopt;
}

void addFrame(std::vector<std::string> &frames, StringRef library,
              StringRef function, const llvm::Twine &offset) {
  if (isSystemLibrary(library) || frames.size() == kKeptFrames)
    return;
  frames.push_back(function.empty() ? (library + "+0x" + offset).str()
                                    : withoutArguments(function));
}

} // namespace

void recordStackOnCrash(int fd) {
  stackFile = fd;
  // The first call loads the unwinder, which a handler could not do.
  void *address = nullptr;
  backtrace(&address, 1);
  // A stack overflow leaves no room on the usual stack.
  static std::array<char, 1 << 16> spare;
  stack_t stack = {.ss_sp = spare.data(), .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = writeStack;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    sigaction(signal, &action, nullptr);
}

std::vector<std::string> framesOfRecord(StringRef record) {
  static const llvm::Regex kFrame("^(.*)\\(([^()+]*)\\+0x([0-9a-f]+)\\) ?\\[");
  std::vector<std::string> frames;
  llvm::SmallVector<StringRef> groups;
  // The second line is the signal's own frame. It comes again if the compiler's
  // handler ran first and passed the signal on.
  StringRef signalFrame = record.split('\n').second.split('\n').first;
  if (record.count(signalFrame) > 1)
    record = record.rsplit(signalFrame).second;
  bool pastHandler = false;
  for (StringRef line : llvm::split(record, '\n')) {
    if (!kFrame.match(line, &groups))
      continue;
    StringRef library = llvm::sys::path::filename(groups[1]);
    pastHandler |= isSystemLibrary(library);
    size_t known = frames.size();
    if (library.contains(".so") || (kProgramHoldsMlir && pastHandler))
      addFrame(frames, library, llvm::demangle(groups[2]), groups[3]);
    if (uint64_t offset = 0; frames.size() > known && groups[2].empty() &&
                             !groups[3].getAsInteger(16, offset))
      if (auto function = findInSymbolTable(groups[1], offset))
        frames.back() += " in " + *function;
  }
  return frames;
}

std::vector<std::string> framesOfLlvmDump(StringRef errors) {
  static const llvm::Regex kFrame(
      "^[0-9]+ +([^ ]+) +0x[0-9a-f]*([0-9a-f]{3})( (.*) \\+ [0-9]+)?$");
  std::vector<std::string> frames;
  llvm::SmallVector<StringRef> groups;
  bool pastHandler = false;
  for (StringRef line : llvm::split(errors, '\n')) {
    if (!kFrame.match(line, &groups))
      continue;
    // The C library's signal frame lies between the handler and the fault.
    pastHandler |= isSystemLibrary(groups[1]);
    if (pastHandler)
      addFrame(frames, groups[1], groups[4], groups[2]);
  }
  return frames;
}

std::vector<std::string> framesOfSanitizerReport(StringRef errors) {
  static const llvm::Regex kFrame(
      "^ +#([0-9]+) 0x[0-9a-f]+ +(in (.*) [^ ]+|\\((.*)\\+0x([0-9a-f]+)\\))$");
  std::vector<std::string> frames;
  llvm::SmallVector<StringRef> groups;
  for (StringRef line : llvm::split(errors, '\n')) {
    if (!kFrame.match(line.split(" (BuildId").first, &groups))
      continue;
    if (groups[1] == "0" && !frames.empty())
      break;
    // The sanitizer's own functions, and those of the C library.
    if (!groups[3].starts_with("__"))
      addFrame(frames, llvm::sys::path::filename(groups[4]), groups[3],
               groups[5]);
  }
  return frames;
}

} // namespace shapefuzz
