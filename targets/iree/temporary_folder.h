#pragma once

#include "core/verdict.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

namespace shapefuzz::iree {

/// Calls `use` with a new folder in `TMPDIR`, and then removes that.
inline llvm::Error
withTemporaryFolder(llvm::function_ref<llvm::Error(llvm::StringRef)> use) {
  llvm::SmallString<128> folder;
  if (std::error_code code =
          llvm::sys::fs::createUniqueDirectory("shapefuzz", folder))
    return makeError(Verdict::ToolError,
                     "cannot make a temporary folder: " + code.message());
  llvm::scope_exit cleanUp(
      [&] { std::ignore = llvm::sys::fs::remove_directories(folder); });
  return use(folder);
}

} // namespace shapefuzz::iree
