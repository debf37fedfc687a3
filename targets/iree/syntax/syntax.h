#pragma once

// Each IREE release holds its own MLIR, older or newer than the linked one.
// These functions carry programs across, as text.

#include "core/program.h"

#include <compare>
#include <string>

namespace shapefuzz {

struct IreeVersion {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;

  auto operator<=>(const IreeVersion &) const = default;
};

/// `program` as text that this release parses, with the same meaning. Only ops
/// that the release lacks or spells differently are changed.
llvm::Expected<std::string> writeForIree(mlir::ModuleOp program,
                                         IreeVersion version);

/// Reads a module in MLIR's generic form, as any release prints it from the
/// input to the end of dispatch creation. Each of its functions becomes a
/// `func.func` that `evaluate` runs, from tensors to tensors where IREE has
/// buffer views. Fails with `unsupported`, by name, where it cannot.
llvm::Expected<Program> readIreeDump(llvm::StringRef genericText,
                                     mlir::MLIRContext &context);

} // namespace shapefuzz
