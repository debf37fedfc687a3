#pragma once

#include "oracle/prover/logic/solver.h"
#include "oracle/prover/proof.h"
#include "oracle/prover/refinement.h"

namespace shapefuzz {

/// An argument of any size: a few elements that matter, and 1 elsewhere.
struct SparseArgument {
  ElementType type;
  Shape shape;
  std::map<Shape, uint64_t> elements;
};

/// Where the solver says that the functions may differ.
struct Candidate {
  std::vector<SparseArgument> arguments;
  /// GPU ids and sizes that come from outside the functions.
  std::map<std::string, logic::Int> namedValues;
  /// The position of the output in encodePair's list, if one is suspected.
  std::optional<size_t> output;
  Shape index;
};

/// Runs both functions in the interpreter, on the candidate's elements and on
/// inputs whose elements are distinct. The error is for functions that it
/// cannot run at this size.
llvm::Expected<std::optional<Counterexample>>
confirmByInterpreter(mlir::func::FuncOp before, mlir::func::FuncOp after,
                     const Candidate &candidate, uint64_t stepLimit);

/// Evaluates the one element in each function, after showing that the first is
/// defined on the candidate's arguments. There must be no opaque op.
std::optional<Counterexample>
confirmByElement(mlir::func::FuncOp before, mlir::func::FuncOp after,
                 const Pairing &pairing, const Candidate &candidate,
                 logic::Solver &solver, const logic::Effort &effort);

} // namespace shapefuzz
