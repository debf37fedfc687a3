#pragma once

#include "core/tensor.h"
#include "tools/commands.h"

#include <filesystem>

namespace shapefuzz {

/// The file's contents, without a byte order mark.
llvm::Expected<std::string> readProgramText(llvm::StringRef path);

/// A user's file, and the function in it that a command is about.
struct LoadedProgram {
  Program module;
  mlir::func::FuncOp function;
};

llvm::Expected<LoadedProgram>
loadProgram(llvm::StringRef path, const std::optional<std::string> &name,
            mlir::MLIRContext &context);

/// The values of `--input`, which must fit the function's signature.
llvm::Expected<Inputs> parseInputs(llvm::ArrayRef<std::string> texts,
                                   mlir::func::FuncOp function);

/// Whether `path` is the command's FILE, the file behind its standard input if
/// that is "-", or one of its `--input`s.
bool isInputFile(llvm::StringRef path, const ProgramArguments &arguments);

/// "90", "90s", "1.5m" or "8h". It must be above zero.
std::optional<std::chrono::duration<double>>
parseDuration(llvm::StringRef text);

/// Fails on flags that contradict each other, and on unknown faults.
llvm::Expected<TargetOptions>
parseTargetOptions(const TargetArguments &arguments);

/// The target of a stored finding, but for the flags that the user gave.
llvm::Expected<TargetOptions> overrideTarget(const TargetOptions &stored,
                                             const TargetArguments &arguments);

/// Fails if `--out` names anything but an empty folder or a new one.
llvm::Error checkFolderIsFree(const std::string &folder);

/// The file itself, or the `.mlir` and `.mlirbc` files below a folder.
llvm::Expected<std::set<std::filesystem::path>>
listProgramFiles(const std::filesystem::path &root);

} // namespace shapefuzz
