#include "tools/commands.h"

namespace shapefuzz {

CommandResult slurmCommand(const Arguments & /*arguments*/) {
  return llvm::createStringError("slurm is not built yet");
}

} // namespace shapefuzz
