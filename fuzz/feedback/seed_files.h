#pragma once

#include "generator/recipe.h"
#include "mlir/IR/MLIRContext.h"

namespace shapefuzz {

struct SeedFile {
  /// One for each function and each of the file's `RUN:` lines.
  std::vector<SeedProgram> programs;
  /// Why each part that was left out does not parse, with its place.
  std::vector<std::string> refusals;
};

/// Reads a user's file, which may be a lit test with several parts. `name`
/// stands for it in messages.
SeedFile splitSeedFile(llvm::StringRef text, llvm::StringRef name,
                       mlir::MLIRContext &context);

} // namespace shapefuzz
