#include "tools/given_file.h"

#include "fuzz/given_program.h"
#include "generator/generator.h"
#include "oracle/interpreter/interpreter.h"
#include "replay/lit/function_lines.h"
#include "reports/quoting.h"
#include "targets/iree/kernels/lone_function.h"
#include "targets/iree/syntax/syntax.h"
#include "tools/argument_values.h"
#include "tools/file_entries.h"
#include "llvm/Support/Regex.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using namespace mlir;

char UnreadableError::ID;

namespace {

/// Checks the parts of one file.
class FileCheck {
public:
  FileCheck(const CheckArguments &arguments, CaseRunner &runner,
            MLIRContext &context)
      : arguments(arguments), runner(runner), context(context),
        kind(*runner.targetOptions().kind),
        isWholeCompile(kind.takesConfiguration &&
                       !runner.targetOptions().passes) {}

  llvm::Expected<CheckedFile> run(StringRef text) {
    auto parts = partsToJudge(text, arguments.file, takesOneEntry(), context);
    if (!parts)
      return parts.takeError();
    hasParts = parts->size() > 1;
    for (const std::string &part : *parts)
      if (llvm::Error error = checkPart(part))
        return error;
    if (entries.empty() && lost)
      entries.push_back(std::move(*lost));
    if (entries.empty())
      return llvm::createStringError(arguments.file + ": " + whyNone);
    return CheckedFile{arguments.file, std::move(entries)};
  }

private:
  bool takesOneEntry() const {
    return arguments.function || !arguments.inputs.empty();
  }

  /// The functions to judge. With `--input`, on a compiler whose front ends
  /// name the entry point after the model, the only public one stands in for
  /// @main.
  SmallVector<func::FuncOp> choose(ModuleOp program, bool isForeign) {
    SmallVector<func::FuncOp> all = entriesOf(program);
    auto exported = llvm::filter_to_vector(
        all, [](func::FuncOp function) { return function.isPublic(); });
    if (!takesOneEntry() && !all.empty())
      return isWholeCompile && !exported.empty() ? exported : all;
    std::string name = arguments.function.value_or(kMainFunction);
    if (name == kMainFunction && exported.size() == 1 &&
        (isForeign || kind.takesConfiguration))
      return exported;
    llvm::Expected<func::FuncOp> function = findFunction(program, name);
    if (function)
      return {*function};
    whyNone = toString(function.takeError());
    return {};
  }

  llvm::Error checkPart(StringRef part) {
    llvm::Expected<Program> program =
        (kind.isLinked() ? parseWithUnknownOps : parseProgram)(part, context,
                                                               arguments.file);
    if (!program && !kind.isLinked()) {
      std::string complaint = toString(program.takeError());
      return llvm::handleErrors(
          checkForeignPart(part), [&](const UnreadableError &error) {
            return llvm::make_error<UnreadableError>(
                error.getMessage() + "; nor can the linked MLIR: " + complaint);
          });
    }
    if (!program)
      return program.takeError();
    SmallVector<func::FuncOp> functions =
        choose(**program, /*isForeign=*/false);
    // IREE lowers TOSA, say, to ops that the interpreter knows.
    if (isWholeCompile
            ? !llvm::all_of(functions, canInterpret)
            : !kind.isLinked() && llvm::any_of(functions, iree::needsThreads))
      return checkForeignPart(part);
    if (functions.empty() && hasParts && !takesOneEntry())
      addUnjudged(part, kMainFunction, "this part defines no func.func");
    return checkFunctions(functions, **program, part, /*text=*/"");
  }

  /// What the oracles take a foreign part for, in a case of that function. It
  /// is null if they cannot read it: the check meets that obstacle and reports
  /// it.
  llvm::Expected<Program> meaningOf(StringRef part,
                                    const std::string &function) {
    auto form = runner.ask<std::string>(
        [&](const Workbench &bench) -> llvm::Expected<std::string> {
          Case whole{.program = part.str(), .function = function};
          if (isWholeCompile)
            whole.schedule.configuration.emplace();
          llvm::Expected<Ir> input = bench.target.import(whole);
          llvm::Expected<ModuleOp> meaning =
              input ? input->meaning() : input.takeError();
          if (meaning)
            return printProgram(*meaning);
          VerdictError whyNot = takeVerdict(meaning.takeError());
          return whyNot.verdict == Verdict::ToolError
                     ? llvm::createStringError(whyNot.text)
                     : makeError(whyNot.verdict, whyNot.text);
        });
    if (!form && !form.errorIsA<VerdictError>())
      return llvm::make_error<UnreadableError>(
          arguments.file + ": " + runner.setup().compiler +
          " cannot read it: " + toString(form.takeError()));
    return llvm::expectedToOptional(form ? readIreeDump(*form, context)
                                         : form.takeError())
        .value_or(nullptr);
  }

  /// Where the part has no meaning as a whole, or keeps them in executables.
  std::vector<std::string> listFunctions(StringRef part) {
    using Names = std::vector<std::string>;
    Names names =
        llvm::expectedToOptional(runner.ask<Names>([&](const Workbench &bench) {
          return bench.target.listFunctions(part);
        })).value_or(Names());
    if (arguments.function)
      std::erase_if(names, [&](const std::string &name) {
        return name != arguments.function;
      });
    return names;
  }

  llvm::Error checkForeignPart(StringRef part) {
    llvm::Expected<Program> program = meaningOf(part, "");
    if (!program)
      return program.takeError();
    SmallVector<func::FuncOp> functions;
    if (*program)
      functions = choose(**program, /*isForeign=*/true);
    std::vector<std::string> names;
    for (func::FuncOp function : functions)
      names.push_back(function.getName().str());
    if (names.empty() && !isWholeCompile)
      names = listFunctions(part);
    // A dump of dispatches has no entry point, and can still crash a pass.
    std::string name = arguments.function.value_or(kMainFunction);
    if (names.empty() &&
        (!*program || (name == kMainFunction && arguments.inputs.empty())))
      return check({part.str(), name}, part);
    if (isWholeCompile)
      return checkFunctions(functions, **program, part, part);
    for (const std::string &each : names) {
      llvm::Expected<Program> own = meaningOf(part, each);
      if (!own)
        return own.takeError();
      func::FuncOp function = *own ? lookupFunction(**own, each) : nullptr;
      if (llvm::Error error = function
                                  ? checkFunctions(function, **own, part, part)
                                  : check({part.str(), each}, part))
        return error;
    }
    return llvm::Error::success();
  }

  /// `program` means the same as `text`, if there is one.
  llvm::Error checkFunctions(ArrayRef<func::FuncOp> functions, ModuleOp program,
                             StringRef part, StringRef text) {
    for (func::FuncOp function : functions) {
      GivenProgram given{text.str(), function.getName().str(), function};
      if (lookupFunction(program, given.name) != function) {
        addUnjudged(part, given.name,
                    "a function of another module has the same name");
        continue;
      }
      if (!arguments.inputs.empty())
        if (llvm::Error error =
                parseInputs(arguments.inputs, function).moveInto(given.inputs))
          return error;
      if (llvm::Error error = check(given, part))
        return error;
      // Passes are free to drop a private function that nothing calls.
      if (!takesOneEntry() && !function.isPublic() &&
          entries.back().report.judgement.lostFunction) {
        lost = std::move(entries.back());
        entries.pop_back();
      }
    }
    return llvm::Error::success();
  }

  llvm::Error check(const GivenProgram &given, StringRef part) {
    entries.push_back({FunctionLines(part).take(given.name)});
    return checkGivenProgram(runner, given, arguments.seed.value_or(0))
        .moveInto(entries.back().report);
  }

  void addUnjudged(StringRef part, const std::string &name, const char *why) {
    entries.push_back(
        {FunctionLines(part).take(name),
         {{.function = name}, {Verdict::Unsupported, why}, runner.setup()}});
  }

  const CheckArguments &arguments;
  CaseRunner &runner;
  MLIRContext &context;
  const TargetKind &kind;
  bool isWholeCompile;
  bool hasParts = false;
  std::vector<CheckedFile::Entry> entries;
  std::optional<CheckedFile::Entry> lost;
  std::string whyNone;
};

/// Any bytes are a case to the fuzzer, so those that its mutator did not make
/// are known by the name that libFuzzer gives their file.
bool isFuzzerInput(StringRef bytes, StringRef path) {
  static const llvm::Regex kArtifact("(crash|timeout|oom|leak)-[0-9a-f]{40}$");
  return decodeRecipe(bytes) || kArtifact.match(path);
}

llvm::Expected<Report> checkFuzzerInput(StringRef bytes,
                                        const CheckArguments &arguments,
                                        CaseRunner &runner,
                                        MLIRContext &context) {
  if (!arguments.inputs.empty())
    return llvm::createStringError(
        arguments.file +
        " is a case of shapefuzz-fuzzer, which brings its own inputs");
  llvm::Expected<Case> tested =
      generateCase(llvm::arrayRefFromStringRef(bytes), runner.space(), context);
  if (!tested)
    return tested.takeError();
  return runner.reportOf(*tested, runner.check(*tested).judgement);
}

} // namespace

llvm::Expected<CheckedFile>
checkText(StringRef text, const CheckArguments &arguments, CaseRunner &runner) {
  auto context = createContext();
  if (!isFuzzerInput(text, arguments.file))
    return FileCheck(arguments, runner, *context).run(text);
  CheckedFile file{arguments.file, {{}}};
  if (llvm::Error error = checkFuzzerInput(text, arguments, runner, *context)
                              .moveInto(file.entries.front().report))
    return error;
  return file;
}

const Report &CheckedFile::summary() const {
  return std::ranges::min_element(entries, tellsMore,
                                  [](const Entry &entry) -> const Judgement & {
                                    return entry.report.judgement;
                                  })
      ->report;
}

ExitStatus CheckedFile::status() const {
  const Judgement &judgement = summary().judgement;
  return judgement.isOld() ? ExitStatus::Fine : exitStatusOf(judgement.verdict);
}

bool CheckedFile::passesBisection(CaseRunner &runner) const {
  return llvm::all_of(entries, [&](const Entry &entry) {
    const auto &[tested, judgement, setup] = entry.report;
    return judgement.verdict == Verdict::Pass ||
           (judgement.verdict == Verdict::Unsupported &&
            !judgement.nothingRan && tested.runs.empty() &&
            llvm::expectedToOptional(runner.toGenericForm(tested.program)));
  });
}

nlohmann::ordered_json toJson(const CheckedFile &file) {
  nlohmann::ordered_json json = toJson(file.summary());
  if (file.known)
    json["known"] = toJson(*file.known);
  for (const auto &[line, report] : file.entries)
    json["results"].push_back(
        {{"path", file.path},
         {"line", line},
         {"function", report.tested.function},
         {"verdict", toString(report.judgement.verdict).str()},
         {"message", report.judgement.message},
         {"changed", report.judgement.changed},
         {"proved", report.judgement.proved}});
  return json;
}

std::string formatText(const CheckedFile &file) {
  std::string text = formatText(file.summary());
  if (file.known)
    text +=
        oneLine("  known     " + file.known->name + ", " + file.known->link) +
        "\n";
  if (file.entries.size() == 1)
    return text;
  text += "\n";
  for (const auto &[line, report] : file.entries) {
    const Judgement &judgement = report.judgement;
    std::string how = judgement.message;
    if (judgement.verdict == Verdict::Pass && judgement.changed)
      how = judgement.proved ? "proved" : "only run";
    text += oneLine(llvm::formatv("{0}:{1}: @{2}: {3}: {4}", file.path, line,
                                  report.tested.function,
                                  toString(judgement.verdict), how)
                        .str()) +
            "\n";
  }
  return text;
}

} // namespace shapefuzz
