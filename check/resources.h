#pragma once

#include "core/judgement.h"

// What a worker needs of the machine. Without it, a compiler's failure says
// nothing about the compiler.
#pragma once

#include "core/judgement.h"
#include "core/target_options.h"

namespace shapefuzz {

/// Holds this process to the memory of one worker.
void limitMemory();

/// A `tool-error` if a lack of disk or memory may have caused `finding`.
llvm::Error checkResources(bool isAnotherProgram, const Judgement &finding);

} // namespace shapefuzz
