#include "tools/argument_values.h"
#include "tools/given_file.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

CommandResult checkCommand(const CheckArguments &arguments) {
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
  llvm::Expected<CheckedFile> file = checkText(*text, arguments, *runner);
  if (file.errorIsA<UnreadableError>())
    return compilersFault(file.takeError());
  if (!file)
    return file.takeError();
  llvm::outs() << (arguments.json ? formatJson(toJson(*file))
                                  : formatText(*file));
  if (arguments.gitBisect && file->passesBisection(*runner))
    return ExitStatus::Fine;
  return exitStatusOf(file->summary().judgement.verdict);
}

} // namespace shapefuzz
