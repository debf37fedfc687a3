#include "reduce/editor.h"

#include "check/reference.h"
#include "check/resources.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/interpreter.h"
#include "process/messages.h"
#include "reduce/reductions.h"
#include "llvm/ADT/ScopeExit.h"

namespace shapefuzz {

using namespace mlir;

struct Editor::Request {
  Syntax syntax = Syntax::Custom;
  /// Without one, the case is only rewritten.
  std::optional<Edit> edit;
  std::optional<Size> limit;
  uint64_t stepLimit = EvaluationOptions().stepLimit;
  /// Without one, it is that of the last request.
  std::optional<Case> tested;
};

struct Editor::Answer {
  size_t sites = 0;
  std::optional<SizedCase> candidate;
  std::string whyNone;
  /// Without an edit: for the edits of that case.
  uint64_t stepLimit = 0;
};

namespace {

/// The text has no `module` around it where the parser would add the same.
std::string print(ModuleOp program, Syntax syntax) {
  std::string text;
  llvm::raw_string_ostream os(text);
  program.print(os, OpPrintingFlags().assumeVerified().printGenericOpForm(
                        syntax != Syntax::Custom));
  Block *body = program.getBody();
  bool isImplied =
      syntax == Syntax::Custom && program->getAttrs().empty() &&
      !(llvm::hasSingleElement(*body) && isa<ModuleOp>(body->front()));
  if (!isImplied)
    return text;
  std::string bare;
  bool inside = false;
  for (StringRef line : llvm::split(StringRef(text).rtrim(), '\n')) {
    if (line == (inside ? "}" : "module {"))
      inside = !inside;
    else
      bare.append(inside ? line.substr(2).rtrim() : line).append("\n");
  }
  return bare;
}

/// The steps that a candidate made of `base` may take. An edit can make a loop
/// endless, or bring a program that only the prover judges just within reach.
uint64_t stepLimitAfter(const Case &base, ModuleOp program) {
  constexpr uint64_t kLeast = 3'000'000;
  auto function = lookupFunction(program, base.function);
  std::optional<Reference> reference =
      function && !function.isExternal() && !base.runs.empty()
          ? llvm::expectedToOptional(Reference::compute(function, base))
          : std::nullopt;
  return std::min(kLeast + (reference ? 4 * reference->steps() : 0),
                  EvaluationOptions().stepLimit);
}

/// MLIR's verifier reads past an empty permutation, and may fill the memory.
bool upsetsVerifier(ModuleOp program) {
  return program
      .walk([](linalg::TransposeOp op) {
        return op.getPermutation().empty() ? WalkResult::interrupt()
                                           : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Leaves the case with a run that is defined and has something to judge, or
/// with none if `mayHaveNone` and the interpreter cannot tell. The run has no
/// blind spots but those that are `allowed`, if that is given.
llvm::Error settleRun(Case &tested, ModuleOp program, ProgramLevel level,
                      InputMaker guess, bool mayHaveNone,
                      const BlindSpots *allowed, uint64_t stepLimit) {
  auto function = lookupFunction(program, tested.function);
  auto checkBlindSpots = [&] {
    return !allowed || allowed->includes(blindSpotsOf(tested, program))
               ? llvm::Error::success()
               : makeError(Verdict::UndefinedInput, "it has a new blind spot");
  };
  if (!function || function.isExternal() || !canInterpret(function))
    return checkBlindSpots();
  auto judge = [&] {
    llvm::Error error =
        Reference::computeWithin(stepLimit, function, tested).takeError();
    if (!error)
      error = checkBlindSpots();
    return error ? judgementOf(std::move(error)) : Judgement();
  };
  Judgement whyNot = judge();
  std::vector<Inputs> guesses;
  bool isOutOfReach = tested.runs.empty()
                          ? isTooLargeToRun(function, stepLimit)
                          : whyNot.verdict == Verdict::Unsupported;
  if (whyNot.verdict != Verdict::Pass && guess && !isOutOfReach)
    if (llvm::Error error = guess(function, 0, level, {}).moveInto(guesses))
      whyNot = judgementOf(std::move(error));
  for (auto run = guesses.begin();
       run != guesses.end() && whyNot.verdict != Verdict::Pass; ++run) {
    tested.runs = {*run};
    whyNot = judge();
  }
  if (whyNot.verdict == Verdict::Pass)
    return llvm::Error::success();
  tested.runs.clear();
  return mayHaveNone && whyNot.verdict == Verdict::Unsupported
             ? checkBlindSpots()
             : makeError(whyNot.verdict, whyNot.message);
}

} // namespace

Editor::Editor(MLIRContext &context, std::optional<ProgramLevel> level,
               InputMaker makeInputs, std::function<bool()> stop)
    : context(context), level(level), makeInputs(makeInputs),
      stop(std::move(stop)), assistant([this](StringRef message) {
        if (!std::exchange(isLimited, true) && !LLVM_ADDRESS_SANITIZER_BUILD)
          limitMemory();
        return encode(serve(decode<Request>(message)));
      }) {}

Editor::Answer Editor::serve(const Request &request) {
  if (request.tested) {
    base = *request.tested;
    blindSpots.reset();
  }
  // An edit gets as long as a pass does.
  enterPhase(Phase::Compiling);
  llvm::scope_exit idle([&] { enterPhase(Phase::Idle); });
  std::optional<MLIRContext> bare;
  MLIRContext &chosen = request.syntax == Syntax::Opaque
                            ? bare.emplace(MLIRContext::Threading::DISABLED)
                            : context;
  chosen.allowUnregisteredDialects();
  DiagnosticLog silence(chosen);

  Answer answer;
  auto refuse = [&](llvm::Error error) {
    return Answer{.sites = answer.sites, .whyNone = toString(std::move(error))};
  };
  llvm::Expected<Program> parsed = parseProgram(base.program, chosen);
  if (!parsed)
    return refuse(parsed.takeError());
  // What the compiler itself makes of a program is a fair input.
  bool isOurEdit =
      request.edit && request.syntax != Syntax::Opaque &&
      allReductions()[request.edit->reduction].apply != applyEarlierTransforms;
  if (level && isOurEdit && !blindSpots)
    blindSpots = blindSpotsOf(base, **parsed);
  Draft draft(std::move(*parsed), base);
  if (const std::optional<Edit> &edit = request.edit) {
    Sites sites(edit->begin, edit->end);
    allReductions()[edit->reduction].apply(draft, sites);
    answer.sites = sites.count();
    if (edit->begin == edit->end)
      return answer;
  }
  draft.tidy();
  if (upsetsVerifier(draft.module()))
    return answer;
  if (llvm::Error error = verifyProgram(draft.module()))
    return refuse(std::move(error));

  Case made{print(draft.module(), request.syntax),
            draft.function,
            {},
            draft.schedule};
  if (draft.inputs)
    made.runs = {*draft.inputs};
  llvm::Expected<Program> program = parseProgram(made.program, chosen);
  if (!program)
    return refuse(program.takeError());
  auto isTooLarge = [&] {
    return request.limit && sizeOf(made, **program) >= *request.limit;
  };
  if (isTooLarge())
    return answer;
  if (level)
    if (llvm::Error error = settleRun(
            made, **program, *level,
            draft.inputsAreGuessed || !draft.inputs ? makeInputs : nullptr,
            base.runs.empty() || !request.edit,
            isOurEdit ? &*blindSpots : nullptr, request.stepLimit))
      return refuse(std::move(error));
  if (isTooLarge())
    return answer;
  answer.candidate = {made, sizeOf(made, **program)};
  if (level && !request.edit)
    answer.stepLimit = stepLimitAfter(made, **program);
  return answer;
}

Editor::Answer Editor::ask(const Case &tested, Request request) {
  // A context renames a resource that it has seen before.
  if (StringRef(tested.program).contains("dialect_resources"))
    assistant.end();
  if (!assistant.isRunning() || tested != base)
    request.tested = base = tested;
  assistant.send(encode(request));
  std::optional<std::string> reply = assistant.receive(stop);
  return reply ? decode<Answer>(*reply)
               : Answer{.whyNone =
                            "MLIR died while it read or wrote the program"};
}

llvm::Expected<SizedCase> Editor::rewrite(const Case &tested) {
  Answer answer = ask(tested, {syntax});
  if (!answer.candidate)
    return llvm::createStringError(answer.whyNone);
  stepLimit = std::max(stepLimit, answer.stepLimit);
  return std::move(*answer.candidate);
}

size_t Editor::countSites(const SizedCase &from, size_t reduction) {
  return ask(from.tested, {syntax, Edit{reduction}}).sites;
}

std::optional<SizedCase> Editor::apply(const SizedCase &from,
                                       const Edit &edit) {
  return ask(from.tested, {syntax, edit, from.size, stepLimit}).candidate;
}

} // namespace shapefuzz
