#pragma once

#include "core/blame.h"
#include "core/tensor.h"
#include "core/verdict.h"

namespace shapefuzz {

/// The first place where a compiled program differs from its original.
struct FirstDifference {
  /// "result 0", "argument 1" or "global @g".
  std::string output;
  /// Empty for a scalar, and when the shapes differ.
  std::vector<int64_t> index;
  std::string expected;
  std::string actual;

  bool operator==(const FirstDifference &) const = default;
};

enum class Agreement : uint8_t { Same, Different, NotJudged };

/// How each element fared, in the output that holds the first difference.
struct DifferenceMap {
  /// The interpreter's values for the original program.
  Tensor expected;
  std::vector<Agreement> elements;
};

/// An output of the original program, as the interpreter computes it.
struct ExpectedOutput {
  /// "result 0", or "argument 1" for a memref.
  std::string name;
  Tensor values;
  /// The error bound of each element; -1 where it is undefined or not judged.
  std::vector<double> bounds;
};

/// What became of one pass that changed the program.
struct StepRecord {
  std::string pass;
  Stage stage = Stage::Transform;
  /// Empty for a pass on the whole program.
  std::string dispatch;
  /// It was found right, or was blamed. Otherwise, why not.
  bool judged = false;
  std::string obstacle;
  std::optional<ProofVerdict> proof;
  /// It is `unknown`, and proved for the dynamic sizes of this run.
  bool bounded = false;
};

/// What is known of a failure on a real GPU.
struct HardwareEvidence {
  unsigned launches = 0;
  unsigned failures = 0;
  /// The verdict of the same case on the emulator.
  std::optional<Verdict> emulator;

  bool isFlaky() const { return failures < launches; }
  /// The emulator calls a race what hardware shows as a wrong result.
  std::optional<bool> emulatorAgrees() const {
    return emulator && isConclusion(*emulator)
               ? std::optional(isFinding(*emulator))
               : std::nullopt;
  }
};

/// What an earlier build of the compiler makes of a finding's case.
enum class OnBaseline {
  Passes,
  /// With the same bug.
  Fails,
  Unknown
};

/// "passes".
llvm::StringRef toString(OnBaseline outcome);

/// What the oracles made of one case, with the evidence.
struct Judgement {
  Verdict verdict = Verdict::Pass;
  std::string message;
  /// Present exactly for a finding.
  std::optional<Blame> blame;
  std::optional<FirstDifference> difference;
  /// The prover's arguments, one line each.
  std::vector<std::string> counterexample;
  /// The inputs that show it, if any do.
  std::optional<Inputs> inputs;
  /// The program just before and after what `blame` names, where there is one.
  std::string before;
  std::string after;
  /// Turns `before` into `after` when given the file's name.
  std::vector<std::string> passCommand;
  bool emulatorOnly = false;
  /// The fault without which it goes away.
  std::optional<std::string> plantedFault;
  /// Why MLIR's documentation leaves open whether the input is legal.
  std::optional<std::string> dispute;
  /// "pass: reason", for each transform that declined.
  std::vector<std::string> declined;
  /// Absent when the shapes differ.
  std::optional<DifferenceMap> differenceMap;
  /// For a crash: the compiler's innermost functions, innermost first.
  std::vector<std::string> frames;
  /// For a whole compiler: its stock compile command, which wants the program's
  /// file and `-o MODULE` after it, and the command that runs
  /// `--module=MODULE`.
  std::vector<std::string> compileCommand;
  std::vector<std::string> runCommand;
  /// The text that a whole compiler was given, if it is not the case's own.
  std::string compilerInput;
  /// The transform script that gave it the case's lowering.
  std::string tuningSpec;
  /// For a miscompile that `inputs` show: the results, then memref arguments.
  std::vector<ExpectedOutput> expected;
  /// A pass changed the function, or something that it uses.
  bool changed = false;
  /// The prover showed each such pass to be right.
  bool proved = false;
  /// Every pass failed, or found no op of its anchor. The verdict is then
  /// `unsupported`.
  bool nothingRan = false;
  /// The passes removed the function or changed its signature.
  bool lostFunction = false;
  /// For a program that is too large to run: the share of its workgroups that
  /// were launched.
  std::optional<double> sampled;
  /// Only where every pass was to be judged.
  std::optional<std::vector<StepRecord>> steps;
  /// What ran the code, if there was any.
  std::optional<std::string> device;
  std::optional<HardwareEvidence> hardware;
  /// For a finding, if there was a baseline.
  std::optional<OnBaseline> baseline;

  bool isOld() const { return baseline == OnBaseline::Fails; }
  /// There was a baseline, and it did not show the bug.
  bool mayBeRegression() const { return baseline && !isOld(); }
};

/// Which of several functions speaks for a file: a finding that the baseline
/// lacks, then one without a conclusion, then an old finding, then a pass.
bool tellsMore(const Judgement &one, const Judgement &other);

/// Whether two checks of one case failed in one way.
bool failAlike(const Judgement &one, const Judgement &other);

/// A judgement that says no more than the error does.
Judgement judgementOf(const VerdictError &error);
Judgement judgementOf(llvm::Error error);

/// The runs on which the whole case shows it again. The prover's inputs are for
/// the IR before the guilty pass, and the original may be undefined on them.
std::vector<Inputs> runsShowing(const Judgement &judgement);

/// The words of a message's first line, without the places, numbers and types
/// that differ between two programs.
std::string wordsOf(llvm::StringRef message);

} // namespace shapefuzz
