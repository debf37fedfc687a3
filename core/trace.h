#pragma once

#include "core/features.h"
#include "core/ir.h"
#include "core/judgement.h"
#include "core/kernel_launcher.h"
#include "core/schedule.h"

#include <set>

// What every compiler makes of a case.

namespace shapefuzz {

/// What made a snapshot, or failed to.
struct Author {
  /// It has no pass for the input, and for our own translation of it.
  Step step;
  Stage stage = Stage::Transform;
  /// Its place in the schedule. A pass of a compiler's own pipeline has none,
  /// and may do something else when it runs alone.
  std::optional<size_t> position;
  /// Within the step: see Blame.
  std::optional<std::string> pattern;
  bool folder = false;
};

struct Snapshot {
  Author author;
  Ir ir;
};

/// What ended a compile early.
struct CompileFailure {
  Judgement judgement;
  Author author;
  /// What the author was given, if that is not the last snapshot, and the
  /// invalid IR that it left.
  std::optional<Ir> before;
  std::optional<Ir> after;
};

/// One kernel of a module.
struct Dispatch {
  std::string name;
  /// The code generation pipeline that the compiler chose for it.
  std::string pipeline;
  /// Its matrix instructions, and whatever else sets its lowering apart.
  std::vector<std::string> traits;
};

struct ModuleResult {
  Tensor tensor;
  /// In bytes. Only the emulator finds any.
  std::vector<UninitialisedRange> uninitialised;
};

enum class RunsOn { Host, Emulator, Hardware, Nothing };

/// Machine code, and how to run it.
struct Executable {
  /// Either the last snapshot is interpreted, and launches its kernels here,
  KernelLauncher *launcher = nullptr;
  /// or the compiler's runtime calls the function. It fails as a KernelLauncher
  /// does, and `lastPass` is the last of those that the trace does not show.
  /// The emulator holds each kernel to its bindings, if it is given any.
  std::function<llvm::Expected<std::vector<ModuleResult>>(
      mlir::func::FuncOp, const Inputs &, llvm::ArrayRef<KernelBindings>)>
      call;
  std::string lastPass;
  std::vector<Dispatch> dispatches;

  bool hasKernels = true;
  RunsOn runsOn = RunsOn::Emulator;
  /// As reports name it.
  std::string device;
  bool keepsSpecialFloats = true;
  /// Why it may be right although its values differ.
  std::optional<std::string> excuse;
};

/// What became of a step of the schedule that was reached.
enum class StepEnd {
  Succeeded,
  Declined,
  /// The program has no op that the step is nested in.
  NoAnchor,
  Failed,
};

/// What a trace's snapshots are.
enum class Grain {
  /// Each is after a pass that must be right by itself.
  Passes,
  /// Each is after a pass of a pipeline, which answers for its end.
  Pipeline,
  /// The same, but it leaves passes out, which Target::expand gives.
  Ends,
  /// Each is after one rewrite, when the IR may be invalid for a while.
  Rewrites,
  /// Each is the end of the pass, had it applied no pattern after this one. It
  /// fails to be read as that run of the pass fails.
  Cutoffs,
};

struct Trace {
  Trace(const Ir &input, Grain grain) : snapshots{{{}, input}}, grain(grain) {}

  const Ir &last() const { return snapshots.back().ir; }

  /// The input, and then each change.
  std::vector<Snapshot> snapshots;
  Grain grain;
  /// At most one of these.
  std::optional<CompileFailure> failure;
  std::optional<Executable> code;

  std::vector<StepEnd> ends;
  /// "pass: reason", for each transform that declined and was undone.
  std::vector<std::string> declined;
  /// An op or pass that the failure shows the compiler not to know.
  std::string unknownName;
  /// The text that the compiler was given, if it is not the input's.
  std::string compilerInput;
  /// See Judgement. It is empty if the lowering fits no kernel.
  std::string tuningSpec;
  bool showsOnlyResults = false;
  /// The input is kernels that nothing calls. Target::dissect has their passes.
  bool hasOnlyKernels = false;

  /// Under Watch::Feedback: what the case reached, and the patterns that fired.
  Features features;
  std::set<std::string> patterns;
};

/// One call of a kernel, as a program of its own: a function named like the
/// dispatch, whose arguments are its buffers.
struct KernelCall {
  Dispatch dispatch;
  Inputs inputs;
  /// From the kernel's source to the last pass before LLVM. Calls with the same
  /// sizes share it.
  std::shared_ptr<const Trace> trace;
  /// The first snapshot that can be run. It says what the kernel must do.
  size_t source = 0;
  /// The pass that converts it to LLVM; empty if it did not get that far.
  std::string firstOfBackend;
  /// A hash of the sizes, and of the first and last snapshots.
  uint64_t identity = 0;
  /// Each pass that changed the kernel, those of the back end too.
  std::set<std::string> changers;
  /// The bytes that its source sees.
  KernelBindings bindings;
};

using Extent = std::array<int64_t, 3>;

/// What some workgroups stored in one argument of a kernel.
struct StoredElements {
  /// In rising order.
  std::vector<int64_t> positions;
  /// One element for each.
  ModuleResult values;
};

/// One call of a kernel whose buffers are too large to hold.
struct LargeCall {
  /// It has no inputs.
  KernelCall call;
  Chip chip;
  Extent workgroups;
  Extent threads;
  /// Runs those workgroups on the emulator. Each argument holds its input over
  /// and over. It fails as a KernelLauncher does.
  std::function<llvm::Expected<std::vector<StoredElements>>(
      const Inputs &, llvm::ArrayRef<Extent>)>
      launch;
  std::string device;
};

/// A run of a compiled program in which all is interpreted: the host code that
/// the compiler made, and the source of each kernel.
struct Dissection {
  std::vector<KernelCall> calls;
  /// What the run gave, or why it stopped after `calls`.
  std::vector<ModuleResult> results;
  std::optional<VerdictError> failure;
  /// The first and last of the passes that made this host code.
  std::array<std::string, 2> scheduling;
  /// The attributes by which one pass tells a later one what to do.
  std::vector<std::string> hints;
};

} // namespace shapefuzz
