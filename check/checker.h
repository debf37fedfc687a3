#pragma once

#include "check/workbench.h"
#include "core/measurements.h"

namespace shapefuzz {

struct Outcome {
  Judgement judgement;
  Measurements measurements;
  /// See CheckOptions::givesFeedback.
  Features features;
  /// An op or pass that the target turned out not to know.
  std::string unknownName;
  /// This step left invalid IR or was stopped, and may have corrupted the
  /// worker's memory in doing so. There is no blame until the case is checked
  /// with it isolated.
  std::optional<size_t> stepToIsolate;
  /// With feedback: roughly the work of checking it, in the interpreter's
  /// steps. Unlike time, it does not depend on the machine.
  uint64_t cost = 0;
};

/// For a case that once failed, a transform that now declines is as good as one
/// that is right.
inline Verdict regressionVerdictOf(const Judgement &judgement) {
  return judgement.nothingRan ? Verdict::Pass : judgement.verdict;
}

/// Findings that a pass is blamed for are repeats if they agree in this.
std::string repeatKeyOf(const Judgement &finding);

struct CheckOptions {
  /// Off, a finding has only its verdict, which is quicker to get.
  bool assignBlame = true;
  /// A step that killed or corrupted an earlier worker. It is tried in a child.
  std::optional<size_t> isolatedStep;
  /// What became of that step in a worker, if it does no harm in a child.
  std::optional<Judgement> fate;
  /// How it failed on a GPU in an earlier worker. That stands, even if it does
  /// not happen again.
  std::optional<Judgement> hardwareFailure;
  /// Off, the prover is not asked.
  bool prove = true;
  /// On, the outcome has the patterns that fired and the features that the
  /// passes reached. A `hang` is then only a suspicion.
  bool givesFeedback = false;
  /// On, each pass that changed the program is judged, and the judgement has
  /// `steps`.
  bool judgesEveryPass = false;
  /// Off, a miscompile that is blamed on a kernel's pass is not tried on other
  /// back ends and with other flags.
  bool triesVariants = true;
  /// Nor is one of these, as `repeatKeyOf` names them.
  std::set<std::string> triedFindings;
  /// On, a program that has no runs and no proof is compared at some elements.
  bool triesSamples = false;
  /// On, a GPU module is first judged only in IREE's IR, which takes less than
  /// half the time. If it is right there, it is not compiled further or run.
  bool stopsBeforeLlvm = false;
  /// With it, all that it does not look for is a `pass`.
  std::optional<Focus> focus;
  /// Hears what a long check is doing.
  std::function<void(llvm::StringRef)> onProgress;

  bool triesVariantsOf(const Judgement &finding) const {
    return triesVariants && !triedFindings.contains(repeatKeyOf(finding));
  }
};

/// Takes a case through the target and every oracle. The compiler may kill the
/// calling process, so only workers call this.
Outcome checkCase(const Workbench &bench, const Case &tested,
                  const CheckOptions &options = {});

} // namespace shapefuzz
