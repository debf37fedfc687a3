#pragma once

#include "generator/recipe.h"
#include "mlir/IR/MLIRContext.h"
#include "replay/lit/run_lines.h"

namespace shapefuzz {

struct SeedFile {
  /// One for each of the file's `RUN:` lines and each function.
  std::vector<SeedProgram> programs;
  /// Why each part that was left out does not parse, with its place.
  std::vector<std::string> refusals;
  /// Why other passes stand in for those of a `RUN:` line, with its place.
  std::vector<std::string> replacements;
};

/// What reading seeds asks of the compiler under test.
struct SeedCompiler {
  /// See Target::listOptions.
  std::set<std::string> options;
  /// Fails unless the campaign can run just these passes.
  std::function<llvm::Error(const RunLine &)> canRun;
  /// Target::toGenericForm. It is null for the linked MLIR.
  std::function<llvm::Expected<std::string>(llvm::StringRef)> toGenericForm;
  /// Whether a program that only it reads can be given a drawn schedule.
  bool hasPipelines = false;
};

/// Reads a user's file, which may be a lit test with several parts.
SeedFile splitSeedFile(llvm::StringRef text, llvm::StringRef path,
                       const SeedCompiler &compiler,
                       mlir::MLIRContext &context);

} // namespace shapefuzz
