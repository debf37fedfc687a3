#pragma once

#include "check/reference.h"
#include "oracle/interpreter/symbolic_run.h"

namespace shapefuzz {

/// Judges the snapshots of one call of a kernel against its source.
class CallCheck {
public:
  /// `inputs` have the shapes of the call's own.
  CallCheck(const Workbench &bench, const KernelCall &call, Inputs inputs);

  /// Fails where the source is no reference.
  llvm::Error start();

  /// The word on the last snapshot.
  const Judgement &end() { return at(snapshots.size() - 1); }

  /// The first of the wrong snapshots that follow the last right one. Near
  /// those that are too long to run, it may miss one unless it `isForBlame`.
  std::optional<size_t> findWrong(bool isForBlame);

  /// The pass after the last snapshot that findWrong found right.
  const std::string &firstUnseen() const;

  /// For what findWrong gave. `hints` are those of the Dissection.
  Judgement blame(size_t wrong, llvm::ArrayRef<std::string> hints, bool inFull);

  /// Whether the last snapshot refines the source on all inputs of these
  /// shapes. Symbolic runs of at most `stepLimit` steps cover what they can,
  /// and the prover gets each pass at which they stop. A counterexample is to
  /// that pass, and a later one may make up for it.
  Proof proveAll(uint64_t stepLimit) const;

  /// Up to the snapshot that is `wrong`.
  void addSteps(std::optional<size_t> wrong, uint64_t stepLimit,
                std::vector<StepRecord> &steps);

private:
  mlir::func::FuncOp functionAt(size_t index) const;
  const Judgement &at(size_t index);
  std::optional<SymbolicRun> runSymbolically(size_t index,
                                             uint64_t stepLimit) const;
  /// Of the pass that made the snapshot.
  Proof askProver(size_t index) const;
  /// An attribute that an earlier pass attached, and without which the guilty
  /// one is right.
  std::optional<ObeyedHint>
  findObeyedHint(size_t wrong, llvm::ArrayRef<std::string> hints) const;

  const Workbench &bench;
  const KernelCall &call;
  const std::vector<Snapshot> &snapshots;
  Case tested;
  std::optional<Reference> reference;
  std::vector<std::optional<Judgement>> judgements;
  size_t right = 0;
};

} // namespace shapefuzz
