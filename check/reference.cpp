#include "check/reference.h"

#include "mlir/IR/TypeUtilities.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr uint64_t kStepsOfLongRun = 100'000'000;

bool restsOnRounding(const Evaluation &evaluation) {
  return llvm::any_of(evaluation.outputs(), [](const auto &output) {
    return llvm::is_contained(output.second->states, ElementState::NotJudged);
  });
}

/// Such a value is not judged for its own sake, and in f64 neither.
bool hasInfiniteOrNan(const Inputs &inputs) {
  return llvm::any_of(inputs, [](const Tensor &input) {
    return input.type.isFloat() &&
           llvm::any_of(input.elements, [&](uint64_t bits) {
             return !std::isfinite(input.type.toDouble(bits));
           });
  });
}

Judgement changedSignature(const llvm::Twine &how) {
  return {.verdict = Verdict::Unsupported,
          .message = ("the signature changed: " + how).str(),
          .lostFunction = true};
}

/// Passes that emulate a type or choose a layout do that. The entry point of
/// one of IREE's modules declares only buffer views, and has its body's types
/// here.
bool declaresOtherResults(func::FuncOp function, const Evaluation &expected) {
  return !function->hasAttr("iree.abi.stub") &&
         !llvm::equal(
             function.getResultTypes(), expected.results,
             [](Type type, const Output &output) {
               auto shaped = dyn_cast<ShapedType>(type);
               std::optional<ElementType> element =
                   ElementType::of(getElementTypeOrSelf(type));
               return !element ||
                      (element == output.tensor.type &&
                       (!shaped || !shaped.hasRank() ||
                        shaped.getRank() == std::ssize(output.tensor.shape)));
             });
}

/// Tests write such an op for any use of a value, and mean no effect by it.
std::optional<std::string> disputeOverCalls(const Evaluation &expected,
                                            const Evaluation &actual,
                                            bool onlyOrderDiffers) {
  auto countOf = [](const Evaluation &evaluation) {
    const Output *calls = evaluation.find(kOrderOfCalls);
    return calls ? calls->states.size() : 0;
  };
  if (llvm::all_of(expected.unknowns,
                   [](StringRef name) { return name.starts_with('@'); }) ||
      (!onlyOrderDiffers && countOf(expected) == countOf(actual)))
    return std::nullopt;
  return "unknown ops run in another order, or another number of times: MLIR "
         "gives them any effect, but tests mean none by them";
}

/// Which outputs some run has shown well enough for a `pass`.
class Sight {
public:
  void add(const Evaluation &expected, const Comparison &comparison) {
    for (auto [output, coverage] :
         llvm::zip(expected.outputs(), comparison.coverage)) {
      if (coverage.uncounted > coverage.counted)
        hidden.insert(output.first);
      else if (coverage.counted > 0)
        seen.insert(output.first);
      // An empty output agrees in its shape.
      agreed += coverage.counted + output.second->states.empty();
    }
  }

  Judgement judgement(size_t runs) const {
    for (const std::string &output : hidden)
      if (!seen.contains(output))
        return {Verdict::Unsupported,
                "most elements of " + output +
                    " rest on how inexact floats were rounded, so a wrong one "
                    "would not show"};
    return {Verdict::Pass,
            llvm::formatv("{0} element{1} agreed in {2} run{3}", agreed,
                          agreed == 1 ? "" : "s", runs, runs == 1 ? "" : "s")};
  }

private:
  std::set<std::string> hidden;
  std::set<std::string> seen;
  uint64_t agreed = 0;
};

Judgement judgeFailure(llvm::Error error) {
  // The original took these inputs, so a plain error is about the pass having
  // changed the signature, which some passes are for.
  bool inputsFit = error.isA<VerdictError>();
  Judgement judgement = judgementOf(std::move(error));
  if (!inputsFit)
    return changedSignature(judgement.message);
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
    return *evaluation.find(first.output);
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

Output outputOf(ModuleResult result) {
  int64_t width = result.tensor.type.packedWidth();
  Output output = Output::exactly(std::move(result.tensor));
  for (UninitialisedRange &range : result.uninitialised) {
    int64_t begin = 8 * range.begin / width;
    int64_t end = std::min<uint64_t>(llvm::divideCeil(8 * range.end, width),
                                     output.states.size());
    for (int64_t position = begin; position < end; ++position) {
      output.states[position] = ElementState::Uninitialised;
      output.tensor.elements[position] = 0;
    }
    output.origins.push_back({begin, end, std::move(range.origin)});
  }
  return output;
}

Judgement judgeDifference(const Comparison &comparison,
                          const Evaluation &expected,
                          const Evaluation &actual) {
  const Difference &first = *comparison.first;
  Shape index = first.index.value_or(Shape{});
  return {.verdict = Verdict::WrongResult,
          .message =
              llvm::formatv("{0}; {1} of {2} elements differ", first.str(),
                            comparison.differing, comparison.judged),
          .difference = FirstDifference{first.output,
                                        {index.begin(), index.end()},
                                        first.expected,
                                        first.actual},
          .differenceMap = first.index
                               ? std::optional(mapOf(first, expected, actual))
                               : std::nullopt};
}

Comparison compareInAnyOrder(Evaluation expected, Evaluation actual) {
  for (Evaluation *evaluation : {&expected, &actual})
    evaluation->effects = std::move(evaluation->sortedEffects);
  return compare(expected, actual);
}

} // namespace

llvm::Expected<Reference>
Reference::compute(func::FuncOp original, const Case &tested, bool isCompiled) {
  return computeWithin(EvaluationOptions().stepLimit, original, tested,
                       isCompiled);
}

llvm::Expected<Reference> Reference::computeWithin(uint64_t stepLimit,
                                                   func::FuncOp original,
                                                   const Case &tested,
                                                   bool isCompiled) {
  Reference reference;
  reference.function = tested.function;
  VerdictError whyNot(Verdict::Unsupported, "there are no inputs to run it on");
  // What a compiler's own IR calls, it means something by.
  std::set<std::string> none;
  for (const Inputs &inputs : tested.runs) {
    llvm::Expected<Evaluation> expected =
        evaluate(original, inputs,
                 {.stepLimit = stepLimit,
                  .isOriginal = !isCompiled,
                  .maySpeculate = isCompiled,
                  .allowedUnknowns = isCompiled ? &none : nullptr});
    if (!expected)
      whyNot = takeVerdict(expected.takeError());
    else if (expected->outputs().empty())
      whyNot = {Verdict::Unsupported, "the function has no result to compare"};
    else if (!restsOnRounding(*expected) &&
             compare(*expected, *expected).judged == 0)
      whyNot = {Verdict::UndefinedInput, kNoDefinedElement};
    else
      reference.runs.push_back(
          {&inputs, std::move(*expected), {original, inputs}});
  }
  if (reference.runs.empty())
    return makeError(whyNot.verdict, whyNot.text);
  return reference;
}

std::vector<Reference> Reference::eachRun() const {
  std::vector<Reference> all(runs.size());
  for (auto [one, run] : llvm::zip(all, runs)) {
    one.function = function;
    one.runs.push_back(run);
  }
  return all;
}

Reference Reference::withOneRun(const std::optional<Inputs> &inputs) const {
  Reference one;
  one.function = function;
  one.runs.push_back(*std::ranges::max_element(runs, {}, [&](const Run &run) {
    return std::pair(*run.inputs == inputs, run.expected.steps);
  }));
  return one;
}

bool Reference::meetsSpecialFloat() const {
  return llvm::any_of(
      runs, [](const Run &run) { return run.expected.metSpecialFloat; });
}

bool Reference::needsMoreThanResults() const {
  return llvm::any_of(runs, [](const Run &run) {
    const Evaluation &expected = run.expected;
    return !expected.unknowns.empty() || !expected.printed.empty() ||
           (expected.results.empty() && !expected.effects.empty());
  });
}

void Reference::keepToResults() {
  for (Run &run : runs) {
    run.expected.globals.clear();
    run.expected.effects.clear();
  }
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
    return {.verdict = Verdict::Unsupported,
            .message = toString(entry.takeError()),
            .lostFunction = true};
  if (entry->getNumResults() != runs.front().expected.results.size())
    return changedSignature("the number of results differs");
  if (declaresOtherResults(*entry, runs.front().expected))
    return changedSignature("a result has another type");
  auto run = [&](const Inputs &inputs) -> llvm::Expected<Evaluation> {
    llvm::Expected<Evaluation> actual =
        evaluate(*entry, inputs,
                 {.launcher = launcher,
                  .stepLimit = std::clamp(2000 * steps(), 3 * kStepsOfLongRun,
                                          EvaluationOptions().stepLimit),
                  .tripLimit = tripLimitAfter(steps()),
                  .maySpeculate = true,
                  .allowedUnknowns = &runs.front().expected.unknowns});
    const Run &known = *llvm::find_if(
        runs, [&](const Run &each) { return each.inputs == &inputs; });
    if (!actual || !source || compare(known.expected, *actual).differing == 0)
      return actual;
    llvm::Expected<Evaluation> interpreted = evaluate(
        lookupFunction(source, function), inputs, {.maySpeculate = true});
    if (!interpreted)
      return interpreted;
    inheritUncertainty(*actual, *interpreted);
    return actual;
  };
  return judge(run, launcher ? nullptr : *entry);
}

Judgement Reference::judge(Runner run, func::FuncOp interpreted) const {
  Sight sight;
  std::optional<Judgement> obstacle;
  size_t judged = 0;
  uint64_t spent = 0;
  for (const Run &known : runs) {
    // Padding can make each run of a small program take a minute.
    if (spent > std::max(kStepsOfLongRun, 1000 * steps()))
      break;
    auto onThisRun = [&](Judgement judgement) {
      judgement.inputs = *known.inputs;
      return judgement;
    };
    llvm::Expected<Evaluation> actual = run(*known.inputs);
    if (!actual) {
      Judgement failure = onThisRun(judgeFailure(actual.takeError()));
      // The next run may still show a fault. A second obstacle is taken for the
      // rule, as each may have cost a time limit.
      if (isFinding(failure.verdict) || obstacle)
        return failure;
      obstacle = std::move(failure);
      continue;
    }
    for (const auto &[symbol, contents] : known.expected.globals)
      if (auto now = actual->globals.find(symbol);
          now == actual->globals.end() ||
          now->second.tensor.shape != contents.tensor.shape ||
          now->second.tensor.type != contents.tensor.type)
        return {Verdict::Unsupported,
                "the global @" + symbol +
                    " is no longer public, or has another type"};
    Comparison comparison = compare(known.expected, *actual);
    std::optional<Evaluation> tightened;
    if (comparison.differing == 0 &&
        llvm::any_of(comparison.coverage, std::mem_fn(&Coverage::uncounted)) &&
        !hasInfiniteOrNan(*known.inputs) &&
        known.wide.tighten(tightened.emplace(known.expected), *actual,
                           interpreted))
      comparison = compare(*tightened, *actual);
    if (comparison.differing > 0) {
      Judgement finding = onThisRun(judgeDifference(
          comparison, tightened ? *tightened : known.expected, *actual));
      if (known.expected.effects.empty())
        return finding;
      comparison = compareInAnyOrder(known.expected, *actual);
      finding.dispute =
          disputeOverCalls(known.expected, *actual, comparison.differing == 0);
      if (comparison.differing > 0 || !known.expected.hasUnorderedCalls)
        return finding;
    }
    sight.add(known.expected, comparison);
    ++judged;
    spent += actual->steps;
  }
  return obstacle ? *obstacle : sight.judgement(judged);
}

uint64_t Reference::steps() const {
  return llvm::sum_of(
      llvm::map_range(runs, [](const Run &run) { return run.expected.steps; }));
}

Evaluation evaluationOf(std::vector<ModuleResult> results, size_t arguments) {
  Evaluation evaluation;
  for (ModuleResult &result : results)
    evaluation.results.push_back(outputOf(std::move(result)));
  evaluation.arguments.resize(arguments);
  return evaluation;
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
  func::FuncOp entry = lookupFunction(before, function);
  if (!isMiscompile(finding.verdict) || !finding.inputs || !entry)
    return std::nullopt;
  auto runs = [&](EvaluationOptions options) {
    options.maySpeculate = true;
    return !llvm::errorToBool(
        evaluate(entry, *finding.inputs, options).takeError());
  };
  if (!finding.difference && !runs({.checksEmptySlices = true}) && runs({}))
    return "an empty slice lies outside its source: MLIR's tiling makes such "
           "slices, and its runtime verification refuses them";
  if (!runs({.checksRows = true}) && runs({}))
    return "a vector access leaves its row: the vectorizer and the folding of "
           "views make such accesses, and the ops' documentation leaves them "
           "undefined";
  if (!runs({.checksVectorLoads = true}) && runs({}))
    return "a vector.load leaves its memref: the op permits that, but says "
           "that a target need not";
  return std::nullopt;
}

} // namespace shapefuzz
