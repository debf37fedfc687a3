#include "core/files.h"

#include "core/limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>
#include <random>
#include <unistd.h>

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

std::error_code lastError() { return {errno, std::generic_category()}; }

llvm::Error errorAbout(llvm::StringRef path, std::error_code error) {
  return error ? llvm::createFileError(path, error) : llvm::Error::success();
}

/// Some file systems have no way to sync.
std::error_code syncFile(int fd) {
  return fsync(fd) == 0 || errno == EINVAL ? std::error_code() : lastError();
}

/// Closes `fd`.
std::error_code writeAll(int fd, llvm::StringRef contents,
                         Durability durability) {
  llvm::raw_fd_ostream file(fd, /*shouldClose=*/true);
  (file << contents).flush();
  std::error_code unsynced =
      durability == Durability::Synced ? syncFile(fd) : std::error_code();
  file.close();
  std::error_code error = takeError(file);
  return error ? error : unsynced;
}

/// Unlike a real path, the last link may lead to nothing yet.
std::filesystem::path followLinks(std::filesystem::path path) {
  for (std::error_code isNoLink;;) {
    std::filesystem::path target = read_symlink(path, isNoLink);
    if (isNoLink)
      return path;
    path = path.parent_path() / target;
  }
}

bool isStandardOutput(const fs::file_status &file) {
  fs::file_status output;
  return !fs::status(STDOUT_FILENO, output) && fs::equivalent(file, output);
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

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents,
                        Durability durability) {
  // LLVM's temporary files put a random digit for every '%' of the path, those
  // of its folders too.
  std::string draft =
      path.str() + ".temp-stream-" + llvm::utohexstr(std::random_device()());
  int fd = -1;
  if (std::error_code error = fs::openFileForWrite(draft, fd, fs::CD_CreateNew))
    return llvm::createFileError(path, error);
  // Only root may give a file away, and not every file system has modes.
  if (fs::file_status old; !fs::status(path, old)) {
    std::ignore = fs::changeFileOwnership(fd, old.getUser(), old.getGroup());
    std::ignore = fs::setPermissions(fd, old.permissions());
  }
  std::error_code error = writeAll(fd, contents, durability);
  if (!error)
    error = fs::rename(draft, path);
  if (error)
    std::ignore = fs::remove(draft);
  return errorAbout(path, error);
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents,
                      Durability durability) {
  fs::file_status file;
  std::error_code absent = fs::status(path, file);
  if (path == "-" || (!absent && isStandardOutput(file))) {
    llvm::outs() << contents;
    return flushStandardOutput();
  }
  if (absent && absent != std::errc::no_such_file_or_directory)
    return llvm::createFileError(path, absent);
  if (!absent && !fs::is_regular_file(file)) {
    int fd = -1;
    std::error_code error = fs::openFileForWrite(path, fd, fs::CD_OpenExisting);
    return errorAbout(path, error ? error
                                  : writeAll(fd, contents, Durability::Cached));
  }
  if (!absent && !fs::can_write(path))
    return llvm::createFileError(path, lastError());
  return replaceFile(followLinks(path.str()).native(), contents, durability);
}

llvm::Error syncFolder(llvm::StringRef path) {
  int fd = -1;
  if (std::error_code error = fs::openFileForRead(path, fd))
    return llvm::createFileError(path, error);
  std::error_code error = syncFile(fd);
  close(fd);
  return errorAbout(path, error);
}

llvm::Error flushStandardOutput() {
  llvm::outs().flush();
  return errorAbout("standard output", takeError(llvm::outs()));
}

llvm::Error makeFolder(llvm::StringRef path) {
  std::error_code error;
  std::filesystem::create_directories(path.str(), error);
  return errorAbout(path, error);
}

} // namespace shapefuzz
