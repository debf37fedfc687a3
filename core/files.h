#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// The bytes of a file, or of standard input for "-". Errors name the path.
llvm::Expected<std::string> readFile(llvm::StringRef path);

/// Replaces the file in one step, so that no reader sees half of it.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef contents);

/// Makes the folder and its parents, where they are missing.
llvm::Error makeFolder(llvm::StringRef path);

} // namespace shapefuzz
