#include "process/crash.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <execinfo.h>
#include <link.h>
#include <unistd.h>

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

/// Writes the offset and the path of `address`, if it lies in `file`.
int writeFrame(dl_phdr_info *file, size_t, void *address) {
  uintptr_t offset = reinterpret_cast<uintptr_t>(address) - file->dlpi_addr;
  if (llvm::none_of(llvm::ArrayRef(file->dlpi_phdr, file->dlpi_phnum),
                    [&](const ElfW(Phdr) & segment) {
                      return segment.p_type == PT_LOAD &&
                             offset - segment.p_vaddr < segment.p_memsz;
                    }))
    return 0;
  static std::array<char, PATH_MAX + 32> line;
  int size =
      snprintf(line.data(), line.size(), "%zx %s\n", offset, file->dlpi_name);
  std::ignore = write(stackFile, line.data(), size);
  return 1;
}

/// The C library takes longer to name a frame of MLIR than a case takes to run,
/// so the reader names the few that it keeps.
void writeStack(int signal) {
  std::array<void *, 28> addresses = {};
  for (void *address : llvm::ArrayRef(
           addresses.data(), backtrace(addresses.data(), addresses.size())))
    dl_iterate_phdr(writeFrame, address);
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

/// The demangled name of the function at that offset, by the file's symbol
/// table of that type.
std::optional<std::string> findSymbol(StringRef path, unsigned tableType,
                                      uint64_t offset) {
  using llvm::expectedToOptional;
  auto file =
      expectedToOptional(llvm::object::ObjectFile::createObjectFile(path));
  auto *object =
      file ? llvm::dyn_cast<llvm::object::ELF64LEObjectFile>(file->getBinary())
           : nullptr;
  if (!object)
    return std::nullopt;
  const auto &elf = object->getELFFile();
  for (const auto &table : llvm::cantFail(elf.sections())) {
    if (table.sh_type != tableType)
      continue;
    auto symbols = expectedToOptional(elf.symbols(&table));
    auto names = expectedToOptional(elf.getStringTableForSymtab(table));
    if (!symbols || !names)
      break;
    for (const auto &symbol : *symbols)
      if (offset - symbol.st_value < symbol.st_size &&
          symbol.getType() != STT_TLS)
        if (auto name = expectedToOptional(symbol.getName(*names)))
          return llvm::demangle(*name);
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
  std::vector<std::string> frames;
  // The second line is the signal's own frame. It comes again if the compiler's
  // handler ran first and passed the signal on.
  StringRef signalFrame = record.split('\n').second.split('\n').first;
  if (record.count(signalFrame) > 1)
    record = record.rsplit(signalFrame).second;
  bool pastHandler = false;
  for (StringRef line : llvm::split(record, '\n')) {
    auto [digits, path] = line.split(' ');
    StringRef library = path.empty() ? program_invocation_short_name
                                     : llvm::sys::path::filename(path);
    pastHandler |= isSystemLibrary(library);
    uint64_t offset = 0;
    if (digits.getAsInteger(16, offset) || isSystemLibrary(library) ||
        frames.size() == kKeptFrames ||
        (path.empty() && !(kProgramHoldsMlir && pastHandler)))
      continue;
    if (path.empty())
      path = "/proc/self/exe";
    std::string exported = findSymbol(path, SHT_DYNSYM, offset).value_or("");
    addFrame(frames, library, exported, digits);
    // A call that never returns may be the last instruction of its function.
    if (auto inner = exported.empty() ? findSymbol(path, SHT_SYMTAB, offset - 1)
                                      : std::nullopt)
      frames.back() +=
          " in " + withoutArguments(llvm::join(
                       llvm::split(*inner, "(anonymous namespace)::"), ""));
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
