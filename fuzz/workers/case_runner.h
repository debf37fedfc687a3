#pragma once

#include "fuzz/check/checker.h"
#include "fuzz/workers/worker.h"
#include "reports/report.h"

namespace shapefuzz {

struct FuzzedCase {
  Outcome outcome;
  /// Absent for a `pass`, and when the generator failed.
  std::optional<Case> tested;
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

  /// Generates and checks in a long-lived worker. Anything but a `pass` is then
  /// checked again in a fresh one, whose word counts.
  FuzzedCase fuzz(llvm::StringRef bytes);

  /// Target::toGenericForm, in a fresh worker.
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text);

  const CaseSpace &space() const { return caseSpace; }
  const Setup &setup() const { return chosenSetup; }
  /// With the chip, device and flags that the case's configuration picks.
  Setup setupFor(const Case &tested) const;

private:
  CaseRunner(TargetOptions options, std::chrono::seconds passLimit);

  llvm::Expected<Outcome> screen(llvm::StringRef bytes);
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
};

} // namespace shapefuzz
