#include "tools/commands.h"

namespace shapefuzz {

CommandResult bisectCommand(const Arguments &) {
  return llvm::createStringError("bisect is not built yet");
}

} // namespace shapefuzz
