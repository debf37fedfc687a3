#pragma once

#include "check/checker.h"
#include "check/reference.h"

namespace shapefuzz {

/// What the interpreter makes of a compiler's host code, and of its kernels
/// between the passes of code generation.
struct Insight {
  /// Whether the host code is right, if each kernel does what its source says.
  Judgement host{Verdict::Unsupported};
  /// The first kernel that is wrong when it leaves MLIR, blamed on the pass
  /// since which it has been. Otherwise `pass`, or why there is no telling.
  /// What is wrong only for a while does not count: a pass may leave a barrier
  /// to a later one.
  Judgement kernels{Verdict::Unsupported};
  /// See CheckOptions::judgesEveryPass.
  std::vector<StepRecord> steps;
  /// What `host` answers for: scheduling, and the start of code generation
  /// where a kernel can only be run after it.
  Stage hostStage = Stage::Scheduling;
  std::array<std::string, 2> hostPasses;
  /// The earliest pass from which a kernel is not known to be right.
  std::string firstUnseen;
  PassTable passes;
  /// One for each kernel that is right on its inputs.
  ProofCounts proofs;
  /// See Workbench::provedKernels.
  std::vector<uint64_t> proved;
  /// Of each call, if the run was followed to its end.
  std::vector<KernelBindings> bindings;

  void addTo(Measurements &measurements);
};

/// Judges each kernel on the inputs that it gets in the one run of `reference`,
/// which is null for a trace that has only kernels. It works in a child, so a
/// finding does not depend on its getting through.
Insight lookInside(const Workbench &bench, const CompileJob &job,
                   const CheckOptions &options, const Reference *reference);

} // namespace shapefuzz
