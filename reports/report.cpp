#include "reports/report.h"

#include "core/npy.h"
#include "core/tensor_text.h"
#include "llvm/ADT/StringExtras.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;
using llvm::StringRef;

namespace {

constexpr const char *kOriginal = "original.mlir";
constexpr const char *kBefore = "before.mlir";

std::string inputFile(size_t argument) {
  return "input-" + std::to_string(argument) + ".npy";
}

const char *toString(Stage stage) {
  switch (stage) {
  case Stage::Transform:
    return "transform";
  case Stage::Codegen:
    return "codegen";
  case Stage::Backend:
    return "backend";
  case Stage::Runtime:
    return "runtime";
  }
  llvm_unreachable("not a stage");
}

std::string shellCommand(llvm::ArrayRef<std::string> words) {
  auto quote = [](StringRef word) {
    if (llvm::all_of(word, [](char c) {
          return llvm::isAlnum(c) || StringRef("@+=:,./_-").contains(c);
        }))
      return word.str();
    return "'" + llvm::join(llvm::split(word, '\''), "'\\''") + "'";
  };
  return llvm::join(llvm::map_range(words, quote), " ");
}

template <typename T>
void setIfPresent(Json &json, const char *key, const std::optional<T> &value) {
  if (value)
    json[key] = *value;
}

Json toJson(const Blame &blame) {
  Json json = {{"stage", toString(blame.stage)}};
  setIfPresent(json, "pass", blame.pass);
  setIfPresent(json, "between", blame.between);
  if (blame.scheduleStep)
    json["schedule_step"] = {{"index", blame.scheduleStep->index},
                             {"op", blame.scheduleStep->op}};
  setIfPresent(json, "pattern", blame.pattern);
  if (blame.folder)
    json["folder"] = true;
  return json;
}

Json toJsonWithoutFiles(const Report &report) {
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
  if (judgement.emulatorOnly)
    json["emulator_only"] = true;
  setIfPresent(json, "planted_fault", judgement.plantedFault);
  setIfPresent(json, "disputed", judgement.dispute);
  if (!judgement.declined.empty())
    json["declined"] = judgement.declined;
  json["target"] = report.setup.target;
  json["compiler"] = report.setup.compiler;
  setIfPresent(json, "chip", report.setup.chip);
  setIfPresent(json, "device", report.setup.device);
  json["function"] = report.tested.function;
  if (!report.tested.schedule.pipeline.empty())
    json["pipeline"] = report.tested.schedule.pipeline;
  json["passes"] = report.tested.schedule.str();
  return json;
}

} // namespace

Json toJson(const Report &report) {
  const Judgement &judgement = report.judgement;
  Json json = toJsonWithoutFiles(report);
  if (judgement.inputs)
    json["inputs"] =
        llvm::map_to_vector(*judgement.inputs, [](const Tensor &input) {
          return formatTensor(input);
        });
  if (!judgement.before.empty())
    json["before"] = judgement.before;
  if (!judgement.after.empty())
    json["after"] = judgement.after;
  return json;
}

std::vector<ReportFile> filesOf(const Report &report) {
  const Judgement &judgement = report.judgement;
  std::vector<ReportFile> files = {{kOriginal, report.tested.program},
                                   {kBefore, judgement.before},
                                   {"after.mlir", judgement.after}};
  if (judgement.inputs)
    for (auto [argument, input] : llvm::enumerate(*judgement.inputs))
      files.push_back({inputFile(argument), encodeNpy(input)});
  std::erase_if(files,
                [](const ReportFile &file) { return file.contents.empty(); });
  return files;
}

Json toStoredJson(const Report &report) {
  const Judgement &judgement = report.judgement;
  Json json = toJsonWithoutFiles(report);
  std::vector<std::string> check = {"shapefuzz", "check", kOriginal,
                                    "--function=" + report.tested.function};
  llvm::append_range(check, report.setup.flags);
  check.push_back("--passes=" + report.tested.schedule.str());
  json["inputs"] = Json::array();
  for (size_t argument = 0;
       judgement.inputs && argument < judgement.inputs->size(); ++argument) {
    json["inputs"].push_back(inputFile(argument));
    check.push_back("--input=@" + inputFile(argument));
  }
  json["reproduce"] = shellCommand(check);
  if (!judgement.passCommand.empty())
    json["replay_pass"] = shellCommand(judgement.passCommand) + " " + kBefore;
  return json;
}

std::string formatJson(const Json &json) {
  return json.dump(2, ' ', /*ensure_ascii=*/false,
                   Json::error_handler_t::replace) +
         "\n";
}

std::string formatBlame(const Blame &blame) {
  if (blame.between)
    return "between " + blame.between->front() + " and " +
           blame.between->back();
  std::string text = blame.pass.value_or(toString(blame.stage));
  if (blame.scheduleStep)
    text += ", step " + std::to_string(blame.scheduleStep->index) + " (" +
            blame.scheduleStep->op + ")";
  if (blame.pattern)
    text += ", pattern " + *blame.pattern;
  return blame.folder ? text + ", a folder" : text;
}

std::string formatText(const Report &report) {
  const Judgement &judgement = report.judgement;
  std::string text =
      toString(judgement.verdict).str() + ": " + judgement.message + "\n";
  auto line = [&](StringRef label, const std::optional<std::string> &value) {
    if (value)
      text += llvm::formatv("  {0,-10}{1}\n", label, *value);
  };
  if (judgement.blame) {
    line("blame", formatBlame(*judgement.blame));
    line("passes", shellCommand({report.tested.schedule.str()}));
  }
  for (const std::string &argument : judgement.counterexample)
    line("input", argument);
  if (judgement.inputs && judgement.counterexample.empty())
    for (const Tensor &input : *judgement.inputs)
      line("input", input.elements.size() <= 64
                        ? formatTensor(input)
                        : formatType(input.shape, input.type) +
                              " (--json has the values)");
  line("planted", judgement.plantedFault);
  line("disputed", judgement.dispute);
  for (const std::string &reason : judgement.declined)
    line("declined", reason);
  line("compiler", report.setup.compiler);
  line("device", report.setup.device);
  if (judgement.emulatorOnly)
    line("note", "nothing but the emulator shows this");
  return text;
}

} // namespace shapefuzz
