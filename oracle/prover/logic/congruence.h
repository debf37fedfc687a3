#pragma once

#include "oracle/prover/logic/term.h"

namespace shapefuzz::logic {

/// A condition with no Apply in it that holds wherever `a` and `b` differ.
/// Terms of one structure can differ only where their functions are applied at
/// different indices, so this turns a question about data into one about
/// indices.
Term mayDiffer(Term a, Term b);

} // namespace shapefuzz::logic
