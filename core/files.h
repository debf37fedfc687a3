#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// The bytes of a file, or of standard input for "-". Errors name the path.
llvm::Expected<std::string> readFile(llvm::StringRef path);

enum class Durability {
  /// A power cut leaves the old contents or the new.
  Synced,
  /// For a file that can be made again.
  Cached,
};

/// For a file of our own: puts a new one in its place in one step, so that no
/// reader sees half of it. It keeps the old one's owner and mode.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents,
                        Durability durability = Durability::Synced);

/// For a file that a user names: replaceFile at the end of any symbolic links,
/// or a plain write to a pipe, a device or, for "-", standard output.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents,
                      Durability durability = Durability::Synced);

/// Makes the names in a folder outlast a power cut.
llvm::Error syncFolder(llvm::StringRef path);

/// Fails if anything that was printed could not be written.
llvm::Error flushStandardOutput();

/// Makes the folder and its parents, where they are missing.
llvm::Error makeFolder(llvm::StringRef path);

} // namespace shapefuzz
