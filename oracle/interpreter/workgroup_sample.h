#pragma once

// See EvaluationOptions::samplesWorkgroups.

#include "oracle/interpreter/execution.h"

namespace shapefuzz::interpreter {

/// An argument that repeats `pattern`.
Datum makeRepeatingArgument(const Execution &at, const Slot &argument,
                            const Tensor &pattern);

/// Whether this loop over workgroups may leave some out: it runs once, and no
/// later op could read what they store.
bool maySample(const Execution &at);

/// Visits all indices, or if `samples` the last and some others: two at least,
/// and more while they are cheap.
void forEachWorkgroup(const Execution &at, Indices counts, bool samples,
                      llvm::function_ref<void(const Shape &)> visit);

/// The positions in a result or an argument that the run has computed.
std::vector<int64_t> computedPositions(const Shaped &output);

} // namespace shapefuzz::interpreter
