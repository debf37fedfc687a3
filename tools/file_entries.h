#pragma once

// What `check` and `prove` judge in a user's file.

#include "core/program.h"

namespace shapefuzz {

/// The `// -----` parts that hold anything. It is the whole text if the linked
/// MLIR parses that, and either `prefersWhole` or the parts do not stand alone.
/// Fails past a limit.
llvm::Expected<std::vector<std::string>>
partsToJudge(llvm::StringRef text, llvm::StringRef path, bool prefersWhole,
             mlir::MLIRContext &context);

/// The public functions, and the private ones that nothing calls.
llvm::SmallVector<mlir::func::FuncOp> entriesOf(mlir::ModuleOp program);

} // namespace shapefuzz
