#pragma once

// Finds executables in the text of a module, in generic form and without
// aliases.

#include "targets/iree/syntax/syntax.h"

#include <map>

namespace shapefuzz::iree {

struct SplitModule {
  /// By their names. Each is public, and can be compiled by itself.
  std::map<std::string, std::string> executables;
  /// The module without them.
  std::string host;
};

SplitModule splitModule(llvm::StringRef module);

/// The names of an executable's entry points.
std::vector<std::string> exportsOf(llvm::StringRef executable);

/// The op that declares that entry point; empty if there is none.
llvm::StringRef exportNamed(llvm::StringRef executable, llvm::StringRef name);

/// Whether a user's text, in any form, has kernels and no program that calls
/// them on tensors.
bool holdsOnlyKernels(llvm::StringRef text);

/// An executable around each function of a module that has none, for the target
/// of the one in `sample`.
std::string wrapBareKernels(llvm::StringRef module, llvm::StringRef sample,
                            IreeVersion syntax);

} // namespace shapefuzz::iree
