#include "fuzz/health.h"
#include "passes/pipelines.h"
#include "reports/report.h"
#include "tools/commands.h"

#include "passes/faults/planted_faults.h"
#include <nlohmann/json.hpp>

namespace shapefuzz {

CommandResult doctorCommand(const DoctorArguments &arguments) {
  nlohmann::ordered_json json;
  std::string text;
  std::vector<SelfTest> tests = runSelfTests(arguments.irees);
  for (const auto &[part, health, detail] : tests) {
    json["checks"].push_back({{"part", part},
                              {"status", toString(health).str()},
                              {"detail", detail}});
    text += llvm::formatv("{0,-9}{1,-35}{2}\n", toString(health), part, detail);
  }
  text += "\nFor --pipeline:\n";
  for (const PipelineSpace &pipeline : gpuPipelines(Chip{})) {
    json["pipelines"].push_back(pipeline.name);
    text += "  " + pipeline.name + "\n";
  }
  text += "\nFor --plant:\n";
  for (Fault fault : allFaults()) {
    json["faults"].push_back({{"name", toString(fault).str()},
                              {"pass", guiltyPass(fault).str()},
                              {"description", describe(fault).str()}});
    text += llvm::formatv("  {0,-31} {1}\n", toString(fault), describe(fault));
  }
  llvm::outs() << (arguments.json ? formatJson(json) : text);
  bool broken = llvm::any_of(tests, [](const SelfTest &test) {
    return test.health == Health::Broken;
  });
  return broken ? ExitStatus::NoConclusion : ExitStatus::Fine;
}

} // namespace shapefuzz
