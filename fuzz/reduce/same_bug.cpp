#include "fuzz/reduce/same_bug.h"

#include "fuzz/check/reference.h"
#include "fuzz/reduce/assistant.h"
#include "fuzz/workers/messages.h"
#include "generator/generator.h"
#include "reports/description.h"
#include "reports/signature.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// The prover's counterexample is a wrong result to the interpreter.
Verdict kindOf(const Judgement &judgement) {
  return judgement.verdict == Verdict::IndexMismatch ? Verdict::WrongResult
                                                     : judgement.verdict;
}

/// A wrong result may also be undefined behaviour, which has other causes.
bool hasWrongValue(const Judgement &judgement) {
  return judgement.difference.has_value();
}

/// Stands for all that is known without blame.
uint64_t glimpseOf(const Judgement &judgement) {
  Symptom symptom = symptomOf(judgement);
  return llvm::xxh3_64bits(toString(kindOf(judgement)).str() +
                           (hasWrongValue(judgement) ? "=" : "") +
                           symptom.words + llvm::join(symptom.frames, "\n"));
}

std::optional<std::string> passOf(const Judgement &judgement) {
  return judgement.blame ? judgement.blame->pass : std::nullopt;
}

/// One of our passes may give way to a stock one that runs the same rewrite.
bool isInSamePass(const Judgement &finding, const Judgement &other) {
  return passOf(finding) == passOf(other) ||
         (isOwnPass(passOf(finding).value_or("")) &&
          (finding.blame->pattern || finding.blame->folder) &&
          passOf(other) == "canonicalize" &&
          finding.blame->pattern == other.blame->pattern &&
          finding.blame->folder == other.blame->folder);
}

/// A pipeline holds many bugs, which the switches that hide them tell apart. A
/// switch that only undoes one of the case's flags goes when that flag does.
bool isHiddenAlike(const Judgement &finding, const Judgement &other) {
  if (!finding.blame || !finding.blame->codegen || !other.blame ||
      !other.blame->codegen)
    return true;
  return llvm::all_of(finding.blame->codegen->hiddenBy, [&](StringRef flag) {
    return !flag.starts_with("--iree-codegen-") || !flag.ends_with("=false") ||
           llvm::is_contained(other.blame->codegen->hiddenBy, flag);
  });
}

/// The search for the guilty pattern gives up on a large program.
bool mayLackPattern(const Judgement &judgement) {
  constexpr size_t kLinesAlwaysSearched = 200;
  return judgement.blame && !judgement.blame->pattern &&
         !judgement.blame->folder &&
         StringRef(judgement.before).count('\n') > kLinesAlwaysSearched;
}

} // namespace

bool isSameBug(const Judgement &finding, const Judgement &other) {
  Judgement excused = other;
  // No edit adds an open form, so another reason was there all along.
  if (finding.dispute)
    excused.dispute = finding.dispute;
  if (mayLackPattern(finding) && excused.blame) {
    excused.blame->pattern.reset();
    excused.blame->folder = false;
  }
  return kindOf(finding) == kindOf(excused) &&
         hasWrongValue(finding) == hasWrongValue(excused) &&
         isInSamePass(finding, excused) &&
         symptomOf(finding) == symptomOf(excused) &&
         signatureOf(finding) == signatureOf(excused) &&
         isHiddenAlike(finding, excused) &&
         finding.plantedFault == excused.plantedFault &&
         finding.dispute == excused.dispute;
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
  return {tested, runner.check(tested).judgement, runner.setupFor(tested)};
}

Judgement SameBug::glance(const Case &tested) {
  if (!screener || ++screened == kCasesPerContext) {
    screened = 0;
    // Some candidates hang the compiler, and are not worth the whole wait.
    std::chrono::seconds limit = screeningLimit(runner.limit());
    if (reference.judgement.verdict == Verdict::Hang)
      limit = std::chrono::seconds(1);
    else if (method.screening == Screening::Proving)
      limit = runner.limit();
    screener = std::make_unique<Worker>(
        runner.targetOptions(), context, limit,
        [&](const Workbench &bench, StringRef request) {
          CheckOptions options{.assignBlame = false,
                               .prove = method.screening == Screening::Proving};
          Judgement judgement =
              checkCase(bench, decode<Case>(request), options).judgement;
          return encode(Judgement{.verdict = judgement.verdict,
                                  .message = judgement.message,
                                  .difference = judgement.difference,
                                  .frames = judgement.frames});
        });
  }
  llvm::Expected<std::string> answer = screener->ask(encode(tested));
  bool died = !answer;
  Judgement judgement =
      died ? judgementOf(answer.takeError()) : decode<Judgement>(*answer);
  // A pass that left invalid IR may have corrupted the worker's memory.
  if (died || judgement.verdict == Verdict::InvalidIr)
    screener.reset();
  return judgement;
}

bool SameBug::screen(const Case &tested) {
  if (method.screening == Screening::Confirming)
    return confirm(tested).has_value();
  return llvm::is_contained({method.glimpse, glimpseOf(reference.judgement)},
                            glimpseOf(glance(tested)));
}

std::optional<Report> SameBug::confirm(const Case &tested) {
  Report report = check(tested);
  if (!isSameBug(reference.judgement, report.judgement))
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
    return kindOf(reference.judgement) == kindOf(stored.judgement) &&
           reference.judgement.blame &&
           llvm::is_contained(
               std::initializer_list<std::optional<std::string>>{
                   passOf(reference.judgement),
                   reference.judgement.blame->noticedBy.value_or("")},
               passOf(stored.judgement));
  });
}

void SameBug::chooseScreening() {
  for (Screening screening : {Screening::Interpreting, Screening::Proving}) {
    method.screening = screening;
    screener.reset();
    for (unsigned attempt = 0; attempt < attempts(); ++attempt)
      if (Judgement seen = glance(failingCaseOf(reference));
          isFinding(seen.verdict) &&
          (seen.verdict == Verdict::Hang) ==
              (reference.judgement.verdict == Verdict::Hang)) {
        method.glimpse = glimpseOf(seen);
        return;
      }
  }
  method.screening = Screening::Confirming;
}

llvm::Error SameBug::calibrate(const Report &finding,
                               std::optional<uint64_t> inputSeed,
                               llvm::function_ref<bool()> stop) {
  Assistant assistant([&](StringRef) {
    if (!reproduce(finding))
      return pack(std::optional<Method>(), encode(reference));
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
    return pack(std::optional(method), encode(reference));
  });
  assistant.send("");
  std::optional<std::string> answer = assistant.receive(stop);
  if (!answer)
    return makeError(Verdict::ToolError, "MLIR died while it read the program");
  StringRef rest = *answer;
  auto chosen = unpack<std::optional<Method>>(rest);
  reference = decode<Report>(rest);
  if (!chosen) {
    const Judgement &now = reference.judgement;
    return llvm::createStringError(
        "the case does not fail as it did: it was a " +
        toString(finding.judgement.verdict) + ", and now gives " +
        toString(now.verdict) +
        (now.blame ? " in " + formatBlame(*now.blame) : "") + ": " +
        now.message);
  }
  method = *chosen;
  return llvm::Error::success();
}

} // namespace shapefuzz
