#pragma once

#include "core/trace.h"

namespace shapefuzz {

/// Runs code whose program the interpreter does not know, and gives a race or a
/// memory fault. Nothing says which inputs the program is
/// defined on, so it must show both where all integers are zero, which keeps an
/// index in bounds, and where they all differ, which keeps it unique.
std::optional<Judgement> runBlind(const Executable &code,
                                  mlir::func::FuncOp function);

} // namespace shapefuzz
