#pragma once

// Elements of a run whose inputs are unknowns. Indices and branches stay
// numbers, so the run shows from which input elements each output is computed.
//
// A term is kept only as a 64-bit hash. That of a sum, a product or another
// reduction is the sum of its operands' hashes, and so the same in any order
// and grouping.

#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

Scalar unknownInput(uint64_t argument, uint64_t position);

/// Of a symbolic element; zero for Scalar::unknownTerm.
uint64_t hashOfTerm(const Scalar &term);

// For each of these, the least known operand is symbolic.

Scalar combineTerms(CombiningKind kind, const Scalar &a, const Scalar &b,
                    ElementType type);
Scalar promoteTerm(const Scalar &x, ElementType to);
Scalar negateTerm(const Scalar &x);
/// What an elementwise op gives as its result `number`.
Scalar applyToTerms(const Elements &x, unsigned number);

} // namespace shapefuzz::interpreter
