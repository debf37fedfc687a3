#pragma once

#include "oracle/prover/logic/model.h"

namespace shapefuzz::logic {

enum class Theory { Integers, BitVectors };

/// Asks Z3 in a context of its own, so that the answer depends on nothing but
/// the formula and `resourceLimit` (Z3's `rlimit`). A model has been checked by
/// evaluating the formula.
Answer askZ3(Term formula, Theory theory, unsigned resourceLimit);

} // namespace shapefuzz::logic
