#include "fuzz/given_program.h"
#include "tools/argument_values.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

CommandResult checkCommand(const Arguments &arguments) {
  llvm::Expected<TargetOptions> target = parseTargetOptions(arguments.target);
  if (!target)
    return target.takeError();
  auto context = createContext();
  llvm::Expected<LoadedProgram> program =
      loadProgram(arguments.file, arguments.function, *context);
  if (!program)
    return program.takeError();
  std::optional<Inputs> inputs;
  if (!arguments.inputs.empty())
    if (llvm::Error error =
            parseInputs(arguments.inputs, program->function).moveInto(inputs))
      return error;

  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(*target, arguments.target.passLimit);
  if (!runner)
    return runner.takeError();
  llvm::Expected<Report> report =
      checkGivenProgram(*runner, program->function, std::move(inputs),
                        arguments.seed.value_or(0));
  if (!report)
    return report.takeError();
  llvm::outs() << (arguments.json ? formatJson(toJson(*report))
                                  : formatText(*report));
  return exitStatusOf(report->judgement.verdict);
}

} // namespace shapefuzz
