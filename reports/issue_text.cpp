#include "reports/issue_text.h"

#include "reports/description.h"
#include "reports/quoting.h"
#include "reports/stock/iree_inputs.h"
#include "reports/stock/script.h"
#include "llvm/Support/Path.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// GitHub takes 65,536 characters for an issue.
constexpr size_t kMaxProgramBytes = 24000;
constexpr size_t kMaxInlineElements = 256;

/// The file that the stock command reads.
ReportFile subjectOf(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  CaseFiles names(version);
  if (!judgement.compilerInput.empty())
    return {names.compilerInput, judgement.compilerInput};
  if (judgement.compileCommand.empty() && !judgement.passCommand.empty() &&
      StringRef(judgement.before).trim() !=
          StringRef(report.tested.program).trim())
    return {names.before, judgement.before};
  return {names.program, report.tested.program};
}

/// Without what only holds on the machine that found it.
std::vector<std::string> portable(std::vector<std::string> command) {
  command.front() = llvm::sys::path::filename(command.front()).str();
  llvm::erase_if(command, [](StringRef word) {
    return word.starts_with("--hip_dylib_path=");
  });
  for (std::string &word : command)
    if (StringRef(word).starts_with("--device=hip:"))
      word = "--device=hip";
  return command;
}

std::string runCommandOf(const Report &report, CaseVersion version) {
  std::vector<std::string> command = portable(report.judgement.runCommand);
  command.insert(command.end(), {"--module=module.vmfb",
                                 "--function=" + report.tested.function});
  std::vector<std::string> values = ireeInputsOf(report);
  for (auto [argument, input] : llvm::enumerate(*report.judgement.inputs))
    command.push_back("--input=" +
                      (input.elements.size() <= kMaxInlineElements
                           ? values[argument]
                           : "@" + CaseFiles(version).input(argument)));
  return shellCommand(command);
}

std::string programBlock(const ReportFile &file) {
  if (file.contents.size() > kMaxProgramBytes)
    return markdownCode(file.name) + " is too long to show here: attach it.\n";
  return markdownBlock(file.contents, "mlir");
}

StringRef expectationOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::InvalidIr:
    return "The input verifies, so the output should.";
  case Verdict::Crash:
  case Verdict::Hang:
    return "The input verifies, so the compiler should end with a result or a "
           "diagnostic.";
  case Verdict::CompileFailure:
    return "The input is valid, so it should compile.";
  default:
    return "The input has no undefined behaviour on these arguments, so the "
           "output should have none, and give the same results.";
  }
}

std::string expectedAgainstActual(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  std::string text = expectationOf(judgement.verdict).str() + "\n\n";
  if (isAboutRunning(judgement)) {
    std::vector<std::string> inputs =
        inputLinesOf(judgement, CaseFiles(version).prefix + "input-N.npy");
    if (!inputs.empty())
      text += "Arguments:\n\n" + markdownBlock(llvm::join(inputs, "\n")) + "\n";
    std::string expected;
    for (const ExpectedOutput &output : judgement.expected)
      if (output.values.elements.size() <= kMaxInlineElements &&
          (!judgement.difference ||
           judgement.difference->output == output.name))
        expected += formatExpectedOutput(output) + "\n";
    if (!expected.empty())
      text += "Expected, by an interpreter that uses none of the compiler's "
              "code:\n\n" +
              markdownBlock(expected) + "\n";
  }
  text += "Actual:\n\n" + markdownBlock(judgement.message);
  if (!judgement.after.empty())
    text += "\n<details><summary>The IR after the blamed pass</summary>\n\n" +
            programBlock({CaseFiles(version).after, judgement.after}) +
            "\n</details>\n";
  return text;
}

std::string bullet(StringRef label, StringRef value) {
  return "- " + label.str() + ": " + markdownCode(value) + "\n";
}

} // namespace

std::string formatStockCommands(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  std::string file = subjectOf(report, version).name;
  if (!judgement.compileCommand.empty()) {
    std::string compile =
        shellCommand(portable(compileCommandFor(report, version))) + " " +
        file + " -o module.vmfb";
    return isAboutRunning(judgement) && judgement.inputs &&
                   !judgement.runCommand.empty()
               ? compile + "\n" + runCommandOf(report, version)
               : compile;
  }
  if (!judgement.passCommand.empty())
    return shellCommand(portable(judgement.passCommand)) + " " + file;
  return shellCommand(checkCommandFor(report, version));
}

std::string formatIssue(const Finding &finding, unsigned level) {
  const Report &report = finding.smallest();
  CaseVersion version = finding.smallestVersion();
  auto heading = [&](StringRef title) {
    return "\n" + std::string(level + 1, '#') + " " + title.str() + "\n\n";
  };
  std::string text = std::string(level, '#') + " " +
                     (report.setup.target == "iree" ? "" : "[mlir] ") +
                     markdownText(titleOf(report)) + "\n\n";
  if (finding.known)
    text += "> **Known:** " + markdownText(finding.known->name) + ", " +
            markdownLink(finding.known->link) + "\n\n";
  if (finding.duplicateOf)
    text += "> **Duplicate** of the finding " +
            markdownCode(*finding.duplicateOf) + ".\n\n";
  for (const Fact &caveat : caveatsOf(report))
    text += "> **Note (" + caveat.label + "):** " + markdownText(caveat.value) +
            "\n\n";
  text += bullet("version", report.setup.compiler);
  if (report.setup.device)
    text += bullet("device", *report.setup.device);
  for (const Fact &fact : evidenceOf(report))
    if (fact.label != "passes" || report.judgement.passCommand.empty())
      text += bullet(fact.label, fact.value);
  if (!report.judgement.compileCommand.empty() &&
      !report.judgement.passCommand.empty())
    text += bullet("the pass alone",
                   shellCommand(portable(report.judgement.passCommand)) + " " +
                       CaseFiles(version).before);

  ReportFile subject = subjectOf(report, version);
  text += heading("To reproduce") + markdownCode(subject.name) +
          (finding.reduced ? "" : " (not reduced)") + ":\n\n" +
          programBlock(subject) + "\n";
  if (ReportFile spec{CaseFiles(version).tuningSpec,
                      report.judgement.tuningSpec};
      !spec.contents.empty())
    text += markdownCode(spec.name) + ":\n\n" + programBlock(spec) + "\n";
  text += markdownBlock(formatStockCommands(report, version), "sh");
  text +=
      heading("Expected and actual") + expectedAgainstActual(report, version);
  return text + "\nFound by shapefuzz" +
         (report.setup.shapefuzz.empty()
              ? ""
              : " " + markdownText(report.setup.shapefuzz)) +
         " as " + markdownCode(finding.id) + ". " + markdownCode(kScriptFile) +
         " exits with 1 while the bug is there, and with 0 when it is gone.\n";
}

} // namespace shapefuzz
