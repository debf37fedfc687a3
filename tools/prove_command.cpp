#include "core/tensor_text.h"
#include "oracle/prover/prover.h"
#include "reports/report.h"
#include "tools/argument_values.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const Proof &proof) {
  Json json = {{"verdict", toString(proof.verdict).str()}};
  if (proof.verdict == ProofVerdict::Proved)
    json.update(
        {{"bounded", proof.bounded}, {"assumptions", proof.assumptions}});
  if (proof.verdict == ProofVerdict::Unknown)
    json["reason"] = proof.reason;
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
  std::string text = proof.bounded ? "proved, within a bound\n" : "proved\n";
  for (const std::string &assumption : proof.assumptions)
    text += "  assuming  " + assumption + "\n";
  return text;
}

} // namespace

CommandResult proveCommand(const Arguments &arguments) {
  auto context = createContext();
  llvm::Expected<LoadedProgram> before =
      loadProgram(arguments.file, arguments.function, *context);
  if (!before)
    return before.takeError();
  llvm::Expected<LoadedProgram> after =
      loadProgram(arguments.afterFile, arguments.function, *context);
  if (!after)
    return after.takeError();
  Proof proof = Prover().prove(before->function, after->function);
  llvm::outs() << (arguments.json ? formatJson(toJson(proof))
                                  : formatText(proof));
  if (proof.verdict == ProofVerdict::Unknown)
    return ExitStatus::NoConclusion;
  return proof.verdict == ProofVerdict::Proved ? ExitStatus::Fine
                                               : ExitStatus::Finding;
}

} // namespace shapefuzz
