#include "tools/given_file.h"

#include "core/program_limits.h"
#include "fuzz/given_program.h"
#include "generator/generator.h"
#include "oracle/interpreter/interpreter.h"
#include "targets/iree/syntax/syntax.h"
#include "tools/argument_values.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using namespace mlir;

char UnreadableError::ID;

namespace {

/// A front end names the entry point after the model, so without `--function`
/// the only public function stands in for @main.
std::string entryPoint(ModuleOp program, const std::string &asked) {
  auto entries = llvm::filter_to_vector(
      program.getOps<func::FuncOp>(), [](func::FuncOp function) {
        return function.isPublic() && !function.isExternal();
      });
  return asked == Arguments().function && entries.size() == 1
             ? entries.front().getName().str()
             : asked;
}

/// `program` means the same as `given.text`.
llvm::Expected<Report> checkFunction(GivenProgram given, ModuleOp program,
                                     const Arguments &arguments,
                                     CaseRunner &runner) {
  if (llvm::Error error =
          findFunction(program, given.name).moveInto(given.function))
    return llvm::createFileError(arguments.file, std::move(error));
  if (!arguments.inputs.empty())
    if (llvm::Error error = parseInputs(arguments.inputs, given.function)
                                .moveInto(given.inputs))
      return error;
  return checkGivenProgram(runner, given, arguments.seed.value_or(0));
}

llvm::Expected<Report> checkForeignText(StringRef text,
                                        const Arguments &arguments,
                                        CaseRunner &runner,
                                        MLIRContext &context) {
  GivenProgram given{.text = text.str(), .name = arguments.function};
  llvm::Expected<std::string> form = runner.toInterpretableForm(text);
  if (!form && !form.errorIsA<VerdictError>())
    return llvm::make_error<UnreadableError>(
        arguments.file + ": " + runner.setup().compiler +
        " cannot read it: " + toString(form.takeError()));
  llvm::Expected<Program> program =
      form ? readIreeDump(*form, context) : form.takeError();
  if (!program) {
    // The check meets the same obstacle, and reports it.
    llvm::consumeError(program.takeError());
    return checkGivenProgram(runner, given, arguments.seed.value_or(0));
  }
  given.name = entryPoint(**program, given.name);
  // A dump of dispatches has no entry point, and can still crash a pass.
  if (given.name == Arguments().function && arguments.inputs.empty() &&
      !(*program)->lookupSymbol(given.name))
    return checkGivenProgram(runner, given, arguments.seed.value_or(0));
  return checkFunction(std::move(given), **program, arguments, runner);
}

/// Any bytes are a case to the fuzzer, so those that its mutator did not make
/// are known by the name that libFuzzer gives their file.
bool isFuzzerInput(StringRef bytes, StringRef path) {
  static const llvm::Regex kArtifact("(crash|timeout|oom|leak)-[0-9a-f]{40}$");
  return decodeRecipe(bytes) || kArtifact.match(path);
}

llvm::Expected<Report> checkFuzzerInput(StringRef bytes,
                                        const Arguments &arguments,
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
  return Report{*tested, runner.check(*tested).judgement,
                runner.setupFor(*tested)};
}

} // namespace

llvm::Expected<Report> checkText(StringRef text, const Arguments &arguments,
                                 CaseRunner &runner) {
  auto context = createContext();
  if (isFuzzerInput(text, arguments.file))
    return checkFuzzerInput(text, arguments, runner, *context);
  if (llvm::Error error = vetProgram(text, arguments.file))
    return error;
  TargetKind kind = runner.targetOptions().kind;
  llvm::Expected<Program> program =
      parseProgram(text, *context, arguments.file);
  if (!program && (kind == TargetKind::Iree || kind == TargetKind::Opt)) {
    std::string complaint = toString(program.takeError());
    llvm::Expected<Report> report =
        checkForeignText(text, arguments, runner, *context);
    if (!report.errorIsA<UnreadableError>())
      return report;
    return llvm::make_error<UnreadableError>(
        toString(report.takeError()) +
        "; nor can the linked MLIR: " + complaint);
  }
  if (!program)
    return program.takeError();
  GivenProgram given{.name = arguments.function};
  if (kind == TargetKind::Iree) {
    given.name = entryPoint(**program, given.name);
    auto function = (*program)->lookupSymbol<func::FuncOp>(given.name);
    // IREE lowers TOSA, say, to ops that the interpreter knows.
    if (function && !canInterpret(function))
      return checkForeignText(text, arguments, runner, *context);
  }
  return checkFunction(std::move(given), **program, arguments, runner);
}

bool compiledUnjudged(const Report &report, CaseRunner &runner) {
  return report.judgement.verdict == Verdict::Unsupported &&
         report.tested.runs.empty() &&
         llvm::expectedToOptional(runner.toGenericForm(report.tested.program));
}

} // namespace shapefuzz
