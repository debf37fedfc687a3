#include "tools/commands.h"

namespace shapefuzz {

CommandResult keepCommand(const Arguments &) {
  return llvm::createStringError("keep is not built yet");
}

} // namespace shapefuzz
