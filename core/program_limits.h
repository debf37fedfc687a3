#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace shapefuzz {

/// Holds MLIR text to core/limits.h in one pass, since MLIR's parser, verifier
/// and printer recurse without a bound. Fails with `unsupported`, and names the
/// line and the limit. It passes bytecode, and text that is merely malformed.
llvm::Error checkProgramLimits(llvm::StringRef text, llvm::StringRef name);

/// For a user's file, text or bytecode: checkProgramLimits, and then a trial of
/// the parser in a child process, so this process must have only one thread.
/// Fails with a plain error past a limit, or if MLIR dies of the file, but not
/// if MLIR only refuses it.
llvm::Error vetProgram(llvm::StringRef contents, llvm::StringRef name);

} // namespace shapefuzz
