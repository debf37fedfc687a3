#include "benchmarks/benchmark.h"

#include "benchmarks/campaign_speed.h"
#include "benchmarks/oracle_speed.h"

namespace shapefuzz {

using llvm::Expected;
using llvm::formatv;
using llvm::raw_ostream;

namespace {

constexpr uint64_t kBaselineCases = 30;

uint64_t defaultRuns(const TargetKind *kind) {
  if (kind == &kTransformsTarget)
    return 3000;
  return kind == &kOptTarget ? 1000 : kind == &kGpuTarget ? 300 : 100;
}

const char *describe(Work work) {
  switch (work) {
  case Work::Passes:
    return "passes, as we run them";
  case Work::Generating:
    return "generator";
  case Work::Parsing:
    return "parser";
  case Work::Verifying:
    return "verifier";
  case Work::Snapshots:
    return "snapshots";
  case Work::Interpreting:
    return "interpreter";
  case Work::Device:
    return "device";
  case Work::Proving:
    return "prover";
  case Work::Feedback:
    return "features";
  case Work::Confirming:
    return "confirming and blame";
  }
  llvm_unreachable("not a kind of work");
}

void printRow(raw_ostream &out, llvm::StringRef name, const std::string &text) {
  out << formatv("  {0,-28}{1}\n", name, text);
}

void printTimes(raw_ostream &out, const CampaignCost &cost) {
  auto printTime = [&](llvm::StringRef name, double seconds) {
    if (seconds > 0)
      printRow(out, "  " + name.str(),
               formatv("{0,8:f2} ms {1,5:f1}%",
                       1e3 * seconds / cost.totals.cases,
                       100 * seconds / cost.seconds));
  };
  out << "  where the time of a case goes\n";
  double rest = cost.seconds;
  for (auto [work, seconds] : llvm::enumerate(cost.secondsOn)) {
    printTime(describe(static_cast<Work>(work)), seconds);
    rest -= seconds;
  }
  printTime("all else", rest);
}

llvm::Error printGrowth(raw_ostream &out, Expected<Growth> (*measure)(Scaled)) {
  for (Scaled scaled : {Scaled::Elements, Scaled::Ops}) {
    Expected<Growth> growth = measure(scaled);
    if (!growth)
      return growth.takeError();
    printRow(out,
             scaled == Scaled::Ops ? "ten times the ops"
                                   : "ten times the elements",
             formatv("{0:f1} times the time, {1:f1} times the memory",
                     growth->time, growth->memory));
  }
  return llvm::Error::success();
}

} // namespace

llvm::Error benchmarkTarget(const TargetKind *kind,
                            const BenchmarkOptions &options, raw_ostream &out) {
  TargetOptions target{.kind = kind, .device = DeviceChoice::Emulator};
  if (kind == &kOptTarget)
    target.tool = options.llvmBin + "/mlir-opt";
  if (kind == &kIreeTarget)
    target.iree = options.iree;
  Expected<CaseRunner> runner = CaseRunner::create(target, kDefaultPassLimit);
  if (!runner)
    return runner.takeError();
  out << formatv("--target {0}: {1}\n", toString(kind),
                 runner->setup().compiler);
  Expected<CampaignCost> cost = measureCampaign(
      *runner, options.runs.value_or(defaultRuns(kind)), options.seed);
  if (!cost)
    return cost.takeError();
  const Statistics &totals = cost->totals;
  double rate = totals.cases / cost->seconds;
  printRow(out, "cases",
           formatv("{0}: {1}", totals.cases, totals.formatVerdicts()));
  printRow(out, "median ops", std::to_string(totals.medianOps()));
  printRow(out, "checked", formatv("{0:f1} cases a second", rate));

  Expected<StockToolCost> baseline =
      measureBaseline(*runner, cost->recipes, kBaselineCases, options.llvmBin);
  if (!baseline)
    return baseline.takeError();
  double stockRate = baseline->cases / baseline->seconds;
  printRow(out, "baseline",
           formatv("{0:f1} cases a second, on {1} of the first {2}", stockRate,
                   baseline->cases, baseline->cases + baseline->skipped));
  Expected<double> limit = measureLimit(*runner, cost->recipes);
  if (!limit)
    return limit.takeError();
  // The campaign's own passes bound it, whatever else the machine was doing.
  *limit = std::min(*limit, cost->secondsOn[llvm::to_underlying(Work::Passes)]);
  printRow(out, "limit",
           formatv("{0:f1} cases a second, on {1}",
                   cost->recipes.size() / *limit, cost->recipes.size()));
  printRow(out, "against the baseline",
           formatv("{0:f1} times", rate / stockRate));
  double proving = cost->secondsOn[llvm::to_underlying(Work::Proving)];
  printRow(out, "the compiler's share",
           formatv("{0:f0}%, the prover's time aside",
                   100 * *limit / (cost->seconds - proving)));
  printRow(out, "largest process so far",
           formatv("{0:f0} MiB", cost->peakMebibytes));
  printTimes(out, *cost);
  return llvm::Error::success();
}

llvm::Error benchmarkWorkers(const BenchmarkOptions &options,
                             raw_ostream &out) {
  Expected<CaseRunner> runner = CaseRunner::create(
      {.kind = &kGpuTarget, .device = DeviceChoice::Emulator},
      kDefaultPassLimit);
  if (!runner)
    return runner.takeError();
  out << "workers, on --target gpu\n";
  uint64_t runs = options.runs.value_or(defaultRuns(&kGpuTarget));
  std::vector<double> rates;
  for (unsigned jobs : {1, 2}) {
    Expected<CampaignCost> cost =
        measureCampaign(*runner, runs * jobs, options.seed, jobs);
    if (!cost)
      return cost.takeError();
    rates.push_back(cost->totals.cases / cost->wallSeconds);
    printRow(out, "-j " + std::to_string(jobs),
             formatv("{0:f1} cases a second of wall time, on {1:f2} cores",
                     rates.back(), cost->seconds / cost->wallSeconds));
  }
  printRow(out, "two against one",
           formatv("{0:f2} times", rates[1] / rates[0]));
  return llvm::Error::success();
}

llvm::Error benchmarkInterpreter(const BenchmarkOptions &, raw_ostream &out) {
  out << "interpreter\n";
  Expected<double> seconds = interpreterMatmulSeconds();
  if (!seconds)
    return seconds.takeError();
  printRow(out, "512x512x512 f32 matmul", formatv("{0:f2} s", *seconds));
  return printGrowth(out, interpreterGrowth);
}

llvm::Error benchmarkEmulator(const BenchmarkOptions &, raw_ostream &out) {
  out << "emulator\n";
  Expected<double> rate = emulatorLaneInstructionsPerSecond();
  if (!rate)
    return rate.takeError();
  printRow(out, "with its checks on",
           formatv("{0:f0} million lane-instructions a second", *rate / 1e6));
  return printGrowth(out, emulatorGrowth);
}

} // namespace shapefuzz
