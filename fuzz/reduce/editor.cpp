#include "fuzz/reduce/editor.h"

#include "fuzz/check/reference.h"
#include "fuzz/reduce/reductions.h"
#include "fuzz/workers/messages.h"
#include "generator/generator.h"
#include "oracle/interpreter/interpreter.h"
#include "llvm/ADT/ScopeExit.h"

namespace shapefuzz {

using namespace mlir;

struct Editor::Request {
  Syntax syntax = Syntax::Custom;
  /// Without one, the case is only rewritten.
  std::optional<Edit> edit;
  std::optional<Size> limit;
};

struct Editor::Answer {
  size_t sites = 0;
  /// With it comes the candidate, and otherwise why there is none.
  std::optional<Size> size;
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

/// Leaves the case with a run that is defined and has something to judge, or
/// with none if `mayHaveNone` and the interpreter cannot tell. The run has no
/// blind spots but those that are `allowed`, if that is given.
llvm::Error settleRun(Case &tested, ModuleOp program, ProgramLevel level,
                      bool mayGuess, bool mayHaveNone,
                      const BlindSpots *allowed) {
  auto function = lookupFunction(program, tested.function);
  auto checkBlindSpots = [&] {
    return !allowed || allowed->includes(blindSpotsOf(tested, program))
               ? llvm::Error::success()
               : makeError(Verdict::UndefinedInput, "it has a new blind spot");
  };
  if (!function || function.isExternal() || !canInterpret(function))
    return checkBlindSpots();
  auto judge = [&] {
    llvm::Error error = Reference::compute(function, tested).takeError();
    if (!error)
      error = checkBlindSpots();
    return error ? judgementOf(std::move(error)) : Judgement();
  };
  Judgement whyNot = judge();
  std::vector<Inputs> guesses;
  if (whyNot.verdict != Verdict::Pass && mayGuess)
    if (llvm::Error error = makeInputs(function, 0, level).moveInto(guesses))
      whyNot = judgementOf(std::move(error));
  for (auto guess = guesses.begin();
       guess != guesses.end() && whyNot.verdict != Verdict::Pass; ++guess) {
    tested.runs = {*guess};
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
               std::function<bool()> stop)
    : context(context), level(level), stop(std::move(stop)),
      assistant([this](StringRef message) { return serve(message); }) {}

std::string Editor::serve(StringRef message) {
  auto request = unpack<Request>(message);
  if (!message.empty()) {
    base = decode<Case>(message);
    blindSpots.reset();
  }
  // An edit gets as long as a pass does.
  Watchdog watchdog(kDefaultPassLimit);
  watchdog.enter(Phase::Compiling);
  llvm::scope_exit idle([&] { watchdog.enter(Phase::Idle); });
  std::optional<MLIRContext> bare;
  MLIRContext &chosen = request.syntax == Syntax::Opaque
                            ? bare.emplace(MLIRContext::Threading::DISABLED)
                            : context;
  chosen.allowUnregisteredDialects();
  DiagnosticLog silence(chosen);

  Answer answer;
  auto refuse = [&](llvm::Error error) {
    return pack(answer, toString(std::move(error)));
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
      return pack(answer);
  }
  draft.tidy();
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
    return pack(answer);
  if (level)
    if (llvm::Error error = settleRun(made, **program, *level,
                                      draft.inputsAreGuessed || !draft.inputs,
                                      base.runs.empty() || !request.edit,
                                      isOurEdit ? &*blindSpots : nullptr))
      return refuse(std::move(error));
  if (isTooLarge())
    return pack(answer);
  answer.size = sizeOf(made, **program);
  return pack(answer, encode(made));
}

std::optional<std::string> Editor::ask(const Case &tested,
                                       const Request &request) {
  // A context renames a resource that it has seen before.
  if (StringRef(tested.program).contains("dialect_resources"))
    assistant.end();
  bool hasIt = assistant.isRunning() && tested == base;
  if (!hasIt)
    base = tested;
  assistant.send(pack(request, hasIt ? "" : encode(tested)));
  return assistant.receive(stop);
}

llvm::Expected<SizedCase> Editor::rewrite(const Case &tested) {
  std::optional<std::string> reply = ask(tested, {syntax});
  if (!reply)
    return llvm::createStringError(
        "MLIR died while it read or wrote the program");
  StringRef rest = *reply;
  std::optional<Size> size = unpack<Answer>(rest).size;
  if (!size)
    return llvm::createStringError(rest);
  return SizedCase{decode<Case>(rest), *size};
}

size_t Editor::countSites(const SizedCase &from, size_t reduction) {
  std::optional<std::string> reply =
      ask(from.tested, {syntax, Edit{reduction}});
  StringRef rest = reply ? StringRef(*reply) : "";
  return reply ? unpack<Answer>(rest).sites : 0;
}

std::optional<SizedCase> Editor::apply(const SizedCase &from,
                                       const Edit &edit) {
  std::optional<std::string> reply =
      ask(from.tested, {syntax, edit, from.size});
  StringRef rest = reply ? StringRef(*reply) : "";
  std::optional<Size> size = reply ? unpack<Answer>(rest).size : std::nullopt;
  if (!size)
    return std::nullopt;
  return SizedCase{decode<Case>(rest), *size};
}

} // namespace shapefuzz
