#include "core/tensor_text.h"
#include "oracle/prover/prover.h"
#include "replay/lit/function_lines.h"
#include "reports/quoting.h"
#include "reports/report.h"
#include "tools/argument_values.h"
#include "tools/file_entries.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const Proof &proof) {
  Json json = {{"verdict", toString(proof.verdict).str()}};
  if (proof.verdict == ProofVerdict::Proved)
    json["assumptions"] = proof.assumptions;
  if (proof.verdict == ProofVerdict::Unknown)
    json["reason"] = proof.reason;
  if (proof.verdict != ProofVerdict::Refuted)
    json["bounded"] = proof.bounded;
  if (const auto &example = proof.counterexample) {
    Json &to = json["counterexample"] = {{"arguments", example->arguments},
                                         {"output", example->output},
                                         {"index", example->index},
                                         {"expected", example->expected},
                                         {"actual", example->actual}};
    if (example->inputs)
      to["inputs"] =
          llvm::map_to_vector(*example->inputs, [](const Tensor &input) {
            return formatTensor(input);
          });
  }
  return json;
}

std::string formatText(const Proof &proof) {
  if (proof.verdict == ProofVerdict::Unknown)
    return "unknown: " + proof.reason + "\n";
  if (const auto &example = proof.counterexample) {
    std::string text = "refuted: " + example->str() + "\n";
    for (const std::string &argument : example->arguments)
      text += "  input     " + argument + "\n";
    return text;
  }
  std::string text = "proved\n";
  for (const std::string &assumption : proof.assumptions)
    text += "  assuming  " + assumption + "\n";
  return text;
}

struct Entry {
  size_t line = 1;
  std::string function;
  Proof proof;
};

struct Part {
  std::string text;
  Program program;
};

llvm::Expected<std::vector<Part>>
readParts(llvm::StringRef path, bool prefersWhole, mlir::MLIRContext &context) {
  llvm::Expected<std::string> text = readProgramText(path);
  auto texts = text ? partsToJudge(*text, path, prefersWhole, context)
                    : text.takeError();
  if (!texts)
    return texts.takeError();
  std::vector<Part> parts;
  for (std::string &part : *texts) {
    parts.push_back({std::move(part)});
    if (llvm::Error error = parseProgram(parts.back().text, context, path)
                                .moveInto(parts.back().program))
      return error;
  }
  return parts;
}

/// Pairs functions of one name in the order in which they stand.
llvm::Expected<std::vector<Entry>> proveAll(const ProveArguments &arguments) {
  auto context = createContext();
  bool isOne = arguments.function.has_value();
  std::vector<Part> before;
  std::vector<Part> after;
  if (llvm::Error error =
          readParts(arguments.file, isOne, *context).moveInto(before))
    return error;
  if (llvm::Error error =
          readParts(arguments.afterFile, isOne, *context).moveInto(after))
    return error;
  auto namesakes = [&](llvm::ArrayRef<Part> parts, llvm::StringRef name) {
    std::vector<mlir::func::FuncOp> found;
    for (const Part &part : parts)
      for (mlir::func::FuncOp function : functionsOf(*part.program))
        if (function.getName() == name)
          found.push_back(function);
    return found;
  };
  auto missing = [](llvm::StringRef path, const Part &part,
                    llvm::StringRef name) {
    llvm::Error error = findFunction(*part.program, name).takeError();
    return llvm::createFileError(
        path, error
                  ? std::move(error)
                  : llvm::createStringError("it defines @" + name +
                                            " less often than the other file"));
  };
  Prover prover;
  std::vector<Entry> entries;
  for (auto [number, part] : llvm::enumerate(before))
    for (mlir::func::FuncOp function :
         isOne ? functionsOf(*part.program) : entriesOf(*part.program)) {
      llvm::StringRef name = function.getName();
      if (isOne && name != *arguments.function)
        continue;
      // A pass may have dropped a private namesake in another part.
      bool isAligned = before.size() == after.size();
      auto own = namesakes(
          isAligned ? llvm::ArrayRef(part) : llvm::ArrayRef(before), name);
      auto others = namesakes(isAligned ? llvm::ArrayRef(after[number])
                                        : llvm::ArrayRef(after),
                              name);
      size_t place = llvm::find(own, function) - own.begin();
      bool isKept = place < others.size();
      if (!isOne && !function.isPublic() &&
          (!isKept ||
           (others[place].getNumArguments() < function.getNumArguments() ||
            others[place].getNumResults() < function.getNumResults())))
        continue;
      if (!isKept)
        return missing(arguments.afterFile, after[isAligned ? number : 0],
                       name);
      entries.push_back({FunctionLines(part.text).take(name), name.str(),
                         prover.prove(function, others[place])});
    }
  if (entries.empty())
    return llvm::createStringError(arguments.file +
                                   ": the program defines no function @" +
                                   arguments.function.value_or(kMainFunction) +
                                   " that " + arguments.afterFile + " keeps");
  return entries;
}

} // namespace

CommandResult proveCommand(const ProveArguments &arguments) {
  llvm::Expected<std::vector<Entry>> entries = proveAll(arguments);
  if (!entries)
    return entries.takeError();
  const Entry &summary =
      *std::ranges::max_element(*entries, {}, [](const Entry &entry) {
        return (entry.proof.verdict == ProofVerdict::Refuted) +
               (entry.proof.verdict != ProofVerdict::Proved);
      });
  const Proof &proof = summary.proof;
  Json json = toJson(proof);
  json["function"] = summary.function;
  std::string text = formatText(proof) + (entries->size() > 1 ? "\n" : "");
  for (const Entry &entry : *entries) {
    Json &result =
        json["results"].emplace_back(Json{{"path", arguments.file},
                                          {"line", entry.line},
                                          {"function", entry.function}});
    result.update(toJson(entry.proof));
    if (entries->size() > 1)
      text += oneLine(llvm::formatv("{0}:{1}: @{2}: {3}", arguments.file,
                                    entry.line, entry.function,
                                    toString(entry.proof.verdict))
                          .str()) +
              "\n";
  }
  llvm::outs() << (arguments.json ? formatJson(json) : text);
  if (proof.verdict == ProofVerdict::Unknown)
    return ExitStatus::NoConclusion;
  return proof.verdict == ProofVerdict::Proved ? ExitStatus::Fine
                                               : ExitStatus::Finding;
}

} // namespace shapefuzz
