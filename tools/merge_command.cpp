#include "tools/commands.h"

namespace shapefuzz {

CommandResult mergeCommand(const Arguments & /*arguments*/) {
  return llvm::createStringError("merge is not built yet");
}

} // namespace shapefuzz
