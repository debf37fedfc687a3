#include "oracle/interpreter/symbolic_run.h"

namespace shapefuzz {

static bool refines(const Output &after, const Output &before) {
  if (after.tensor.shape != before.tensor.shape ||
      after.tensor.type != before.tensor.type)
    return false;
  return llvm::all_of(llvm::seq(before.states.size()), [&](size_t position) {
    ElementState state = before.states[position];
    uint64_t term = before.tensor.elements[position];
    return state >= ElementState::Uninitialised ||
           (state == after.states[position] &&
            term == after.tensor.elements[position] &&
            (state == ElementState::Defined ||
             (state == ElementState::Symbolic && term != 0)));
  });
}

std::optional<SymbolicRun> SymbolicRun::of(mlir::func::FuncOp function,
                                           const Inputs &inputs,
                                           uint64_t stepLimit) {
  SymbolicRun run;
  if (llvm::errorToBool(evaluate(function, inputs,
                                 {.stepLimit = stepLimit,
                                  .maySpeculate = true,
                                  .isSymbolic = true})
                            .moveInto(run.evaluation)))
    return std::nullopt;
  return run;
}

bool SymbolicRun::isRefinedBy(const SymbolicRun &after) const {
  return llvm::all_of(evaluation.outputs(), [&](const auto &output) {
    const Output *later = after.evaluation.find(output.first);
    return later && refines(*later, *output.second);
  });
}

} // namespace shapefuzz
