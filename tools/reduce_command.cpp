#include "tools/commands.h"

namespace shapefuzz {

CommandResult reduceCommand(const Arguments &) {
  return llvm::createStringError("reduce is not built yet");
}

} // namespace shapefuzz
