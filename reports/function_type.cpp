#include "reports/function_type.h"

#include "core/program.h"
#include "core/program_limits.h"

namespace shapefuzz {

llvm::Expected<mlir::FunctionType> functionTypeIn(llvm::StringRef program,
                                                  llvm::StringRef function) {
  if (llvm::Error error = checkProgramLimits(program, "program"))
    return error;
  // Making a context takes ten times as long as parsing a finding.
  static std::unique_ptr<mlir::MLIRContext> context = createContext();
  llvm::Expected<Program> module = parseProgram(program, *context);
  if (!module)
    return module.takeError();
  llvm::Expected<mlir::func::FuncOp> found = findFunction(**module, function);
  if (!found)
    return found.takeError();
  return found->getFunctionType();
}

} // namespace shapefuzz
