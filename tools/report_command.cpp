#include "tools/commands.h"

namespace shapefuzz {

CommandResult reportCommand(const Arguments &) {
  return llvm::createStringError("report is not built yet");
}

} // namespace shapefuzz
