#include "core/memory_file.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <sys/mman.h>
#include <unistd.h>

namespace shapefuzz {

MemoryFile::MemoryFile(llvm::StringRef contents)
    : fd(memfd_create("shapefuzz", MFD_CLOEXEC)) {
  llvm::raw_fd_ostream(fd, /*shouldClose=*/false) << contents;
}

MemoryFile::~MemoryFile() { close(fd); }

std::string MemoryFile::path() const {
  return "/proc/self/fd/" + std::to_string(fd);
}

std::string MemoryFile::read() const {
  auto buffer = llvm::MemoryBuffer::getFileAsStream(path());
  return buffer ? (*buffer)->getBuffer().str() : "";
}

} // namespace shapefuzz
