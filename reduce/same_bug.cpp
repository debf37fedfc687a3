#include "reduce/same_bug.h"

#include "process/messages.h"
#include "reduce/assistant.h"
#include "triage/fingerprint.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;

Judgement SameBug::gistOf(Judgement judgement) const {
  if (method.ignoresFrames)
    judgement.frames.clear();
  return judgement;
}

/// Stands for all that is known without blame. The prover's counterexample is a
/// wrong result to the interpreter.
uint64_t SameBug::quickKeyOf(const Judgement &judgement) const {
  Symptom symptom = symptomOf(gistOf(judgement));
  return llvm::xxh3_64bits(encode(std::tuple(
      judgement.verdict == Verdict::IndexMismatch ? Verdict::WrongResult
                                                  : judgement.verdict,
      judgement.difference.has_value(), symptom.words, symptom.frames)));
}

Case failingCaseOf(const Report &report) {
  Case tested = report.tested;
  if (std::vector<Inputs> runs = runsShowing(report.judgement); !runs.empty())
    tested.runs = std::move(runs);
  return tested;
}

Report SameBug::check(Case tested) {
  std::optional<Program> program =
      llvm::expectedToOptional(parseProgram(tested.program, context));
  auto function =
      program ? lookupFunction(**program, tested.function) : nullptr;
  if (method.inputSeed) {
    tested.runs.clear();
    if (llvm::Error error =
            function ? makeInputs(function, *method.inputSeed,
                                  runner.space().level, tested.schedule)
                           .moveInto(tested.runs)
                     : llvm::Error::success())
      if (Judgement whyNot = judgementOf(std::move(error));
          whyNot.verdict == Verdict::UndefinedInput)
        return {tested, whyNot};
  }
  return runner.reportOf(tested, runner.check(tested).judgement);
}

Judgement SameBug::checkQuickly(const Case &tested) {
  if (!screener) {
    bool isHang = reference.judgement.verdict == Verdict::Hang;
    bool proves = method.screening == Screening::Proving;
    // Some candidates hang the compiler, and are not worth the whole wait.
    // Rewrites without end are counted sooner than waited for.
    screener.emplace(runner,
                     isHang   ? std::chrono::seconds(1)
                     : proves ? runner.limit()
                              : screeningLimit(runner.limit()),
                     CheckOptions{.prove = proves,
                                  .givesFeedback = isHang,
                                  .focus = method.focus});
  }
  return screener->check(tested);
}

bool SameBug::screen(const Case &tested) {
  if (method.screening == Screening::Confirming)
    return confirm(tested).has_value();
  return llvm::is_contained({method.quickKey, quickKeyOf(reference.judgement)},
                            quickKeyOf(checkQuickly(tested)));
}

std::optional<Report> SameBug::confirm(const Case &tested) {
  Report report = check(tested);
  if (!isSameBug(fingerprintOf(gistOf(reference.judgement)),
                 fingerprintOf(gistOf(report.judgement)),
                 Strictness::Reduction))
    return std::nullopt;
  // A blame that has grown finer, or lost its dispute, stays so.
  reference.judgement = report.judgement;
  return report;
}

/// A stored judgement may lack evidence that a check gives today.
bool SameBug::reproduce(const Report &stored) {
  unsigned tries =
      stored.judgement.verdict == Verdict::Crash ? kFlakyAttempts : 1;
  return llvm::any_of(llvm::seq(tries), [&](unsigned) {
    reference = check(failingCaseOf(stored));
    return isSameBug(fingerprintOf(stored.judgement),
                     fingerprintOf(reference.judgement), Strictness::Replay);
  });
}

/// A pattern says as much as the frames do. Without one, they count unless they
/// vary. A whole compile is too slow to try that.
bool SameBug::framesAreChance() {
  const Judgement &finding = reference.judgement;
  if (finding.verdict != Verdict::Crash ||
      reference.tested.schedule.configuration)
    return false;
  return finding.blame->pattern ||
         llvm::any_of(llvm::seq(kFlakyAttempts), [&](unsigned) {
           return quickKeyOf(check(failingCaseOf(reference)).judgement) !=
                  quickKeyOf(finding);
         });
}

void SameBug::chooseScreening() {
  const Judgement &finding = reference.judgement;
  method.ignoresFrames = false;
  bool ignoresFrames = framesAreChance();
  std::vector<Method> methods;
  if (reference.tested.schedule.configuration && finding.blame->pass &&
      finding.blame->stage != Stage::Transform)
    for (Reach reach :
         {Reach::KernelsConfigured, Reach::KernelsLowered, Reach::Module})
      methods.push_back({.focus = Focus{reach, isMiscompile(finding.verdict)
                                                   ? finding.blame->pass
                                                   : std::nullopt}});
  llvm::append_values(methods, Method{Screening::Interpreting},
                      Method{Screening::Proving});
  for (const Method &tried : methods) {
    method = tried;
    method.ignoresFrames = ignoresFrames;
    screener.reset();
    for (unsigned attempt = 0; attempt < attempts(); ++attempt)
      if (Judgement seen = checkQuickly(failingCaseOf(reference));
          isFinding(seen.verdict) &&
          (seen.verdict == Verdict::Hang) ==
              (reference.judgement.verdict == Verdict::Hang)) {
        method.quickKey = quickKeyOf(seen);
        return;
      }
  }
  method = {.screening = Screening::Confirming, .ignoresFrames = ignoresFrames};
}

llvm::Error SameBug::calibrate(const Report &finding,
                               std::optional<uint64_t> inputSeed,
                               llvm::function_ref<bool()> stop) {
  using Calibration = std::pair<std::optional<Method>, Report>;
  Assistant assistant([&](StringRef) {
    if (!reproduce(finding))
      return encode(Calibration{std::nullopt, reference});
    chooseScreening();
    method.inputSeed = inputSeed;
    std::optional<Report> made;
    for (unsigned attempt = 0; inputSeed && !made && attempt < attempts();
         ++attempt)
      made = confirm(reference.tested);
    if (made)
      reference = std::move(*made);
    else
      method.inputSeed.reset();
    return encode(Calibration{method, reference});
  });
  assistant.send("");
  std::optional<std::string> answer = assistant.receive(stop);
  if (!answer)
    return makeError(Verdict::ToolError, "MLIR died while it read the program");
  std::optional<Method> chosen;
  std::tie(chosen, reference) = decode<Calibration>(*answer);
  if (!chosen) {
    const Judgement &now = reference.judgement;
    return llvm::createStringError(
        "the case does not fail as it did: it was a " +
        toString(finding.judgement.verdict) + ", and now gives " +
        toString(now.verdict) +
        (now.blame ? " in " + Culprit::of(*now.blame).str() : "") + ": " +
        now.message);
  }
  method = *chosen;
  return llvm::Error::success();
}

} // namespace shapefuzz
