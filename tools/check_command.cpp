#include "tools/argument_values.h"
#include "tools/given_file.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

CommandResult checkCommand(const Arguments &arguments) {
  // To `git bisect`, a build that does not work says nothing about the bug.
  auto compilersFault = [&](llvm::Error error) {
    if (!arguments.gitBisect)
      return error;
    return makeError(Verdict::Unsupported, toString(std::move(error)));
  };
  llvm::Expected<TargetOptions> target = parseTargetOptions(arguments.target);
  if (!target)
    return target.takeError();
  llvm::Expected<std::string> text = readProgramText(arguments.file);
  if (!text)
    return text.takeError();
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, arguments.target.passLimit);
  if (!runner)
    return compilersFault(runner.takeError());
  llvm::Expected<Report> report = checkText(*text, arguments, *runner);
  if (report.errorIsA<UnreadableError>())
    return compilersFault(report.takeError());
  if (!report)
    return report.takeError();
  llvm::outs() << (arguments.json ? formatJson(toJson(*report))
                                  : formatText(*report));
  if (arguments.gitBisect && compiledUnjudged(*report, *runner))
    return ExitStatus::Fine;
  return exitStatusOf(report->judgement.verdict);
}

} // namespace shapefuzz
