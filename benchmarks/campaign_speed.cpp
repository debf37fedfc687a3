#include "benchmarks/campaign_speed.h"

#include "benchmarks/stock_tools.h"
#include "fuzz/campaign/campaign.h"
#include "generator/generator.h"
#include "reports/stock/harness.h"
#include "targets/opt_flag.h"
#include "targets/targets.h"
#include "llvm/Support/FileSystem.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace shapefuzz {

using llvm::Expected;
using llvm::StringRef;

namespace {

class RecipeCollector : public CampaignObserver {
public:
  void onCase(const FuzzedCase &fuzzed) override {
    if (!fuzzed.recipe.empty() &&
        !llvm::is_contained({Verdict::Crash, Verdict::Hang, Verdict::InvalidIr},
                            fuzzed.outcome.judgement.verdict))
      recipes.push_back(fuzzed.recipe);
  }

  std::vector<std::string> recipes;
};

/// Runs in a worker, and does nothing to a case but compile it.
llvm::Error compileBare(const Workbench &bench, const CaseSpace &space,
                        StringRef recipe) {
  Expected<Case> tested =
      generateCase(llvm::arrayRefFromStringRef(recipe), space, bench.context);
  Expected<Ir> input =
      tested ? bench.target.import(*tested) : tested.takeError();
  if (!input)
    return input.takeError();
  bench.target.compile(
      {*input, tested->schedule, bench.passLimit, tested->function});
  return llvm::Error::success();
}

/// The passes of a schedule that mlir-opt has. The later ones of a pipeline
/// count on ours, and on a GPU.
std::vector<std::string> stockFlagsOf(const Schedule &schedule) {
  std::vector<std::string> flags;
  for (const Step &step : schedule.steps) {
    if (!schedule.pipeline.empty() && step.pass == "one-shot-bufferize")
      break;
    if (!StringRef(step.pass).starts_with("sf-"))
      flags.push_back(optFlagFor({step.pass, step.options}));
  }
  return flags;
}

/// The time that the stock tools take for a case.
Expected<double> runWithStockTools(const Case &tested,
                                   mlir::MLIRContext &context,
                                   StringRef llvmBin,
                                   std::chrono::seconds limit) {
  Program program = llvm::cantFail(parseProgram(tested.program, context));
  auto type = lookupFunction(*program, tested.function).getFunctionType();
  if (tested.runs.empty() ||
      !llvm::all_of(
          llvm::concat<const mlir::Type>(type.getInputs(), type.getResults()),
          llvm::IsaPred<mlir::RankedTensorType>))
    return llvm::createStringError("it has no inputs, or not only tensors");
  std::string text =
      printWithoutModule(*program) +
      formatHarness(tested.function, type, type, tested.runs.front())
          .value_or("");
  double start = processorSeconds();
  if (llvm::Error error = lowerAndRun(llvmBin, text, "shapefuzz_run",
                                      stockFlagsOf(tested.schedule), limit)
                              .takeError())
    return error;
  return processorSeconds() - start;
}

} // namespace

Expected<CampaignCost> measureCampaign(CaseRunner &runner, uint64_t runs,
                                       uint64_t seed, unsigned jobs) {
  llvm::SmallString<128> folder;
  if (std::error_code error =
          llvm::sys::fs::createUniqueDirectory("shapefuzz", folder))
    return llvm::errorCodeToError(error);
  // A campaign kills its drivers, and so nobody waits for their workers.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  TimeSheet sheet;
  RecipeCollector collector;
  double start = processorSeconds();
  Expected<CampaignResult> result = runCampaign(runner,
                                                {.folder = folder.c_str(),
                                                 .seed = seed,
                                                 .jobs = jobs,
                                                 .runs = runs,
                                                 .reduce = false},
                                                collector);
  while (wait(nullptr) > 0) {
  }
  double seconds = processorSeconds() - start;
  std::filesystem::remove_all(folder.c_str());
  if (!result)
    return result.takeError();
  if (result->interrupted || result->fullDisk)
    return llvm::createStringError(result->fullDisk.value_or("interrupted"));

  rusage children;
  getrusage(RUSAGE_CHILDREN, &children);
  CampaignCost cost{.totals = result->totals,
                    .seconds = seconds,
                    .wallSeconds = result->totals.seconds,
                    .peakMebibytes = children.ru_maxrss / 1024.0,
                    .recipes = std::move(collector.recipes)};
  for (auto [work, spent] : llvm::enumerate(cost.secondsOn))
    spent = sheet.seconds(static_cast<Work>(work));
  return cost;
}

Expected<double> measureLimit(const CaseRunner &runner,
                              llvm::ArrayRef<std::string> recipes) {
  TargetOptions options = runner.targetOptions();
  // Starting a tool is no work of its passes.
  if (options.kind == &kOptTarget)
    options = {.kind = &kTransformsTarget};
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  TimeSheet sheet;
  auto job = [&](const Workbench &bench, StringRef recipe) {
    return toString(compileBare(bench, runner.space(), recipe));
  };
  std::optional<Worker> worker;
  for (auto [number, recipe] : llvm::enumerate(recipes)) {
    if (!worker || number % kCasesPerContext == 0)
      worker.emplace(options, *context, runner.limit(), /*limitsMemory=*/false,
                     job);
    std::optional<std::string> complaint =
        llvm::expectedToOptional(worker->ask(recipe));
    // A pass may die of memory that an earlier case corrupted.
    if (!complaint)
      worker.reset();
    else if (!complaint->empty())
      return llvm::createStringError(*complaint);
  }
  return sheet.seconds(Work::Passes);
}

Expected<StockToolCost> measureBaseline(const CaseRunner &runner,
                                        llvm::ArrayRef<std::string> recipes,
                                        uint64_t wanted, StringRef llvmBin) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  StockToolCost baseline;
  std::string whyNot = "there is none";
  for (StringRef recipe : recipes) {
    if (baseline.cases == wanted)
      break;
    Expected<Case> tested = generateCase(llvm::arrayRefFromStringRef(recipe),
                                         runner.space(), *context);
    if (!tested)
      return tested.takeError();
    if (Expected<double> seconds =
            runWithStockTools(*tested, *context, llvmBin, runner.limit())) {
      ++baseline.cases;
      baseline.seconds += *seconds;
    } else {
      ++baseline.skipped;
      whyNot = toString(seconds.takeError());
    }
  }
  if (baseline.cases == 0)
    return llvm::createStringError("the stock tools ran no case: " + whyNot);
  return baseline;
}

} // namespace shapefuzz
