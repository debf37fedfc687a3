#include "reports/stock/script.h"

#include "core/tensor_text.h"
#include "reports/description.h"
#include "reports/function_type.h"
#include "reports/quoting.h"
#include "reports/stock/assets.h"
#include "reports/stock/harness.h"
#include "reports/stock/iree_inputs.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace shapefuzz {

using llvm::ArrayRef;
using llvm::formatv;
using llvm::StringRef;

namespace {

/// The parts of a script that depend on the report.
struct Plan {
  /// What it does, for the opening comment.
  std::string method;
  /// The variables that choose its programs, and the lines that find those.
  std::vector<std::string> variables;
  std::string locating;
  std::vector<std::string> steps;
  std::vector<StringRef> libraries = {kCommonSh};
  std::vector<ReportFile> files;

  void locate(StringRef name, StringRef variable, const std::string &tested) {
    if (!llvm::is_contained(variables, variable))
      variables.push_back(variable.str());
    locating += formatv("  {0}=$(locate \"${{{1}-}\" {2})\n", name, variable,
                        shellCommand({tested}));
  }
  void call(std::vector<std::string> words, ArrayRef<std::string> flags) {
    llvm::append_range(words, flags);
    steps.push_back(shellCommand(words));
  }
};

std::string ownProgram(StringRef name) {
  std::string self = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  return (llvm::sys::path::parent_path(self) + "/" + name).str();
}

ReportFile expectedFile(const Judgement &judgement) {
  return {"expected.txt",
          llvm::join(llvm::map_range(judgement.expected, formatExpectedOutput),
                     "\n")};
}

/// For the program before the pass, and for the one after it if the pass
/// changed the function's type, as bufferization does.
std::vector<ReportFile> harnessesFor(const Report &report) {
  const Judgement &judgement = report.judgement;
  const std::string &function = report.tested.function;
  auto typeIn = [&](StringRef program) {
    return llvm::expectedToOptional(functionTypeIn(program, function))
        .value_or(nullptr);
  };
  if (!judgement.inputs || judgement.expected.empty())
    return {};
  mlir::FunctionType original = typeIn(report.tested.program);
  std::vector<ReportFile> files;
  for (auto [name, program] : {std::pair("harness.mlir", &judgement.before),
                               {"harness-after.mlir", &judgement.after}}) {
    mlir::FunctionType type = typeIn(*program);
    auto text = type && original
                    ? formatHarness(function, type, original, *judgement.inputs)
                    : std::nullopt;
    if (!text || (!files.empty() && files.front().contents == *text))
      break;
    files.push_back({name, *text});
  }
  return files;
}

void planMiscompile(const Report &report, Plan &plan) {
  const Judgement &judgement = report.judgement;
  plan.locate("lowerer", "MLIR_OPT", SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt");
  plan.locate("runner", "MLIR_RUNNER", SHAPEFUZZ_LLVM_BIN_DIR "/mlir-runner");
  plan.variables.emplace_back("MLIR_RUNNER_UTILS");
  plan.libraries.insert(plan.libraries.end(), {kCompareSh, kMlirResultSh});
  plan.files.push_back({"wrong.mlir", judgement.after});
  if (std::vector<ReportFile> harnesses = harnessesFor(report);
      !harnesses.empty()) {
    llvm::append_range(plan.files, harnesses);
    plan.method = "It runs input.mlir with and without the pass, beside the "
                  "interpreter's results.\n"
                  "Where no run shows the bug, it asks whether the pass still "
                  "makes wrong.mlir.";
    plan.files.insert(plan.files.end(), {expectedFile(judgement),

                                         {"decompose.mlir", kDecomposeMlir}});
  } else {
    plan.method =
        "The finding has no inputs and results that stock tools can run and "
        "compare.\n"
        "So it asks whether the pass still turns input.mlir into wrong.mlir.";
  }
  plan.steps.push_back("message=" + shellCommand({oneLine(judgement.message)}));
  plan.call({"pass_miscompiles"}, ArrayRef(judgement.passCommand).drop_front());
}

Plan planPass(const Report &report) {
  const Judgement &judgement = report.judgement;
  Plan plan{.files = {{"input.mlir", judgement.before}}};
  const std::string &tool = judgement.passCommand.front();
  bool own = tool == "shapefuzz-opt";
  std::string variable = own ? "SHAPEFUZZ_OPT" : "MLIR_OPT";
  plan.locate("opt", variable,
              own                  ? ownProgram(tool)
              : tool == "mlir-opt" ? SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt"
                                   : tool);
  plan.steps.push_back("opt_variable=" + variable);
  if (own)
    plan.steps.emplace_back(
        "echo 'No stock tool has this pass, so shapefuzz-opt runs it.'");
  plan.libraries.emplace_back(kMlirFlagsSh);
  if (isAboutRunning(judgement)) {
    planMiscompile(report, plan);
    return plan;
  }
  plan.method = "It runs the pass on input.mlir.";
  plan.libraries.emplace_back(kMlirFailureSh);
  plan.call({"pass_fails", toString(judgement.verdict).str()},
            ArrayRef(judgement.passCommand).drop_front());
  return plan;
}

/// The longest run of plain words, which another build prints alike.
std::string phraseIn(StringRef message) {
  StringRef longest;
  auto isPlain = [](char c) { return llvm::isAlpha(c) || c == ' '; };
  while (!(message = message.drop_until(isPlain)).empty()) {
    StringRef run = message.take_while(isPlain);
    if (run.size() > longest.size())
      longest = run;
    message = message.drop_front(run.size());
  }
  return longest.trim().str();
}

Plan planWholeCompile(const Report &report) {
  const Judgement &judgement = report.judgement;
  Plan plan{.files = {{"input.mlir", judgement.compilerInput.empty()
                                         ? report.tested.program
                                         : judgement.compilerInput}}};
  plan.locate("compiler", "IREE_COMPILE", judgement.compileCommand.front());
  std::vector<std::string> command =
      compileCommandFor(report, CaseVersion::Original);
  ArrayRef<std::string> flags = ArrayRef(command).drop_front();
  if (!judgement.tuningSpec.empty())
    plan.files.push_back(
        {CaseFiles(CaseVersion::Original).tuningSpec, judgement.tuningSpec});
  if (!isAboutRunning(judgement)) {
    plan.method = "It compiles input.mlir.";
    plan.libraries.emplace_back(kIreeFailureSh);
    plan.call({"compile_fails", phraseIn(judgement.message)}, flags);
    return plan;
  }
  plan.method =
      "It compiles and runs input.mlir, beside the interpreter's results.";
  plan.libraries.insert(plan.libraries.end(), {kCompareSh, kIreeResultSh});
  plan.locate("runner", "IREE_RUN_MODULE", judgement.runCommand.front());
  plan.variables.emplace_back("IREE_DEVICE");
  std::string inputs = "--function=" + report.tested.function;
  for (const std::string &input : ireeInputsOf(report))
    inputs += "\n--input=" + input;
  plan.files.insert(plan.files.end(),
                    {expectedFile(judgement), {"inputs.txt", inputs}});
  plan.call({"compile"}, flags);
  // Undefined behaviour that a pass brought in may do no harm in a run.
  bool undefined =
      judgement.verdict == Verdict::WrongResult && !judgement.difference;
  std::string verdict = undefined ? "fault" : toString(judgement.verdict).str();
  plan.steps.push_back("[ -n \"${IREE_DEVICE-}\" ] && module_is_wrong " +
                       verdict + " --device=\"$IREE_DEVICE\"");
  plan.call({"module_is_wrong", verdict},
            ArrayRef(judgement.runCommand).drop_front());
  return plan;
}

Plan planCheck(const Report &report, CaseVersion version) {
  Plan plan{.method = "No stock tool can show this bug, so it runs shapefuzz "
                      "on the files beside it."};
  plan.locate("shapefuzz", "SHAPEFUZZ", ownProgram("shapefuzz"));
  std::vector<std::string> check = checkCommandFor(report, version);
  plan.steps = {
      "echo 'No stock tool can show this bug, so shapefuzz checks it again.'",
      "need \"$shapefuzz\" SHAPEFUZZ",
      "cd -- \"$(dirname -- \"$0\")\" || exit 3",
      "\"$shapefuzz\" " + shellCommand(ArrayRef(check).drop_front()),
      "case $? in",
      "  0) gone 'the case passes' ;;",
      "  1) there 'the case fails' ;;",
      "esac",
      "cannot_tell 'shapefuzz came to no conclusion'"};
  return plan;
}

Plan planFor(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  bool runnable = !judgement.runCommand.empty() && judgement.inputs &&
                  !judgement.expected.empty();
  // iree-run-module reads and prints packed elements only as bytes.
  auto isPacked = [](const Tensor &tensor) {
    return tensor.type.packedWidth() < 8;
  };
  if (runnable)
    runnable = llvm::none_of(*judgement.inputs, isPacked) &&
               std::ranges::none_of(judgement.expected, isPacked,
                                    &ExpectedOutput::values);
  if (!judgement.compileCommand.empty())
    return runnable || !isAboutRunning(judgement) ? planWholeCompile(report)
                                                  : planCheck(report, version);
  return judgement.passCommand.empty() ? planCheck(report, version)
                                       : planPass(report);
}

std::string hereDocument(const ReportFile &file) {
  std::string end = "END";
  while (StringRef(file.contents).contains(end))
    end += '_';
  return formatv("cat >{0} <<'{1}' &&\n{2}\n{1}\n", file.name, end,
                 StringRef(file.contents).rtrim('\n'));
}

std::string openingComment(const Report &report, const Plan &plan) {
  std::string text = oneLine(titleOf(report)) + "\nSeen with " +
                     oneLine(report.setup.compiler) + "\n";
  for (const Fact &caveat : caveatsOf(report))
    text += oneLine(caveat.value) + "\n";
  text += "\n" + plan.method +
          "\nExit status: 1 the bug is there, 0 it is gone, 3 cannot tell.\n" +
          "Environment: " + llvm::join(plan.variables, ", ");
  if (!plan.files.empty())
    text +=
        ", TIME_LIMIT (seconds).\nGiven a folder, it leaves its files there.";
  std::string comment;
  for (StringRef line : llvm::split(text, '\n'))
    comment += (line.empty() ? "#" : "# ") + line.str() + "\n";
  return comment;
}

} // namespace

bool isAboutRunning(const Judgement &judgement) {
  if (judgement.verdict == Verdict::Hang)
    return !judgement.after.empty() ||
           (judgement.blame && !judgement.blame->pass &&
            !judgement.runCommand.empty());
  return llvm::is_contained({Verdict::WrongResult, Verdict::IndexMismatch,
                             Verdict::MemoryFault, Verdict::Race},
                            judgement.verdict);
}

std::string formatExpectedOutput(const ExpectedOutput &output) {
  return output.name + ": " +
         formatTensor(output.values, [&](size_t position) -> std::string {
           double bound = output.bounds[position];
           std::string value =
               output.values.type.format(output.values.elements[position]);
           if (bound < 0 || !std::isfinite(bound))
             return "?";
           return bound == 0 ? value
                             : value + formatv("~{0:e2}", bound * 1.01).str();
         });
}

std::string formatScript(const Report &report, CaseVersion version) {
  Plan plan = planFor(report, version);
  std::string script = "#!/bin/sh\n" + openingComment(report, plan) +
                       "\nmain() {\n" + plan.locating;
  if (!plan.files.empty())
    script += "  enter \"$@\"\n";
  script += "  " + llvm::join(plan.steps, "\n  ") + "\n}\n\n" +
            llvm::join(plan.libraries, "\n");
  if (!plan.files.empty())
    script += "\nwrite_files() {\n" +
              llvm::join(llvm::map_range(plan.files, hereDocument), "") +
              "true\n}\n";
  return script + "\nmain \"$@\"\n";
}

} // namespace shapefuzz
