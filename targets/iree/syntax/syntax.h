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
/// that the release lacks or spells differently are changed. Fails with
/// `unsupported` on one that has no form there.
llvm::Expected<std::string> writeForIree(mlir::ModuleOp program,
                                         IreeVersion version);

/// Reads a module in MLIR's generic form that some release has verified, from
/// its input to its outlined dispatches. Each function becomes a `func.func`
/// that `evaluate` runs, with tensors for buffer views and memrefs for dispatch
/// tensors. IREE's own ops stay, unregistered, so the result need not verify;
/// this function reads it again once printed. What cannot be read is
/// `unsupported`, by name, here or in `evaluate`.
llvm::Expected<Program> readIreeDump(llvm::StringRef genericText,
                                     mlir::MLIRContext &context);

// The two halves of readIreeDump, for a reader that takes a part in between.
// The context must allow unregistered dialects meanwhile.

llvm::Expected<Program> parseIreeDump(llvm::StringRef genericText,
                                      mlir::MLIRContext &context);
llvm::Error adaptIreeDump(mlir::ModuleOp program);

/// While it lives, the context allows unregistered dialects.
class AnyDialect {
public:
  explicit AnyDialect(mlir::MLIRContext &context)
      : context(context), wasAllowed(context.allowsUnregisteredDialects()) {
    context.allowUnregisteredDialects();
  }
  AnyDialect(const AnyDialect &) = delete;
  AnyDialect &operator=(const AnyDialect &) = delete;
  ~AnyDialect() { context.allowUnregisteredDialects(wasAllowed); }

private:
  mlir::MLIRContext &context;
  bool wasAllowed;
};

} // namespace shapefuzz
