#pragma once

#include "fuzz/check/checker.h"
#include "fuzz/feedback/parent_filter.h"
#include "fuzz/workers/worker.h"
#include "reports/traits.h"

namespace shapefuzz {

class RepeatTracker;

/// What became of a generated case.
enum class Handling {
  Checked,
  /// It failed as a frequent finding does, and has that finding's judgement.
  Recognised,
  /// It was too likely to repeat a finding, and was not run.
  Avoided,
};

struct FuzzedCase {
  Outcome outcome;
  /// Absent for a `pass`, and when the generator failed.
  std::optional<Case> tested;
  Handling handling = Handling::Checked;
  /// The generator's choices, as an encoded Recipe.
  std::string recipe;
  /// It is a user's seed as it was given.
  bool isSeed = false;
  /// See ParentFilter.
  bool isWorthMutating = false;
};

/// What a worker says about its target.
struct TargetProbe {
  /// Why the options make no sense for it.
  std::optional<std::string> error;
  CaseSpace space;
  std::string compiler;
  std::optional<std::string> device;
  bool emulated = false;
  /// For a whole compiler: what runs the modules of each back end.
  std::map<Backend, std::string> devices;
};

/// Checks cases in worker processes, so that a compiler that crashes or hangs
/// costs one case. The calling process runs no pass and loads no device, and
/// must have only one thread.
class CaseRunner {
public:
  /// A pass that needs more than `passLimit` of processor time is a `hang`.
  /// Fails when the target cannot be made from `options`.
  static llvm::Expected<CaseRunner> create(TargetOptions options,
                                           std::chrono::seconds passLimit);

  /// Checks in a fresh worker, with full blame.
  Outcome check(const Case &tested);

  /// The regressionVerdictOf a quick check in a fresh worker, without blame.
  Verdict recheck(const Case &tested);

  /// Generates and checks in a long-lived worker. Anything but a `pass` or a
  /// frequent finding is then checked again in a fresh one, whose word counts.
  /// The answer depends on the earlier calls, and not on time.
  FuzzedCase fuzz(llvm::StringRef bytes, bool mayAvoid = true);

  /// Target::toGenericForm, in a fresh worker.
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text);
  /// A text that only the target parses, as one that the linked MLIR parses and
  /// interprets. Fails with `unsupported` where there is no such text, and with
  /// a plain error when the target cannot parse it either.
  llvm::Expected<std::string> toInterpretableForm(llvm::StringRef text);

  const TargetOptions &targetOptions() const { return options; }
  std::chrono::seconds limit() const { return passLimit; }
  const CaseSpace &space() const { return caseSpace; }
  const Setup &setup() const { return chosenSetup; }
  /// With the chip, device and flags that the case's configuration picks.
  Setup setupFor(const Case &tested) const;

private:
  CaseRunner(TargetOptions options, std::chrono::seconds passLimit);

  using TextJob =
      llvm::function_ref<llvm::Expected<std::string>(const Workbench &)>;

  llvm::Expected<std::string> askForText(TextJob job);
  FuzzedCase draw(llvm::StringRef bytes);
  Outcome screen();
  FuzzedCase examine(llvm::StringRef bytes, const Case &drawn,
                     const Traits &traits);
  FuzzedCase confirm(llvm::StringRef bytes, const Outcome &screening);
  FuzzedCase regenerate(llvm::StringRef bytes);
  Outcome investigate(const Case &tested, std::optional<size_t> isolatedStep);
  Outcome checkFresh(const TargetOptions &with, const Case &tested,
                     std::optional<size_t> isolatedStep);

  TargetOptions options;
  std::chrono::seconds passLimit;
  /// Workers inherit it with its dialects loaded, which makes them cheap.
  std::unique_ptr<mlir::MLIRContext> context;
  CaseSpace caseSpace;
  Setup chosenSetup;
  std::map<Backend, std::string> devices;
  std::unique_ptr<Worker> screener;
  unsigned screened = 0;
  /// The confirmed hang of each pass. Confirming is slow, so repeats count as
  /// this one.
  std::map<std::string, Judgement> knownHangs;
  std::shared_ptr<RepeatTracker> repeats;
  ParentFilter parents;
};

} // namespace shapefuzz
