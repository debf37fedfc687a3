#pragma once

// What a Widening changes in the interpreter.

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// f64 for any float.
ElementType widen(ElementType type);

/// Whether the op means something else once its floats are wider.
bool dependsOnFloatWidth(const Instruction &instruction);

/// The result of an elementwise op, with its noise. Its error bound starts
/// afresh, so that only a tie leaves a later op not judged.
Scalar addNoiseToResult(const Execution &at, const Scalar &value,
                        const Slot &result);

/// An element of a constant, with its noise.
Scalar addNoiseToConstant(const Execution &at, const Scalar &value,
                          ElementType declared);

} // namespace shapefuzz::interpreter
