#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

/// Moves a run of the function's ops into a private function that it calls, if
/// it has one that can move.
void outlineCall(GeneratedProgram &program, Choices &choose);

} // namespace shapefuzz
