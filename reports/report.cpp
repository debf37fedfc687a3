#include "reports/report.h"

#include "core/npy.h"
#include "core/tensor_text.h"
#include "reports/quoting.h"
#include "llvm/ADT/StringExtras.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;
using llvm::StringRef;

namespace {

template <typename T>
void setIfAny(Json &json, const char *key, const T &items) {
  if (!items.empty())
    json[key] = items;
}

template <typename T>
void setIfPresent(Json &json, const char *key, const std::optional<T> &value) {
  if (value)
    json[key] = *value;
}

Json toJson(const CodegenEvidence &evidence) {
  Json json = Json::object();
  setIfPresent(json, "dispatch", evidence.dispatch);
  setIfPresent(json, "pipeline", evidence.pipeline);
  setIfPresent(json, "cpu_is_right", evidence.cpuIsRight);
  setIfPresent(json, "other_chip_is_right", evidence.otherChipIsRight);
  json["hidden_by"] = evidence.hiddenBy;
  return json;
}

Json toJson(const Blame &blame) {
  Json json = {{"stage", toString(blame.stage).str()}};
  setIfPresent(json, "pass", blame.pass);
  setIfPresent(json, "between", blame.between);
  if (blame.scheduleStep)
    json["schedule_step"] = {{"index", blame.scheduleStep->index},
                             {"op", blame.scheduleStep->op}};
  setIfPresent(json, "pattern", blame.pattern);
  if (blame.folder)
    json["folder"] = true;
  setIfPresent(json, "noticed_by", blame.noticedBy);
  if (blame.obeys)
    json["obeys"] = {{"attribute", blame.obeys->attribute},
                     {"attached_by", blame.obeys->attachedBy}};
  setIfPresent(json, "needs_lowering", blame.needsLowering);
  if (blame.codegen)
    json["codegen"] = toJson(*blame.codegen);
  return json;
}

Json toJson(const StepRecord &step) {
  Json json = {{"pass", step.pass}, {"stage", toString(step.stage).str()}};
  setIfAny(json, "dispatch", step.dispatch);
  json["judged"] = step.judged;
  setIfAny(json, "obstacle", step.obstacle);
  if (step.proof)
    json["proof"] = toString(*step.proof).str();
  if (step.bounded)
    json["bounded"] = true;
  return json;
}

Json toJsonWithoutFiles(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  Json json = {{"format_version", kFormatVersion},
               {"verdict", toString(judgement.verdict).str()},
               {"message", judgement.message}};
  if (judgement.blame)
    json["blame"] = toJson(*judgement.blame);
  if (const auto &at = judgement.difference)
    json["difference"] = {{"output", at->output},
                          {"index", at->index},
                          {"expected", at->expected},
                          {"actual", at->actual}};
  if (judgement.verdict == Verdict::IndexMismatch)
    json["counterexample"] = judgement.counterexample;
  setIfPresent(json, "sampled", judgement.sampled);
  if (judgement.emulatorOnly)
    json["emulator_only"] = true;
  if (const auto &hardware = judgement.hardware) {
    Json &entry = json["hardware"] = {{"launches", hardware->launches},
                                      {"failures", hardware->failures}};
    if (hardware->emulator)
      entry["emulator"] = toString(*hardware->emulator).str();
    setIfPresent(entry, "emulator_agrees", hardware->emulatorAgrees());
  }
  if (judgement.baseline)
    json["baseline"] = toString(*judgement.baseline).str();
  setIfPresent(json, "planted_fault", judgement.plantedFault);
  setIfPresent(json, "disputed", judgement.dispute);
  setIfAny(json, "declined", judgement.declined);
  setIfAny(json, "frames", judgement.frames);
  json["target"] = report.setup.target;
  json["compiler"] = report.setup.compiler;
  setIfPresent(json, "chip", report.setup.chip);
  setIfPresent(json, "device", report.setup.device);
  setIfAny(json, "shapefuzz_version", report.setup.shapefuzz);
  if (report.setup.blameRevision > 1)
    json["blame_revision"] = report.setup.blameRevision;
  json["function"] = report.tested.function;
  const Schedule &schedule = report.tested.schedule;
  setIfAny(json, "pipeline", schedule.pipeline);
  if (const auto &configuration = schedule.configuration)
    json["configuration"] = {{"chip", toString(configuration->backend).str()},
                             {"depth", toString(configuration->depth).str()},
                             {"flags", configuration->flags}};
  else
    json["passes"] = schedule.str();
  if (schedule.configuration && schedule.configuration->lowering)
    json["configuration"]["lowering"] = schedule.configuration->lowering->str();
  setIfAny(json, "compile_command",
           shellCommand(compileCommandFor(report, version)));
  setIfAny(json, "run_command", shellCommand(judgement.runCommand));
  return json;
}

std::string formatExpected(const Judgement &judgement) {
  Json json = Json::object();
  for (const ExpectedOutput &output : judgement.expected) {
    Json &entry = json["outputs"].emplace_back(
        Json{{"name", output.name}, {"values", formatTensor(output.values)}});
    if (llvm::any_of(output.bounds, [](double bound) { return bound != 0; }))
      entry["bounds"] = output.bounds;
  }
  if (const auto &map = judgement.differenceMap) {
    std::string marks;
    for (Agreement agreement : map->elements)
      marks += kAgreementMarks[static_cast<size_t>(agreement)];
    json["difference_map"] = {{"expected", formatTensor(map->expected)},
                              {"elements", marks}};
  }
  return json.empty() ? "" : json.dump() + "\n";
}

} // namespace

CaseFiles::CaseFiles(CaseVersion version)
    : prefix(version == CaseVersion::Reduced ? "reduced-" : ""),
      program(version == CaseVersion::Reduced ? "reduced.mlir"
                                              : "original.mlir"),
      before(prefix + "before.mlir"), after(prefix + "after.mlir"),
      compilerInput(prefix + "compiler-input.mlir"),
      tuningSpec(prefix + "tuning-spec.mlir"),
      expected(prefix + "expected.json") {}

std::string CaseFiles::input(size_t argument) const {
  return prefix + "input-" + std::to_string(argument) + ".npy";
}

StringRef toString(Stage stage) {
  switch (stage) {
  case Stage::Transform:
    return "transform";
  case Stage::Scheduling:
    return "scheduling";
  case Stage::Codegen:
    return "codegen";
  case Stage::Backend:
    return "backend";
  case Stage::Runtime:
    return "runtime";
  }
  llvm_unreachable("not a stage");
}

StringRef toString(Depth depth) {
  return depth == Depth::Dispatches ? "dispatches" : "module";
}

Json toJson(const Report &report) {
  const Judgement &judgement = report.judgement;
  Json json = toJsonWithoutFiles(report, CaseVersion::Original);
  setIfAny(json, "tuning_spec", judgement.tuningSpec);
  json["changed"] = judgement.changed;
  json["proved"] = judgement.proved;
  if (judgement.steps)
    json["steps"] = llvm::map_to_vector<0>(
        *judgement.steps, [](const StepRecord &step) { return toJson(step); });
  if (judgement.inputs)
    json["inputs"] =
        llvm::map_to_vector(*judgement.inputs, [](const Tensor &input) {
          return formatTensor(input);
        });
  setIfAny(json, "before", judgement.before);
  setIfAny(json, "after", judgement.after);
  return json;
}

std::vector<ReportFile> filesOf(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  CaseFiles names(version);
  std::vector<ReportFile> files = {
      {names.program, report.tested.program},
      {names.before, judgement.before},
      {names.after, judgement.after},
      {names.compilerInput, judgement.compilerInput},
      {names.tuningSpec, judgement.tuningSpec},
      {names.expected, formatExpected(judgement)}};
  if (judgement.inputs)
    for (auto [argument, input] : llvm::enumerate(*judgement.inputs))
      files.push_back({names.input(argument), encodeNpy(input)});
  std::erase_if(files,
                [](const ReportFile &file) { return file.contents.empty(); });
  return files;
}

std::vector<std::string> compileCommandFor(const Report &report,
                                           CaseVersion version) {
  std::vector<std::string> command = report.judgement.compileCommand;
  if (!report.judgement.tuningSpec.empty())
    command.push_back("--iree-codegen-tuning-spec-path=" +
                      CaseFiles(version).tuningSpec);
  return command;
}

std::vector<std::string> checkCommandFor(const Report &report,
                                         CaseVersion version) {
  CaseFiles names(version);
  const Schedule &schedule = report.tested.schedule;
  std::vector<std::string> command = {"shapefuzz", "check", names.program,
                                      "--function=" + report.tested.function};
  llvm::append_range(command, report.setup.flags);
  if (!schedule.configuration)
    command.push_back("--passes=" + schedule.str());
  else if (schedule.configuration->depth == Depth::Dispatches)
    command.emplace_back("--pipeline=dispatches");
  for (const Inputs &inputs : runsShowing(report.judgement))
    for (size_t argument = 0; argument < inputs.size(); ++argument)
      command.push_back("--input=" + aliasPrefix(inputs[argument].alias) + "@" +
                        names.input(argument));
  return command;
}

Json toStoredJson(const Report &report, CaseVersion version) {
  const Judgement &judgement = report.judgement;
  CaseFiles names(version);
  Json json = toJsonWithoutFiles(report, version);
  json["inputs"] = Json::array();
  if (judgement.inputs) {
    json["input_types"] = Json::array();
    for (auto [argument, input] : llvm::enumerate(*judgement.inputs)) {
      json["inputs"].push_back(names.input(argument));
      json["input_types"].push_back(input.type.str());
    }
    if (llvm::any_of(*judgement.inputs, std::mem_fn(&Tensor::alias)))
      json["input_aliases"] =
          llvm::map_to_vector(*judgement.inputs, std::mem_fn(&Tensor::alias));
  }
  json["reproduce"] = shellCommand(checkCommandFor(report, version));
  if (!judgement.passCommand.empty())
    json["replay_pass"] =
        shellCommand(judgement.passCommand) + " " + names.before;
  return json;
}

std::string formatJson(const Json &json) {
  return json.dump(2, ' ', /*ensure_ascii=*/false,
                   Json::error_handler_t::replace) +
         "\n";
}

} // namespace shapefuzz
