#include "core/files.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>

namespace shapefuzz {

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  return (*buffer)->getBuffer().str();
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &os) -> llvm::Error {
    // For any other path, writeToOutput promises a raw_fd_ostream.
    if (path == "/dev/null")
      return llvm::Error::success();
    // Left in the stream, a write error would end the process.
    auto *file = static_cast<llvm::raw_fd_ostream *>(&(os << contents));
    file->flush();
    std::error_code error = file->error();
    file->clear_error();
    return error ? llvm::createFileError(path, error) : llvm::Error::success();
  });
}

llvm::Error makeFolder(llvm::StringRef path) {
  std::error_code error;
  std::filesystem::create_directories(path.str(), error);
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

} // namespace shapefuzz
