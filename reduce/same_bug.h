#pragma once

#include "check/screener.h"
#include "reduce/criterion.h"

namespace shapefuzz {

/// Keeps the cases that show a finding's bug.
class SameBug : public Criterion {
public:
  SameBug(CaseRunner &runner, mlir::MLIRContext &context, InputMaker makeInputs)
      : runner(runner), context(context), makeInputs(makeInputs) {}

  /// Checks the finding afresh, and finds the cheapest screening that sees it.
  /// With `inputSeed`, it also tries the inputs that `check` makes. Fails when
  /// the bug does not show. The work is done in a child, until `stop` holds.
  llvm::Error calibrate(const Report &finding,
                        std::optional<uint64_t> inputSeed,
                        llvm::function_ref<bool()> stop);
  /// The finding as `calibrate` saw it.
  const Report &finding() const { return reference; }
  /// Whether confirmed cases have the inputs that `check` makes.
  bool makesInputs() const { return method.inputSeed.has_value(); }

  bool screen(const Case &tested) override;
  std::optional<Report> confirm(const Case &tested) override;
  bool mayBeFlaky() const override {
    return reference.judgement.verdict == Verdict::Crash;
  }

  const Report *standingEvidence() const override {
    return method.focus && method.focus->pass ? &reference : nullptr;
  }

private:
  enum class Screening { Interpreting, Proving, Confirming };
  struct Method {
    Screening screening = Screening::Interpreting;
    /// What screening makes of the finding itself. Blame may find an earlier
    /// failure than the one that shows first.
    uint64_t quickKey = 0;
    std::optional<uint64_t> inputSeed;
    std::optional<Focus> focus;
    /// Where a pass dies of a stray read is chance.
    bool ignoresFrames = false;
  };

  Report check(Case tested);
  /// What counts of it.
  Judgement gistOf(Judgement judgement) const;
  uint64_t quickKeyOf(const Judgement &judgement) const;
  bool framesAreChance();
  Judgement checkQuickly(const Case &tested);
  unsigned attempts() const { return mayBeFlaky() ? kFlakyAttempts : 1; }
  bool reproduce(const Report &stored);
  void chooseScreening();

  CaseRunner &runner;
  mlir::MLIRContext &context;
  InputMaker makeInputs;
  Report reference;
  Method method;
  std::optional<Screener> screener;
};

/// The case with the one run that shows its bug, if it has runs.
Case failingCaseOf(const Report &report);

} // namespace shapefuzz
