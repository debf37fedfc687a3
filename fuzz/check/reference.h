#pragma once

#include "core/case.h"
#include "fuzz/check/workbench.h"
#include "oracle/evaluation.h"
#include "reports/judgement.h"

namespace shapefuzz {

/// What the interpreter says that a program gives on each of its runs.
class Reference {
public:
  /// Keeps the runs that are defined and have something to judge. With none, it
  /// fails with `undefined-input` or `unsupported`. `tested` must outlive it.
  ///
  /// `inexact` gets the runs of which every result rests on rounding, if there
  /// are any. They still show new undefined behaviour and a change of shape.
  static llvm::Expected<Reference>
  compute(mlir::func::FuncOp original, const Case &tested,
          std::optional<Reference> *inexact = nullptr);

  /// Drops the runs against which `objection` has something to say. When none
  /// is left, it fails with `undefined-input` and those words.
  llvm::Error dropRuns(
      llvm::function_ref<std::optional<std::string>(const Inputs &)> objection);

  /// Whether a later form of the program refines the original: `pass`, a
  /// finding that has no blame yet, or why there is no telling. If `source` is
  /// given, `program` was compiled from it and may be as inexact as it is.
  Judgement judge(mlir::ModuleOp program, KernelLauncher *launcher = nullptr,
                  mlir::ModuleOp source = nullptr) const;

  /// The same for whatever `run` gives on each of the inputs.
  Judgement judge(
      llvm::function_ref<llvm::Expected<Evaluation>(const Inputs &)> run) const;

  /// What interpreting all runs took.
  uint64_t steps() const;

private:
  struct Run {
    const Inputs *inputs;
    Evaluation expected;
  };

  std::string function;
  std::vector<Run> runs;
  bool needsElements = true;
};

/// Fills in `expected`, if `finding` is a miscompile that its inputs show.
void addExpectedOutputs(mlir::func::FuncOp original, Judgement &finding);

/// Why a maintainer may hold that `function` of `before` already had undefined
/// behaviour on the inputs of `finding`, which a pass then only made plain.
std::optional<std::string> findDoubtfulRun(mlir::ModuleOp before,
                                           llvm::StringRef function,
                                           const Judgement &finding);

/// A judgement that says no more than the error does.
Judgement judgementOf(const VerdictError &error);
Judgement judgementOf(llvm::Error error);

} // namespace shapefuzz
