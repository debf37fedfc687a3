#include "process/vetting.h"

#include "core/program.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "process/watchdog.h"
#include "llvm/Support/Chrono.h"

#include "llvm/Support/MemoryBufferRef.h"
#include <sys/resource.h>

namespace shapefuzz {

using llvm::StringRef;

llvm::Error vetProgram(StringRef contents, StringRef name, ParseBudget budget) {
  if (llvm::Error error = checkProgramLimits(contents, name))
    return error;
  // Making a context takes longer than most trials. Only children use it.
  static mlir::MLIRContext &context = *createContext().release();
  ChildRecord trial = runLimited(budget.processorTime, [&](Channel parent) {
    // A sanitizer reserves far more memory than it uses.
    if (rlimit memory = {budget.bytes, budget.bytes};
        !LLVM_ADDRESS_SANITIZER_BUILD)
      setrlimit(RLIMIT_DATA, &memory);
    // Never freed: the child is about to exit.
    mlir::ModuleOp program =
        llvm::expectedToOptional(parseProgram(contents, context, name))
            .value_or(nullptr)
            .release();
    parent.send(program && mlir::isBytecode(llvm::MemoryBufferRef(contents, ""))
                    ? toString(checkProgramLimits(printProgram(program),
                                                  (name + ", as text").str()))
                    : "");
  });
  if (!trial.messages.empty())
    return trial.messages.front().empty()
               ? llvm::Error::success()
               : llvm::createStringError(trial.messages.front());
  if (trial.death.timedOut())
    return llvm::createStringError(
        llvm::formatv("{0}: past the limit of {1:s} to parse and verify it",
                      name, budget.processorTime)
            .str());
  return llvm::createStringError(
      llvm::formatv("{0}: MLIR's parser or verifier died of it, with a limit "
                    "of {1} MiB: {2}",
                    name, budget.bytes >> 20, trial.death.str())
          .str());
}

} // namespace shapefuzz
