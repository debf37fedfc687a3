#include "fuzz/check/reference.h"

#include "core/crash.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

namespace {

bool restsOnRounding(const Evaluation &evaluation) {
  return llvm::any_of(evaluation.results, [](const Output &result) {
    return llvm::is_contained(result.states, ElementState::NotJudged);
  });
}

Judgement judgeFailure(llvm::Error error) {
  // The original took these inputs, so a plain error is about the pass having
  // changed the signature, which some passes are for.
  bool inputsFit = error.isA<VerdictError>();
  Judgement judgement = judgementOf(std::move(error));
  if (!inputsFit)
    return {Verdict::Unsupported,
            "the signature changed: " + judgement.message};
  if (judgement.verdict == Verdict::UndefinedInput) {
    judgement.verdict = Verdict::WrongResult;
    judgement.message.insert(
        0, "undefined behaviour that the original did not have: ");
  }
  return judgement;
}

/// Padding and recomputation multiply the work, but by far less than this.
uint64_t tripLimitAfter(uint64_t originalSteps) {
  return 1'000'000 + 1000 * originalSteps;
}

DifferenceMap mapOf(const Difference &first, const Evaluation &expected,
                    const Evaluation &actual) {
  auto outputOf = [&](const Evaluation &evaluation) -> const Output & {
    return first.place == Difference::Place::Result
               ? evaluation.results[first.number]
               : *evaluation.arguments[first.number];
  };
  DifferenceMap map{outputOf(expected).tensor};
  for (size_t i = 0; i < map.expected.elements.size(); ++i) {
    std::optional<bool> same =
        agreesAt(outputOf(expected), outputOf(actual), i);
    if (same)
      map.elements.push_back(*same ? Agreement::Same : Agreement::Different);
    else
      map.elements.push_back(Agreement::NotJudged);
  }
  return map;
}

ExpectedOutput toExpected(std::string name, const Output &output) {
  ExpectedOutput expected{std::move(name), output.tensor, output.errorBounds};
  for (auto [bound, state] : llvm::zip(expected.bounds, output.states))
    if (state != ElementState::Defined)
      bound = -1;
  return expected;
}

Judgement judgeDifference(const Comparison &comparison,
                          const Evaluation &expected,
                          const Evaluation &actual) {
  const Difference &first = *comparison.first;
  Shape index = first.index.value_or(Shape{});
  std::string output =
      (first.place == Difference::Place::Result ? "result " : "argument ") +
      std::to_string(first.number);
  return {.verdict = Verdict::WrongResult,
          .message =
              llvm::formatv("{0}; {1} of {2} elements differ", first.str(),
                            comparison.differing, comparison.judged),
          .difference = FirstDifference{output,
                                        {index.begin(), index.end()},
                                        first.expected,
                                        first.actual},
          .differenceMap = first.index
                               ? std::optional(mapOf(first, expected, actual))
                               : std::nullopt};
}

} // namespace

llvm::Expected<Reference>
Reference::compute(func::FuncOp original, const Case &tested,
                   std::optional<Reference> *inexact) {
  Reference reference;
  reference.function = tested.function;
  Reference unjudged = reference;
  unjudged.needsElements = false;
  VerdictError whyNot(Verdict::Unsupported, "there are no inputs to run it on");
  for (const Inputs &inputs : tested.runs) {
    llvm::Expected<Evaluation> expected =
        evaluate(original, inputs, {.isOriginal = true});
    if (!expected) {
      whyNot = takeVerdict(expected.takeError());
    } else if (compare(*expected, *expected).judged > 0) {
      reference.runs.push_back({&inputs, std::move(*expected)});
    } else if (restsOnRounding(*expected)) {
      whyNot = {Verdict::Unsupported,
                "every result rests on how an inexact float was rounded"};
      unjudged.runs.push_back({&inputs, std::move(*expected)});
    } else {
      whyNot = {Verdict::UndefinedInput,
                "the function gives no defined element"};
    }
  }
  if (inexact && !unjudged.runs.empty())
    *inexact = std::move(unjudged);
  if (reference.runs.empty())
    return makeError(whyNot.verdict, whyNot.text);
  return reference;
}

llvm::Error Reference::dropRuns(
    function_ref<std::optional<std::string>(const Inputs &)> objection) {
  std::optional<std::string> words;
  std::erase_if(runs, [&](const Run &run) {
    words = objection(*run.inputs);
    return words.has_value();
  });
  return runs.empty() && words ? makeError(Verdict::UndefinedInput, *words)
                               : llvm::Error::success();
}

Judgement Reference::judge(ModuleOp program, KernelLauncher *launcher,
                           ModuleOp source) const {
  llvm::Expected<func::FuncOp> entry = findFunction(program, function);
  if (!entry)
    return {Verdict::Unsupported, toString(entry.takeError())};
  if (entry->getNumResults() != runs.front().expected.results.size())
    return {Verdict::Unsupported,
            "the signature changed: the number of results differs"};
  return judge([&](const Inputs &inputs) -> llvm::Expected<Evaluation> {
    llvm::Expected<Evaluation> actual =
        evaluate(*entry, inputs,
                 {.launcher = launcher,
                  .tripLimit = tripLimitAfter(steps()),
                  .maySpeculate = true});
    if (!actual || !source)
      return actual;
    llvm::Expected<Evaluation> interpreted =
        evaluate(source.lookupSymbol<func::FuncOp>(function), inputs,
                 {.maySpeculate = true});
    if (!interpreted)
      return interpreted;
    inheritUncertainty(*actual, *interpreted);
    return actual;
  });
}

Judgement Reference::judge(
    function_ref<llvm::Expected<Evaluation>(const Inputs &)> run) const {
  uint64_t judged = 0;
  for (const Run &known : runs) {
    auto onThisRun = [&](Judgement judgement) {
      judgement.inputs = *known.inputs;
      return judgement;
    };
    llvm::Expected<Evaluation> actual = run(*known.inputs);
    if (!actual)
      return onThisRun(judgeFailure(actual.takeError()));
    Comparison comparison = compare(known.expected, *actual);
    if (comparison.differing > 0)
      return onThisRun(judgeDifference(comparison, known.expected, *actual));
    judged += comparison.judged;
  }
  if (judged == 0 && needsElements)
    return {Verdict::Unsupported,
            "no element of the compiled program can be judged"};
  return {Verdict::Pass,
          llvm::formatv("{0} element{1} agreed in {2} run{3}", judged,
                        judged == 1 ? "" : "s", runs.size(),
                        runs.size() == 1 ? "" : "s")};
}

uint64_t Reference::steps() const {
  return llvm::sum_of(
      llvm::map_range(runs, [](const Run &run) { return run.expected.steps; }));
}

void addExpectedOutputs(func::FuncOp original, Judgement &finding) {
  if (!finding.inputs ||
      !llvm::is_contained({Verdict::WrongResult, Verdict::IndexMismatch,
                           Verdict::MemoryFault, Verdict::Race},
                          finding.verdict))
    return;
  std::optional<Evaluation> evaluation =
      llvm::expectedToOptional(evaluate(original, *finding.inputs));
  if (!evaluation)
    return;
  for (auto [number, result] : llvm::enumerate(evaluation->results))
    finding.expected.push_back(
        toExpected("result " + std::to_string(number), result));
  for (auto [number, argument] : llvm::enumerate(evaluation->arguments))
    if (argument)
      finding.expected.push_back(
          toExpected("argument " + std::to_string(number), *argument));
}

std::optional<std::string> findDoubtfulRun(ModuleOp before, StringRef function,
                                           const Judgement &finding) {
  auto entry = before.lookupSymbol<func::FuncOp>(function);
  if (finding.verdict != Verdict::WrongResult || finding.difference ||
      !finding.inputs || !entry)
    return std::nullopt;
  auto runs = [&](bool checksEmptySlices) {
    return !llvm::errorToBool(
        evaluate(entry, *finding.inputs,
                 {.checksEmptySlices = checksEmptySlices, .maySpeculate = true})
            .takeError());
  };
  if (runs(true) || !runs(false))
    return std::nullopt;
  return "an empty slice starts outside its source: MLIR's tiling makes such "
         "slices, and its runtime verification refuses them";
}

Judgement judgementOf(const VerdictError &error) {
  return {.verdict = error.verdict,
          .message = error.text,
          .dispute = error.dispute};
}

Judgement judgementOf(llvm::Error error) {
  std::vector<std::string> frames;
  error = llvm::handleErrors(std::move(error), [&](const CrashError &crash) {
    frames = crash.frames;
    return makeError(crash.verdict, crash.text);
  });
  Judgement judgement = judgementOf(takeVerdict(std::move(error)));
  judgement.frames = std::move(frames);
  return judgement;
}

} // namespace shapefuzz
