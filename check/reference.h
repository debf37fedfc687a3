#pragma once

#include "check/workbench.h"
#include "core/case.h"
#include "core/judgement.h"
#include "oracle/interpreter/wide_reference.h"

namespace shapefuzz {

/// The message of the one `undefined-input` that is for a legal program.
inline constexpr const char *kNoDefinedElement =
    "the function gives no defined element";

/// What the interpreter says that a program gives on each of its runs.
class Reference {
public:
  /// Keeps the runs that are defined and have something to judge. With none, it
  /// fails with `undefined-input` or `unsupported`. `original` and `tested`
  /// must outlive it. An original that `isCompiled` has been through passes,
  /// and is not held to the preconditions that those break.
  static llvm::Expected<Reference> compute(mlir::func::FuncOp original,
                                           const Case &tested,
                                           bool isCompiled = false);

  /// The same, but a run of more steps is `unsupported`.
  static llvm::Expected<Reference> computeWithin(uint64_t stepLimit,
                                                 mlir::func::FuncOp original,
                                                 const Case &tested,
                                                 bool isCompiled = false);

  /// The same with one of its runs: that on `inputs`, or else the longest.
  Reference
  withOneRun(const std::optional<Inputs> &inputs = std::nullopt) const;
  std::vector<Reference> eachRun() const;
  const Inputs &firstInputs() const { return *runs.front().inputs; }
  /// See Evaluation::metSpecialFloat.
  bool meetsSpecialFloat() const;

  /// For a compiler whose runtime shows no global and no effect.
  void keepToResults();
  /// Whether more than its checks and globals would then be lost.
  bool needsMoreThanResults() const;

  /// Drops the runs against which `objection` has something to say. When none
  /// is left, it fails with `undefined-input` and those words.
  llvm::Error dropRuns(
      llvm::function_ref<std::optional<std::string>(const Inputs &)> objection);

  /// Whether a later form of the program refines the original: `pass`, a
  /// finding that has no blame yet, or why there is no telling. If `source` is
  /// given, `program` was compiled from it and may be as inexact as it is.
  ///
  /// It is a `pass` only if, for each output, most elements of some run count:
  /// see findUncounted.
  Judgement judge(mlir::ModuleOp program, KernelLauncher *launcher = nullptr,
                  mlir::ModuleOp source = nullptr) const;

  using Runner = llvm::function_ref<llvm::Expected<Evaluation>(const Inputs &)>;
  /// The same for whatever `run` gives on each of the inputs. `interpreted` is
  /// the function that it interprets, if it does.
  Judgement judge(Runner run, mlir::func::FuncOp interpreted = nullptr) const;

  /// What interpreting all runs took.
  uint64_t steps() const;

private:
  struct Run {
    const Inputs *inputs;
    Evaluation expected;
    mutable WideReference wide;
  };

  std::string function;
  std::vector<Run> runs;
};

/// What a compiler's runtime gave for a function with that many arguments.
Evaluation evaluationOf(std::vector<ModuleResult> results, size_t arguments);

/// Fills in `expected`, if `finding` is a miscompile that its inputs show.
void addExpectedOutputs(mlir::func::FuncOp original, Judgement &finding);

/// Why a maintainer may hold that `function` of `before` already had undefined
/// behaviour on the inputs of `finding`, which a pass then only made plain.
std::optional<std::string> findDoubtfulRun(mlir::ModuleOp before,
                                           llvm::StringRef function,
                                           const Judgement &finding);

} // namespace shapefuzz
