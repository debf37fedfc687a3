#pragma once

#include "generator/program_builder.h"

namespace shapefuzz {

/// The runs of a generated program.
std::vector<Inputs> drawRuns(const GeneratedProgram &program, Choices &choose);

} // namespace shapefuzz
