#include "fuzz/health.h"

#include "core/tensor_text.h"
#include "fuzz/given_program.h"
#include "oracle/interpreter/interpreter.h"
#include "targets/iree/installation.h"
#include "llvm/Support/Program.h"

#include "device/hip_environment.h"
#include "device/trial/differential.h"
#include "targets/targets.h"
#include <filesystem>

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr StringLiteral kSample = R"(
func.func @main(%x: tensor<2x3xi32>) -> tensor<6xi32> {
  %empty = tensor.empty() : tensor<3x2xi32>
  %turned = linalg.transpose ins(%x : tensor<2x3xi32>) outs(%empty : tensor<3x2xi32>) permutation = [1, 0]
  %line = tensor.collapse_shape %turned [[0, 1]] : tensor<3x2xi32> into tensor<6xi32>
  return %line : tensor<6xi32>
})";

constexpr StringLiteral kWrongTwin = R"(
func.func @main(%x: tensor<2x3xi32>) -> tensor<6xi32> {
  %line = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  return %line : tensor<6xi32>
})";

SelfTest testInterpreter(func::FuncOp sample) {
  Tensor input = llvm::cantFail(parseTensor("2x3xi32=1 2 3 4 5 6", {}));
  llvm::Expected<Evaluation> evaluation = evaluate(sample, {input});
  std::string got = evaluation
                        ? formatTensor(evaluation->results.front().tensor)
                        : toString(evaluation.takeError());
  return {"interpreter",
          got == "6xi32=1 4 2 5 3 6" ? Health::Working : Health::Broken,
          "a transpose gave " + got};
}

SelfTest testProver(func::FuncOp sample, func::FuncOp wrongTwin) {
  Prover prover;
  ProofVerdict same = prover.prove(sample, sample).verdict;
  ProofVerdict differing = prover.prove(sample, wrongTwin).verdict;
  bool right =
      same == ProofVerdict::Proved && differing == ProofVerdict::Refuted;
  return {"prover", right ? Health::Working : Health::Broken,
          llvm::formatv("an equal pair is {0}, an unequal pair is {1}",
                        toString(same), toString(differing))};
}

/// `howToGet` is empty for a target that must be there.
SelfTest testTarget(const std::string &part, const TargetOptions &options,
                    func::FuncOp sample, StringRef howToGet = "") {
  llvm::Expected<CaseRunner> runner =
      CaseRunner::create(options, kDefaultPassLimit);
  if (!runner && !howToGet.empty())
    return {part, Health::Missing,
            toString(runner.takeError()) + "; " + howToGet.str()};
  if (!runner)
    return {part, Health::Broken, toString(runner.takeError())};
  llvm::Expected<Report> report =
      checkGivenProgram(*runner, {"", sample.getName().str(), sample}, 0);
  if (!report)
    return {part, Health::Broken, toString(report.takeError())};
  const auto &[tested, judgement, setup] = *report;
  if (judgement.verdict != Verdict::Pass)
    return {part, Health::Broken,
            toString(judgement.verdict).str() + ": " + judgement.message};
  return {part, Health::Working,
          setup.compiler + (setup.device ? " on " + *setup.device : "")};
}

/// Nothing if there is no such GPU.
std::optional<SelfTest> testEmulatorAgainstGpu(Chip chip) {
  constexpr unsigned kFunctions = 100;
  constexpr std::chrono::seconds kLimit{600};
  std::string part = "emulator against " + toString(chip).str();
  ChildRecord record = runLimited(kLimit, [&](Channel parent) {
    std::optional<DeviceLocation> gpu =
        llvm::expectedToOptional(findDevice(DeviceChoice::Hip, chip));
    if (!gpu || gpu->isEmulator)
      return;
    parent.send(gpu->name);
    parent.send(toString(trial::compareWithGpu(chip, kFunctions)));
  });
  if (record.messages.empty())
    return std::nullopt;
  std::string difference =
      record.messages.size() > 1 ? record.messages.back() : record.death.str();
  if (!difference.empty())
    return SelfTest{part, Health::Broken,
                    record.messages.front() + " differs in " + difference};
  return SelfTest{
      part, Health::Working,
      llvm::formatv("{0} random functions give the same bits on {1}",
                    kFunctions, record.messages.front())};
}

/// The folders of the releases that `./run iree` has put beside this program.
std::vector<std::string> installedIrees() {
  std::filesystem::path program =
      llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  std::vector<std::string> folders;
  std::error_code missing;
  for (const auto &release : std::filesystem::directory_iterator(
           program.parent_path().parent_path() / "iree", missing))
    if (exists(release.path() / "installed", missing))
      folders.push_back(release.path() / "bin");
  llvm::sort(folders,
             [](StringRef a, StringRef b) { return a.compare_numeric(b) < 0; });
  return folders;
}

void testIrees(std::vector<std::string> folders, func::FuncOp sample,
               std::vector<SelfTest> &tests) {
  if (folders.empty()) {
    folders = installedIrees();
    if (llvm::sys::findProgramByName("iree-compile") || folders.empty())
      folders.insert(folders.begin(), "");
  }
  for (const std::string &folder : folders) {
    if (llvm::Error error = iree::findInstallation(folder).takeError()) {
      tests.push_back({"--target iree",
                       folder.empty() ? Health::Missing : Health::Broken,
                       toString(std::move(error))});
      continue;
    }
    for (const Backend &backend : allBackends()) {
      tests.push_back(testTarget(
          "--target iree --chip " + toString(backend).str(),
          {.kind = &kIreeTarget, .backend = backend, .iree = folder}, sample,
          backend.isHost() || isOwnChip(backend) ? ""
                                                 : "take a later release"));
      tests.back().detail +=
          folder.empty() ? ", from PATH" : ", with --iree " + folder;
    }
  }
}

} // namespace

StringRef toString(Health health) {
  if (health == Health::Missing)
    return "missing";
  return health == Health::Working ? "working" : "broken";
}

std::vector<SelfTest> runSelfTests(const std::vector<std::string> &irees) {
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(kSample, *context));
  Program wrongTwin = llvm::cantFail(parseProgram(kWrongTwin, *context));
  func::FuncOp sample = llvm::cantFail(findFunction(*program, "main"));
  Schedule passes =
      llvm::cantFail(Schedule::parse("--linalg-generalize-named-ops"));

  std::vector<SelfTest> tests = {
      testInterpreter(sample),
      testProver(sample, llvm::cantFail(findFunction(*wrongTwin, "main"))),
      testTarget("--target transforms",
                 {.kind = &kTransformsTarget, .passes = passes}, sample)};
  for (Chip chip : kAllChips)
    if (std::optional<SelfTest> test = testEmulatorAgainstGpu(chip))
      tests.push_back(std::move(*test));
  for (Chip chip : kOwnChips) {
    std::string part = "--chip " + toString(chip).str() + " --device ";
    tests.push_back(testTarget(
        part + "emulator", {&kGpuTarget, Backend{chip}, DeviceChoice::Emulator},
        sample));
    tests.push_back(testTarget(
        part + "hip", {&kGpuTarget, Backend{chip}, DeviceChoice::Hip}, sample,
        "it takes that GPU, its driver and a HIP runtime (libamdhip64)"));
  }
  std::vector<std::string> tools;
  for (const char *tool : {"mlir-opt", "mlir-opt-19", "mlir-opt-22"})
    if (llvm::sys::findProgramByName(tool))
      tests.push_back(testTarget(
          "--target opt --tool " + tools.emplace_back(tool),
          {.kind = &kOptTarget, .passes = passes, .tool = tool}, sample));
  if (tools.empty())
    tests.push_back({"--target opt", Health::Missing,
                     "no mlir-opt is on PATH; install mlir-22-tools, or give "
                     "your own with --tool"});
  testIrees(irees, sample, tests);
  return tests;
}

} // namespace shapefuzz
