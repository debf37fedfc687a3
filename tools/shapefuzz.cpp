#include "core/files.h"
#include "reports/report.h"
#include "tools/command_line.h"

#include <nlohmann/json.hpp>

using namespace shapefuzz;

namespace {

/// `git bisect run` takes any status from 1 to 124 for a bad commit.
ExitStatus forGitBisect(ExitStatus status) {
  if (status == ExitStatus::BadInput)
    return ExitStatus::Abort;
  return status == ExitStatus::NoConclusion ? ExitStatus::Skip : status;
}

ExitStatus reportError(llvm::Error error, bool json) {
  bool hasVerdict = error.isA<VerdictError>();
  VerdictError cause = takeVerdict(std::move(error));
  llvm::errs() << "shapefuzz: "
               << (hasVerdict ? toString(cause.verdict) : "error") << ": "
               << cause.text << "\n";
  if (json && hasVerdict)
    llvm::outs() << formatJson(
        {{"verdict", toString(cause.verdict).str()}, {"message", cause.text}});
  else if (json)
    llvm::outs() << formatJson({{"error", cause.text}});
  return hasVerdict ? exitStatusOf(cause.verdict) : ExitStatus::BadInput;
}

} // namespace

int main(int argc, char **argv) {
  CLI::App app;
  Invocation invocation{.words = {argv + 1, argv + argc}};
  describeCommandLine(app, invocation);

  auto run = [&]() -> CommandResult {
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success &request) {
      std::ostringstream text;
      app.exit(request, text);
      llvm::outs() << text.str();
      return ExitStatus::Fine;
    } catch (const CLI::ParseError &error) {
      llvm::ArrayRef words(argv, argc);
      invocation.json = llvm::is_contained(words, llvm::StringRef("--json"));
      invocation.gitBisect =
          llvm::is_contained(words, llvm::StringRef("--git-bisect"));
      return llvm::createStringError(error.what() +
                                     llvm::Twine(" (see --help)"));
    }
    try {
      if (invocation.run)
        return invocation.run();
    } catch (const std::bad_alloc &) {
      return makeError(Verdict::Unsupported,
                       "shapefuzz ran out of memory; see ulimit -d and -v");
    }
    llvm::errs() << app.help();
    return llvm::createStringError("a command is missing");
  };
  CommandResult result = run();
  ExitStatus status =
      result ? *result : reportError(result.takeError(), invocation.json);
  if (llvm::Error error = flushStandardOutput())
    status = reportError(std::move(error), /*json=*/false);
  return static_cast<int>(invocation.gitBisect ? forGitBisect(status) : status);
}
