#include "core/files.h"

#include "core/limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>
#include <random>

namespace shapefuzz {

namespace {

namespace fs = llvm::sys::fs;

/// A pipe or a device tells no size, and may never end.
llvm::Expected<std::string> readToEnd(fs::file_t file) {
  fs::file_status status;
  if (std::error_code error = fs::status(file, status))
    return llvm::errorCodeToError(error);
  std::string contents;
  std::array<char, 1 << 16> chunk;
  for (uint64_t size = status.getSize(); size <= kMaxFileBytes;) {
    contents.reserve(size);
    llvm::Expected<size_t> got = fs::readNativeFile(file, chunk);
    if (!got)
      return got.takeError();
    if (*got == 0)
      return contents;
    size = contents.size() + *got;
    if (size <= kMaxFileBytes)
      contents.append(chunk.data(), *got);
  }
  return llvm::createStringError("it is larger than the limit of " +
                                 llvm::Twine(kMaxFileBytes >> 20) + " MiB");
}

/// Left in the stream, a write error would end the process.
std::error_code takeError(llvm::raw_fd_ostream &stream) {
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

/// LLVM's temporary files put a random digit for every '%' of the path, those
/// of its folders too.
std::error_code replaceFile(llvm::StringRef path, llvm::StringRef contents) {
  std::string draft =
      path.str() + ".temp-stream-" + llvm::utohexstr(std::random_device()());
  std::error_code error;
  llvm::raw_fd_ostream file(draft, error, fs::CD_CreateNew);
  if (error)
    return error;
  file << contents;
  file.close();
  error = takeError(file);
  if (!error)
    error = fs::rename(draft, path);
  if (error)
    std::ignore = fs::remove(draft);
  return error;
}

} // namespace

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  llvm::Expected<fs::file_t> file =
      path == "-" ? fs::getStdinHandle() : fs::openNativeFileForRead(path);
  if (!file)
    return llvm::createFileError(path, file.takeError());
  llvm::Expected<std::string> contents = readToEnd(*file);
  if (path != "-")
    std::ignore = fs::closeFile(*file);
  if (!contents)
    return llvm::createFileError(path, contents.takeError());
  return contents;
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents) {
  if (path == "/dev/null")
    return llvm::Error::success();
  std::error_code error;
  if (path == "-") {
    (llvm::outs() << contents).flush();
    error = takeError(llvm::outs());
  } else {
    error = replaceFile(path, contents);
  }
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

llvm::Error makeFolder(llvm::StringRef path) {
  std::error_code error;
  std::filesystem::create_directories(path.str(), error);
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

} // namespace shapefuzz
