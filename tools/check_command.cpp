#include "generator/generator.h"
#include "replay/known_corpus.h"
#include "reports/finding.h"
#include "reports/quoting.h"
#include "tools/argument_values.h"
#include "tools/given_file.h"

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace shapefuzz {

/// Once a check has taken a while, says on standard error what it does. A
/// worker calls it, whose own standard error is captured.
static std::function<void(llvm::StringRef)> progressPrinter() {
  using Clock = std::chrono::steady_clock;
  auto errors = std::make_shared<llvm::raw_fd_ostream>(
      dup(STDERR_FILENO), /*shouldClose=*/true, /*unbuffered=*/true);
  return [errors, quietUntil = Clock::now() + std::chrono::seconds(10)](
             llvm::StringRef doing) {
    if (Clock::now() >= quietUntil)
      *errors << "shapefuzz: " + oneLine(doing) + "\n";
    errors->clear_error();
  };
}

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
  if (llvm::Error error = checkFolderIsFree(arguments.findingFolder))
    return error;
  llvm::Expected<std::string> text = readProgramText(arguments.file);
  if (!text)
    return text.takeError();
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, arguments.target.passLimit);
  if (!runner)
    return compilersFault(runner.takeError());
  if (arguments.novelty.baseline)
    if (llvm::Error error = runner->setBaseline(*arguments.novelty.baseline))
      return error;
  runner->judgesEveryPass = arguments.everyPass;
  runner->onProgress = progressPrinter();
  llvm::Expected<CheckedFile> file = checkText(*text, arguments, *runner);
  if (file.errorIsA<UnreadableError>())
    return compilersFault(file.takeError());
  if (!file)
    return file.takeError();
  if (!arguments.novelty.noKnownBugs && !arguments.gitBisect)
    file->known = KnownCorpus(KnownCorpus::shippedFolder(), *runner, makeInputs)
                      .find(file->summary(), /*isReduced=*/false);
  llvm::outs() << (arguments.json ? formatJson(toJson(*file))
                                  : formatText(*file));
  if (const Report &report = file->summary();
      !arguments.findingFolder.empty() && isFinding(report.judgement.verdict))
    if (llvm::Error error = writeFinding(arguments.findingFolder,
                                         {.id = signatureOf(report.judgement),
                                          .original = report,
                                          .seed = arguments.seed.value_or(0),
                                          .known = file->known}))
      return error;
  if (arguments.gitBisect && file->passesBisection(*runner))
    return ExitStatus::Fine;
  return file->status();
}

} // namespace shapefuzz
