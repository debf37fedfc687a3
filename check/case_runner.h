#pragma once

#include "check/checker.h"
#include "check/worker.h"
#include "core/report.h"
#include "process/messages.h"

namespace shapefuzz {

/// Checks cases in worker processes, so that a compiler that crashes or hangs
/// costs one case. The calling process runs no pass and loads no device, and
/// must have only one thread.
class CaseRunner {
public:
  /// A pass that needs more than `passLimit` of processor time is a `hang`.
  /// Fails when the target cannot be made from `options`.
  static llvm::Expected<CaseRunner> create(TargetOptions options,
                                           std::chrono::seconds passLimit);

  /// From now on each finding is also run on `path`, which takes the place of
  /// the tool or of IREE's folder. A case that the oracles cannot judge passes
  /// if both give the same output.
  llvm::Error setBaseline(const std::string &path);
  /// It may be null.
  CaseRunner *baseline() const { return baselineRunner.get(); }

  /// Checks in a fresh worker, with full blame. `screening` is what an earlier
  /// worker made of the case.
  Outcome check(const Case &tested, const Outcome &screening = {});

  /// With made-up inputs if it has none. What cannot be given any can still
  /// crash a compiler, or be proved.
  Case withRuns(Case tested, InputMaker makeInputs);

  /// The regressionVerdictOf a quick check in a fresh worker, without blame.
  Verdict recheck(const Case &tested);

  /// What `job` gives in a fresh worker, or the verdict of the worker's death.
  template <typename T>
  llvm::Expected<T>
  ask(llvm::function_ref<llvm::Expected<T>(const Workbench &)> job);

  /// Target::toGenericForm, in a fresh worker.
  llvm::Expected<std::string> toGenericForm(llvm::StringRef text) {
    return ask<std::string>([&](const Workbench &bench) {
      return bench.target.toGenericForm(text);
    });
  }

  std::unique_ptr<Worker> startWorker(std::chrono::seconds limit,
                                      Worker::Job job) const {
    return std::make_unique<Worker>(options, *context, limit, limitsMemory,
                                    job);
  }

  /// For each later `check`. See CheckOptions.
  bool judgesEveryPass = false;
  bool triesVariants = true;
  std::set<std::string> triedFindings;
  bool triesSamples = false;
  std::function<void(llvm::StringRef)> onProgress;

  /// For later workers, and for the baseline's.
  void setToolFlags(const std::vector<std::string> &flags);

  const TargetOptions &targetOptions() const { return options; }
  std::chrono::seconds limit() const { return passLimit; }
  void setLimit(std::chrono::seconds limit) { passLimit = limit; }
  const CaseSpace &space() const { return caseSpace; }
  const Setup &setup() const { return chosenSetup; }
  /// With the chip, device and flags that the case's configuration picks.
  Setup setupFor(const Case &tested) const;
  /// The program that runs single passes; empty for the linked MLIR.
  const std::string &passTool() const { return tool; }
  /// Whether it is a whole compile whose kernels would run on the emulator.
  bool emulatesModule(const Case &tested) const;
  /// It names the device that really ran the case.
  Report reportOf(Case tested, Judgement judgement) const;
  /// See TargetOptions::slot. It holds for later workers.
  void takeSlot(unsigned slot) {
    options.slot = slot;
    if (baselineRunner)
      baselineRunner->takeSlot(slot);
  }

private:
  CaseRunner(TargetOptions options, std::chrono::seconds passLimit)
      : options(std::move(options)), passLimit(passLimit) {}

  Outcome checkFresh(const TargetOptions &with, const Case &tested,
                     CheckOptions how);

  TargetOptions options;
  std::chrono::seconds passLimit;
  /// Workers inherit it with its dialects loaded, which makes them cheap.
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  bool limitsMemory = false;
  CaseSpace caseSpace;
  Setup chosenSetup;
  std::string tool;
  std::map<Backend, DeviceName> devices;
  std::unique_ptr<CaseRunner> baselineRunner;
};

template <typename T>
llvm::Expected<T>
CaseRunner::ask(llvm::function_ref<llvm::Expected<T>(const Workbench &)> job) {
  struct Reply {
    std::optional<T> value;
    std::optional<Verdict> verdict;
    std::string cause;
  };
  llvm::Expected<std::string> answer =
      startWorker(passLimit, [&](const Workbench &bench, llvm::StringRef) {
        Reply reply;
        llvm::handleAllErrors(
            job(bench).moveInto(reply.value),
            [&](const VerdictError &error) {
              reply = {std::nullopt, error.verdict, error.text};
            },
            [&](const llvm::ErrorInfoBase &error) {
              reply.cause = error.message();
            });
        return encode(reply);
      })->ask();
  if (!answer)
    return answer.takeError();
  auto reply = decode<Reply>(*answer);
  if (reply.value)
    return std::move(*reply.value);
  return reply.verdict ? makeError(*reply.verdict, reply.cause)
                       : llvm::createStringError(reply.cause);
}

} // namespace shapefuzz
