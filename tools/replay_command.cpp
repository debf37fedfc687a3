#include "tools/commands.h"

namespace shapefuzz {

CommandResult replayCommand(const Arguments &) {
  return llvm::createStringError("replay is not built yet");
}

} // namespace shapefuzz
