#include "replay/lit/lit_check.h"

#include "check/changes.h"
#include "oracle/interpreter/interpreter.h"
#include "process/served_tool.h"
#include "process/vetting.h"
#include "replay/lit/function_lines.h"
#include "replay/lit/run_lines.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// What a worker is asked. All parts have been given to Target::prepare.
struct Question {
  size_t part = 0;
  /// Without one, it lists the functions.
  std::optional<std::string> function;
};

struct Answer {
  std::vector<std::string> functions;
  Outcome outcome;
  /// Only where the case needs a second look.
  std::vector<Inputs> runs;
};

bool needsSecondLook(const Judgement &judgement, const CaseRunner &runner) {
  return isFinding(judgement.verdict) ||
         (runner.baseline() && judgement.verdict == Verdict::Unsupported);
}

/// A proof is worth a second opinion only where that costs little.
bool isQuickToRun(mlir::func::FuncOp function) {
  constexpr int64_t kMostElements = 1 << 16;
  auto isLarge = [](mlir::Type type) {
    auto shaped = llvm::dyn_cast<mlir::ShapedType>(type);
    return shaped && shaped.hasRank() &&
           countElements(llvm::filter_to_vector(shaped.getShape(),
                                                mlir::ShapedType::isStatic))
                   .value_or(INT64_MAX) > kMostElements;
  };
  return !isTooLargeToRun(function, 16 * kMostElements) &&
         !function
              ->walk([&](mlir::Operation *op) {
                return mlir::WalkResult(llvm::failure(
                    llvm::any_of(op->getOperandTypes(), isLarge)));
              })
              .wasInterrupted();
}

/// Checks the parts of a file under one RUN line. One worker screens them all,
/// so that a tool starts once for each pass.
class RunCheck {
public:
  RunCheck(const RunLine &run, std::vector<std::string> parts,
           CaseRunner &runner, InputMaker makeInputs, LitFile &file)
      : run(run), parts(std::move(parts)), runner(runner),
        makeInputs(makeInputs), file(file) {
    // The later passes count on each earlier one.
    schedule.pipeline = "lit";
  }

  void checkAll() {
    runner.setToolFlags(run.toolFlags);
    for (size_t part = 0; part < parts.size(); ++part)
      checkPart(part);
  }

private:
  Answer screen(const Workbench &bench, Case tested) const {
    // Many functions need no inputs: they are not changed, or can be proved.
    Outcome look = checkCase(bench, tested, {.assignBlame = false});
    const Judgement &seen = look.judgement;
    for (const Step &step : schedule.steps)
      if (llvm::Error error = seen.verdict == Verdict::ToolError
                                  ? bench.target.validate(step)
                                  : llvm::Error::success())
        return {
            .outcome = {{Verdict::Unsupported, toString(std::move(error))}}};
    if ((seen.verdict != Verdict::Unsupported && !seen.proved) ||
        !seen.changed || !seen.declined.empty())
      return {.outcome = look};
    llvm::Expected<Ir> input = bench.target.import(tested);
    if (!input)
      return {.outcome = {judgementOf(input.takeError())}};
    mlir::func::FuncOp function = functionIn(*input, tested.function);
    if (!function || (seen.proved && !isQuickToRun(function)))
      return {.outcome = look};
    enterPhase(Phase::Interpreting);
    std::optional<Judgement> whyNoRuns;
    if (llvm::Error error = makeInputs(function, /*seed=*/0, level, schedule)
                                .moveInto(tested.runs))
      whyNoRuns = judgementOf(std::move(error));
    bool triesSamples = whyNoRuns &&
                        whyNoRuns->verdict == Verdict::Unsupported &&
                        !seen.proved && canInterpret(function);
    Answer answer{.outcome = checkCase(bench, tested,
                                       {.assignBlame = false,
                                        .prove = false,
                                        .triesSamples = triesSamples})};
    Judgement &judgement = answer.outcome.judgement;
    if (seen.proved && !isFinding(judgement.verdict))
      return {.outcome = look};
    if (whyNoRuns && !isConclusion(judgement.verdict) &&
        !judgement.lostFunction) {
      judgement.verdict = whyNoRuns->verdict;
      judgement.message =
          triesSamples
              ? whyNoRuns->message + "; of samples: " + judgement.message
              : whyNoRuns->message;
    }
    judgement.changed = true;
    if (needsSecondLook(judgement, runner))
      answer.runs = std::move(tested.runs);
    return answer;
  }

  Answer reply(const Workbench &bench, const Question &question) {
    if (std::exchange(isFirstQuestion, false))
      bench.target.prepare(llvm::ArrayRef(parts).drop_front(question.part),
                           schedule, 3 * bench.passLimit);
    if (question.function)
      return screen(bench,
                    {parts[question.part], *question.function, {}, schedule});
    Answer answer;
    if (llvm::Error error = bench.target.listFunctions(parts[question.part])
                                .moveInto(answer.functions))
      answer.outcome.judgement = {Verdict::Unsupported,
                                  "the compiler does not read it: " +
                                      toString(std::move(error))};
    return answer;
  }

  Answer ask(const Question &question) {
    if (!worker)
      worker = runner.startWorker(
          runner.limit(), [&](const Workbench &bench, StringRef request) {
            return encode(reply(bench, decode<Question>(request)));
          });
    llvm::Expected<std::string> bytes = worker->ask(encode(question));
    Answer answer = bytes ? decode<Answer>(*bytes)
                          : Answer{.outcome = {judgementOf(bytes.takeError())}};
    // A pass that fails so may have damaged the worker.
    if (!bytes || answer.outcome.stepToIsolate)
      worker.reset();
    return answer;
  }

  void checkPart(size_t part) {
    FunctionLines lines(parts[part]);
    Answer listed;
    if (llvm::Error error = vetProgram(parts[part], file.path))
      listed.outcome.judgement = {Verdict::Unsupported,
                                  toString(std::move(error))};
    else
      listed = ask({part});
    Judgement &refusal = listed.outcome.judgement;
    if (refusal.verdict != Verdict::Pass) {
      refusal = {Verdict::Unsupported, refusal.message};
      for (const std::string &name : lines.names())
        add(lines.take(name), {.function = name}, refusal);
      return;
    }
    std::set<std::string> seen;
    for (const std::string &name : listed.functions) {
      auto start = std::chrono::steady_clock::now();
      Case tested{parts[part], name, {}, schedule};
      Judgement judgement =
          seen.insert(name).second
              ? check(part, tested)
              : Judgement{Verdict::Unsupported,
                          "a function of another module has the same name"};
      add(lines.take(name), std::move(tested), std::move(judgement));
      file.entries.back().seconds =
          std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                        start)
              .count();
    }
  }

  Judgement check(size_t part, Case &tested) {
    Answer answer = ask({part, tested.function});
    Judgement judgement = answer.outcome.judgement;
    tested.runs = std::move(answer.runs);
    if (needsSecondLook(judgement, runner)) {
      bool changed = judgement.changed;
      runner.triesSamples = isFinding(judgement.verdict) && tested.runs.empty();
      judgement = runner.check(tested, answer.outcome).judgement;
      judgement.changed |= changed;
    }
    if (!judgement.declined.empty() && !isFinding(judgement.verdict))
      return {.verdict = Verdict::Unsupported,
              .message = "a pass fails: " + judgement.declined.front(),
              .nothingRan = true};
    return judgement;
  }

  void add(size_t line, Case tested, Judgement judgement) {
    if (!isFinding(judgement.verdict)) {
      tested.program.clear();
      tested.runs.clear();
      judgement.inputs.reset();
    }
    tested.schedule = run.schedule;
    file.entries.push_back(
        {line, run.line,
         runner.reportOf(std::move(tested), std::move(judgement))});
  }

  const RunLine &run;
  Schedule schedule = run.schedule;
  std::vector<std::string> parts;
  CaseRunner &runner;
  InputMaker makeInputs;
  LitFile &file;
  /// A compiler of models need not keep a NaN.
  ProgramLevel level = runner.targetOptions().kind->takesConfiguration
                           ? ProgramLevel::Model
                           : ProgramLevel::Any;
  std::unique_ptr<Worker> worker;
  /// Each worker has its own.
  bool isFirstQuestion = true;
};

} // namespace

LitFile checkLitFile(const std::string &path, StringRef text,
                     CaseRunner &runner, const std::set<std::string> &options,
                     InputMaker makeInputs) {
  LitFile file{path};
  ServedTool served(runner.passTool());
  std::vector<RunLine> runs = readRunLines(text, path, options);
  if (runs.empty())
    file.skips.push_back({1, "it has no RUN line"});
  for (auto [number, run] : llvm::enumerate(runs)) {
    if (!run.whySkipped.empty()) {
      file.skips.push_back({run.line, "the RUN line: " + run.whySkipped});
      continue;
    }
    if (llvm::any_of(
            llvm::ArrayRef(runs).take_front(number),
            [&](const RunLine &earlier) { return earlier.doesTheSameAs(run); }))
      continue;
    llvm::Expected<std::vector<TestPart>> parts = partsUnder(run, text);
    if (!parts) {
      file.skips.push_back(
          {run.line, "the RUN line: " + toString(parts.takeError())});
      continue;
    }
    std::vector<std::string> texts;
    for (TestPart &part : *parts) {
      if (part.expectsError)
        file.skips.push_back({part.line, "the part expects an error"});
      else
        texts.push_back(std::move(part.text));
    }
    RunCheck(run, std::move(texts), runner, makeInputs, file).checkAll();
  }
  return file;
}

} // namespace shapefuzz
