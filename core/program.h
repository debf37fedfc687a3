#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace shapefuzz {

using Program = mlir::OwningOpRef<mlir::ModuleOp>;

/// A single-threaded context that knows every upstream dialect, and has loaded
/// those that programs are built from.
std::unique_ptr<mlir::MLIRContext> createContext();

/// Parses and verifies. `name` stands for the file in locations and messages.
llvm::Expected<Program> parseProgram(llvm::StringRef text,
                                     mlir::MLIRContext &context,
                                     llvm::StringRef name = "program");

/// The same for a text that may have ops of no known dialect. If it has, the
/// context allows those from then on.
llvm::Expected<Program> parseWithUnknownOps(llvm::StringRef text,
                                            mlir::MLIRContext &context,
                                            llvm::StringRef name = "program");

/// Fails with `invalid-ir` and the verifier's message.
llvm::Error verifyProgram(mlir::ModuleOp program);

/// IR that does not verify is printed in the generic form.
std::string printProgram(mlir::ModuleOp program);
std::string printGeneric(mlir::ModuleOp program);

/// The `// -----` parts of a text, each padded so that it keeps its line
/// numbers. Bytecode is one part.
std::vector<std::string> splitIntoParts(llvm::StringRef contents);

/// The functions that have a body, and after them those of nested modules.
llvm::SmallVector<mlir::func::FuncOp> functionsOf(mlir::ModuleOp program);

std::vector<std::string> namesOfFunctions(mlir::ModuleOp program);

/// The first of those with that name, or null.
mlir::func::FuncOp lookupFunction(mlir::ModuleOp program, llvm::StringRef name);

/// The same, with an error that lists the others.
llvm::Expected<mlir::func::FuncOp> findFunction(mlir::ModuleOp program,
                                                llvm::StringRef name);

/// Keeps a context's diagnostics off standard error while it lives.
class DiagnosticLog {
public:
  explicit DiagnosticLog(mlir::MLIRContext &context);
  /// The first error as "file:line:column: message", or nothing.
  const std::string &firstError() const { return error; }

private:
  std::string error;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace shapefuzz
