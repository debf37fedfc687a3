#include "fuzz/check/reference.h"

#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

namespace {

llvm::Expected<Evaluation> evaluateOriginal(func::FuncOp original,
                                            const Inputs &inputs) {
  llvm::Expected<Evaluation> evaluation = evaluate(original, inputs);
  if (!evaluation || compare(*evaluation, *evaluation).judged > 0)
    return evaluation;
  if (llvm::any_of(evaluation->results, [](const Output &result) {
        return llvm::is_contained(result.states, ElementState::NotJudged);
      }))
    return makeError(Verdict::Unsupported,
                     "every result rests on how an inexact float was rounded");
  return makeError(Verdict::UndefinedInput,
                   "the function gives no defined element");
}

Judgement judgeFailure(llvm::Error error) {
  // The original took these inputs, so a plain error is about the pass having
  // changed the signature, which some passes are for.
  bool inputsFit = error.isA<VerdictError>();
  Judgement judgement = judgementOf(std::move(error));
  if (!inputsFit)
    return {Verdict::Unsupported,
            "the signature changed: " + judgement.message};
  if (judgement.verdict == Verdict::UndefinedInput)
    return {Verdict::WrongResult,
            "undefined behaviour that the original did not have: " +
                judgement.message};
  return judgement;
}

Judgement judgeDifference(const Comparison &comparison) {
  const Difference &first = *comparison.first;
  Shape index = first.index.value_or(Shape{});
  std::string output =
      (first.place == Difference::Place::Result ? "result " : "argument ") +
      std::to_string(first.number);
  return {
      .verdict = Verdict::WrongResult,
      .message = llvm::formatv("{0}; {1} of {2} elements differ", first.str(),
                               comparison.differing, comparison.judged),
      .difference = FirstDifference{
          output, {index.begin(), index.end()}, first.expected, first.actual}};
}

} // namespace

llvm::Expected<Reference> Reference::compute(func::FuncOp original,
                                             const Case &tested) {
  Reference reference;
  reference.function = tested.function;
  VerdictError whyNot(Verdict::Unsupported, "there are no inputs to run it on");
  for (const Inputs &inputs : tested.runs) {
    if (llvm::Expected<Evaluation> expected =
            evaluateOriginal(original, inputs))
      reference.runs.push_back({&inputs, std::move(*expected)});
    else
      whyNot = takeVerdict(expected.takeError());
  }
  if (reference.runs.empty())
    return makeError(whyNot.verdict, whyNot.text);
  return reference;
}

Judgement Reference::judge(ModuleOp program, KernelLauncher *launcher,
                           ModuleOp source) const {
  llvm::Expected<func::FuncOp> entry = findFunction(program, function);
  if (!entry)
    return {Verdict::Unsupported, toString(entry.takeError())};
  uint64_t judged = 0;
  for (const Run &run : runs) {
    auto onThisRun = [&](Judgement judgement) {
      judgement.inputs = *run.inputs;
      return judgement;
    };
    if (entry->getNumResults() != run.expected.results.size())
      return {Verdict::Unsupported,
              "the signature changed: the number of results differs"};
    llvm::Expected<Evaluation> actual =
        evaluate(*entry, *run.inputs, {.launcher = launcher});
    if (!actual)
      return onThisRun(judgeFailure(actual.takeError()));
    if (source) {
      llvm::Expected<Evaluation> interpreted =
          evaluate(source.lookupSymbol<func::FuncOp>(function), *run.inputs);
      if (!interpreted)
        return onThisRun(judgeFailure(interpreted.takeError()));
      inheritUncertainty(*actual, *interpreted);
    }
    Comparison comparison = compare(run.expected, *actual);
    if (comparison.differing > 0)
      return onThisRun(judgeDifference(comparison));
    judged += comparison.judged;
  }
  if (judged == 0)
    return {Verdict::Unsupported,
            "no element of the compiled program can be judged"};
  return {Verdict::Pass,
          llvm::formatv("{0} element{1} agreed in {2} run{3}", judged,
                        judged == 1 ? "" : "s", runs.size(),
                        runs.size() == 1 ? "" : "s")};
}

Judgement judgementOf(const VerdictError &error) {
  return {error.verdict, error.text};
}

Judgement judgementOf(llvm::Error error) {
  return judgementOf(takeVerdict(std::move(error)));
}

} // namespace shapefuzz
