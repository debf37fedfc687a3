#include "tools/argument_values.h"
#include "tools/given_file.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

using llvm::createStringError;

/// One of the compilers to try, and what it made of the program.
struct Candidate {
  /// As the user named it.
  std::string path;
  TargetOptions options;
  CheckedFile file;
  bool passes = false;

  Verdict verdict() const { return file.summary().judgement.verdict; }
};

llvm::Expected<std::vector<Candidate>> candidatesOf(TargetArguments target) {
  if (target.irees.empty() == target.tools.empty())
    return createStringError("bisect needs --iree DIR or --tool PATH for each "
                             "compiler, oldest first, and not both kinds");
  bool isIree = !target.irees.empty();
  if (!target.kind)
    target.kind = findTargetKind(isIree ? &TargetKind::takesConfiguration
                                        : &TargetKind::takesTool);
  std::vector<std::string> &chosen = isIree ? target.irees : target.tools;
  std::vector<Candidate> candidates;
  for (const std::string &path : std::exchange(chosen, {})) {
    if (isIree && !llvm::sys::fs::is_directory(path))
      return createStringError("--iree: there is no folder '" + path + "'");
    if (!isIree && !llvm::sys::fs::can_execute(path) &&
        (llvm::StringRef(path).contains('/') ||
         !llvm::sys::findProgramByName(path)))
      return createStringError("--tool: there is no program '" + path + "'");
    chosen = {path};
    llvm::Expected<TargetOptions> options = parseTargetOptions(target);
    if (!options)
      return options.takeError();
    candidates.push_back({path, *options});
  }
  return candidates;
}

/// A compiler that lacks the pass, the flag or the syntax is `unsupported`.
llvm::Error tryCompiler(Candidate &candidate, llvm::StringRef text,
                        const CheckArguments &arguments) {
  auto unsupported = [&](llvm::Error error) {
    candidate.file = {arguments.file, {{}}};
    candidate.file.entries.front().report = {
        .judgement = {Verdict::Unsupported, toString(std::move(error))},
        .setup = {toString(candidate.options.kind).str(), candidate.path}};
    return llvm::Error::success();
  };
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(candidate.options, arguments.target.passLimit);
  if (!runner)
    return unsupported(runner.takeError());
  if (llvm::Error error =
          checkText(text, arguments, *runner).moveInto(candidate.file)) {
    if (error.isA<UnreadableError>())
      return unsupported(std::move(error));
    return error;
  }
  candidate.passes = candidate.file.passesBisection(*runner);
  return llvm::Error::success();
}

std::string formatRow(const Candidate &candidate) {
  const Judgement &judgement = candidate.file.summary().judgement;
  std::string row =
      llvm::formatv("{0,-16} {1}", toString(judgement.verdict), candidate.path);
  if (judgement.blame)
    row += " (" + formatBlame(*judgement.blame) + ")";
  if (judgement.verdict != Verdict::Pass && candidate.passes)
    row += ": compiled, but not judged";
  if (judgement.verdict != Verdict::Pass)
    row += ": " + llvm::StringRef(judgement.message).split('\n').first.str();
  return row + "\n";
}

/// Where in the order the bug came and went.
struct Span {
  const Candidate *lastPassing = nullptr;
  const Candidate *firstFailing = nullptr;
  /// The first that passes after the last that fails.
  const Candidate *fixedIn = nullptr;
};

Span spanOf(llvm::ArrayRef<Candidate> candidates) {
  Span span;
  for (const Candidate &candidate : candidates) {
    if (isFinding(candidate.verdict())) {
      span.firstFailing = span.firstFailing ? span.firstFailing : &candidate;
      span.fixedIn = nullptr;
    } else if (candidate.passes && !span.firstFailing) {
      span.lastPassing = &candidate;
    } else if (candidate.passes && !span.fixedIn) {
      span.fixedIn = &candidate;
    }
  }
  return span;
}

nlohmann::ordered_json toJson(llvm::ArrayRef<Candidate> candidates,
                              const Span &span) {
  nlohmann::ordered_json json;
  for (const Candidate &candidate : candidates) {
    json["results"].push_back(toJson(candidate.file));
    json["results"].back()["path"] = candidate.path;
  }
  for (auto [name, candidate] : {std::pair{"last_passing", span.lastPassing},
                                 {"first_failing", span.firstFailing},
                                 {"fixed_in", span.fixedIn}})
    if (candidate)
      json[name] = candidate->path;
  return json;
}

std::string formatSpan(const Span &span) {
  if (!span.firstFailing)
    return "None fails.\n";
  std::string text = "First that fails: " + span.firstFailing->path + "\n";
  if (span.lastPassing)
    text += "Last that passes before it: " + span.lastPassing->path + "\n";
  if (span.fixedIn)
    text += "Fixed in: " + span.fixedIn->path + "\n";
  return text;
}

} // namespace

CommandResult bisectCommand(const CheckArguments &arguments) {
  llvm::Expected<std::vector<Candidate>> candidates =
      candidatesOf(arguments.target);
  if (!candidates)
    return candidates.takeError();
  llvm::Expected<std::string> text = readProgramText(arguments.file);
  if (!text)
    return text.takeError();
  // A bug may come and go, so every compiler is tried.
  for (Candidate &candidate : *candidates) {
    if (llvm::Error error = tryCompiler(candidate, *text, arguments))
      return error;
    if (!arguments.json)
      (llvm::outs() << formatRow(candidate)).flush();
  }
  Span span = spanOf(*candidates);
  llvm::outs() << (arguments.json ? formatJson(toJson(*candidates, span))
                                  : formatSpan(span));
  if (span.firstFailing)
    return ExitStatus::Finding;
  return llvm::all_of(*candidates, std::mem_fn(&Candidate::passes))
             ? ExitStatus::Fine
             : ExitStatus::NoConclusion;
}

} // namespace shapefuzz
