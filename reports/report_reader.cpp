#include "reports/report_reader.h"

#include "core/files.h"
#include "core/npy.h"
#include "core/tensor_text.h"
#include "mlir/IR/TypeUtilities.h"
#include "reports/json_reading.h"
#include "reports/quoting.h"
#include "llvm/Support/FileSystem.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using llvm::StringRef;
using Words = std::vector<std::string>;

namespace {

/// A fault that names its file.
struct FileFault : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The JSON library throws on a missing or mistyped field, so the other faults
/// of a folder take the same way to readReport.
template <typename T>
T orThrow(llvm::Expected<T> value, StringRef file) {
  if (!value)
    throw FileFault((file + ": " + toString(value.takeError())).str());
  return std::move(*value);
}

template <typename T>
T orThrow(std::optional<T> value, const Json &spelling) {
  if (!value)
    throw std::runtime_error("unknown value " + spelling.dump());
  return *value;
}

template <typename Enum>
Enum readChoice(const Json &json, std::initializer_list<Enum> choices) {
  std::optional<Enum> chosen;
  for (Enum choice : choices)
    if (json == toString(choice).str())
      chosen = choice;
  return orThrow(chosen, json);
}

template <typename T>
void getIfPresent(const Json &json, const char *key, std::optional<T> &value) {
  if (json.contains(key))
    value = json[key].get<T>();
}

Blame readBlame(const Json &json) {
  Blame blame{readChoice(json.at("stage"),
                         {Stage::Transform, Stage::Scheduling, Stage::Codegen,
                          Stage::Backend, Stage::Runtime})};
  getIfPresent(json, "pass", blame.pass);
  getIfPresent(json, "between", blame.between);
  getIfPresent(json, "pattern", blame.pattern);
  getIfPresent(json, "noticed_by", blame.noticedBy);
  getIfPresent(json, "needs_lowering", blame.needsLowering);
  blame.folder = json.value("folder", false);
  if (auto step = json.find("schedule_step"); step != json.end())
    blame.scheduleStep =
        ScheduleStep{naturalOf(step->at("index")), step->at("op")};
  if (auto hint = json.find("obeys"); hint != json.end())
    blame.obeys = ObeyedHint{hint->at("attribute"), hint->at("attached_by")};
  if (auto codegen = json.find("codegen"); codegen != json.end()) {
    CodegenEvidence evidence{.hiddenBy = codegen->at("hidden_by")};
    getIfPresent(*codegen, "dispatch", evidence.dispatch);
    getIfPresent(*codegen, "pipeline", evidence.pipeline);
    getIfPresent(*codegen, "cpu_is_right", evidence.cpuIsRight);
    getIfPresent(*codegen, "other_chip_is_right", evidence.otherChipIsRight);
    blame.codegen = evidence;
  }
  return blame;
}

FirstDifference readDifference(const Json &json) {
  FirstDifference difference{.output = json.at("output"),
                             .expected = json.at("expected"),
                             .actual = json.at("actual")};
  for (const Json &coordinate : json.at("index").get<Json::array_t>()) {
    if (!coordinate.is_number_integer())
      throw std::runtime_error(coordinate.dump() + " is no index");
    difference.index.push_back(coordinate);
  }
  return difference;
}

/// Every element is written out, so a few bytes cannot ask for gigabytes.
Tensor readTensor(const Json &json) {
  const auto &text = json.get_ref<const std::string &>();
  llvm::Expected<Tensor> tensor = parseTensor(text, {});
  if (!tensor)
    throw std::runtime_error(toString(tensor.takeError()));
  if (tensor->elements.size() > text.size())
    throw std::runtime_error("'" + text + "' does not list its elements");
  return std::move(*tensor);
}

Judgement readJudgement(const Json &json) {
  Judgement judgement{
      .verdict = orThrow(parseVerdict(json.at("verdict").get<std::string>()),
                         json["verdict"]),
      .message = json.at("message"),
      .passCommand = splitShellCommand(json.value("replay_pass", "")),
      .emulatorOnly = json.value("emulator_only", false),
      .declined = json.value("declined", Words{}),
      .frames = json.value("frames", Words{}),
      .compileCommand = splitShellCommand(json.value("compile_command", "")),
      .runCommand = splitShellCommand(json.value("run_command", ""))};
  if (!judgement.passCommand.empty())
    judgement.passCommand.pop_back();
  if (judgement.verdict == Verdict::IndexMismatch)
    judgement.counterexample = json.value("counterexample", Words{});
  if (isFinding(judgement.verdict))
    judgement.blame = readBlame(json.at("blame"));
  if (auto at = json.find("difference"); at != json.end())
    judgement.difference = readDifference(*at);
  if (auto entry = json.find("hardware"); entry != json.end()) {
    auto countOf = [&](const char *key) {
      return static_cast<unsigned>(
          std::clamp<uint64_t>(naturalOf(entry->at(key)), 1, 1000));
    };
    judgement.hardware = {countOf("launches"), countOf("failures"),
                          parseVerdict(entry->value("emulator", ""))};
  }
  for (OnBaseline outcome :
       {OnBaseline::Passes, OnBaseline::Fails, OnBaseline::Unknown})
    if (json.value("baseline", Json()) == toString(outcome).str())
      judgement.baseline = outcome;
  getIfPresent(json, "planted_fault", judgement.plantedFault);
  getIfPresent(json, "disputed", judgement.dispute);
  getIfPresent(json, "sampled", judgement.sampled);
  return judgement;
}

Setup readSetup(const Json &json) {
  Setup setup{
      .target = json.at("target"),
      .compiler = json.at("compiler"),
      .flags = splitShellCommand(json.at("reproduce").get<std::string>()),
      .shapefuzz = json.value("shapefuzz_version", ""),
      .blameRevision = naturalOf(json.value("blame_revision", Json(1)))};
  getIfPresent(json, "chip", setup.chip);
  getIfPresent(json, "device", setup.device);
  std::erase_if(setup.flags, [](StringRef word) {
    return !word.starts_with("--") ||
           llvm::is_contained(
               {"--function", "--passes", "--pipeline", "--input"},
               word.split('=').first);
  });
  return setup;
}

Schedule readSchedule(const Json &json) {
  Schedule schedule;
  if (auto chosen = json.find("configuration"); chosen != json.end())
    schedule.configuration = Configuration{
        orThrow(parseBackend(chosen->at("chip").get<std::string>()),
                chosen->at("chip")),
        readChoice(chosen->at("depth"), {Depth::Dispatches, Depth::Module}),
        chosen->at("flags")};
  else
    schedule = orThrow(Schedule::parse(json.at("passes").get<std::string>()),
                       "report.json");
  if (schedule.configuration && json["configuration"].contains("lowering"))
    schedule.configuration->lowering = orThrow(
        Lowering::parse(json["configuration"]["lowering"].get<std::string>()),
        "report.json");
  schedule.pipeline = json.value("pipeline", "");
  return schedule;
}

/// The files of one case.
class CaseReader {
public:
  CaseReader(fs::path folder, CaseVersion version)
      : folder(std::move(folder)), names(version) {}

  Report read(const Json &json) const {
    Report report{
        {.function = json.at("function"), .schedule = readSchedule(json)},
        readJudgement(json),
        readSetup(json)};
    Judgement &judgement = report.judgement;
    // The generator's own failures have no program.
    report.tested.program = text(names.program, isFinding(judgement.verdict));
    judgement.before = text(names.before, !judgement.passCommand.empty());
    judgement.after = text(names.after, false);
    judgement.compilerInput = text(names.compilerInput, false);
    if (std::vector<std::string> &command = judgement.compileCommand;
        report.tested.schedule.configuration &&
        report.tested.schedule.configuration->lowering && !command.empty() &&
        command.back().ends_with("=" + names.tuningSpec)) {
      judgement.tuningSpec = text(names.tuningSpec, true);
      command.pop_back();
    }
    readExpected(text(names.expected, false), judgement);
    // NumPy has no index and no odd widths, so the types are in the report.
    if (json.contains("input_types") || !json.at("inputs").empty()) {
      judgement.inputs.emplace();
      for (const Json &type : json.at("input_types")) {
        std::string file = names.input(judgement.inputs->size());
        judgement.inputs->push_back(orThrow(
            decodeNpy(
                text(file, true),
                orThrow(ElementType::parse(type.get<std::string>()), type)),
            file));
      }
      const Json aliases = json.value("input_aliases", Json::array());
      for (auto [input, alias] : llvm::zip(*judgement.inputs, aliases))
        input.alias = naturalOf(alias);
    }
    report.tested.runs = runsShowing(judgement);
    return report;
  }

private:
  std::string text(const std::string &name, bool required) const {
    fs::path file = folder / name;
    bool exists = llvm::sys::fs::exists(file.native());
    std::string contents = exists ? orThrow(readFile(file.native()), name) : "";
    if (required && contents.empty())
      throw FileFault(name + (exists ? " is empty" : " is missing"));
    return contents;
  }

  void readExpected(StringRef stored, Judgement &judgement) const try {
    const Json json =
        stored.empty() ? Json::object() : parseJson(stored, kMaxFileBytes);
    bool whole = true;
    for (const Json &entry : json.value("outputs", Json::array())) {
      Tensor values = readTensor(entry.at("values"));
      auto bounds =
          entry.value("bounds", std::vector<double>(values.elements.size()));
      whole &= bounds.size() == values.elements.size();
      judgement.expected.push_back(
          {entry.at("name"), std::move(values), std::move(bounds)});
    }
    if (auto entry = json.find("difference_map"); entry != json.end()) {
      DifferenceMap map{readTensor(entry->at("expected"))};
      for (char mark : entry->at("elements").get<std::string>())
        if (size_t agreement = kAgreementMarks.find(mark);
            agreement != StringRef::npos)
          map.elements.push_back(static_cast<Agreement>(agreement));
      whole &= map.elements.size() == map.expected.elements.size();
      judgement.differenceMap = std::move(map);
    }
    if (!whole)
      throw std::runtime_error("a list does not fit its shape");
  } catch (const std::exception &error) {
    throw FileFault(names.expected + ": " + error.what());
  }

  fs::path folder;
  CaseFiles names;
};

} // namespace

llvm::Expected<Report> readReport(const Json &json, const fs::path &folder,
                                  CaseVersion version) try {
  return CaseReader(folder, version).read(json);
} catch (const FileFault &fault) {
  return llvm::createStringError(fault.what());
} catch (const std::exception &error) {
  return llvm::createStringError(llvm::Twine("report.json: ") + error.what());
}

} // namespace shapefuzz
