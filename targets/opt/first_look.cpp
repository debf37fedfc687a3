#include "targets/opt/first_look.h"

#include "core/time_sheet.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "passes/registration.h"
#include "process/served_tool.h"
#include "process/watchdog.h"
#include "targets/opt_flag.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// With a pass before each that prints the whole module, and buffered, which
/// `--mlir-print-ir-after-all` does not.
std::vector<Step> withPrints(ArrayRef<Step> steps) {
  std::vector<Step> all;
  for (const Step &step : steps)
    llvm::append_values(all, Step{"snapshot-op-locations", "filename=-"}, step);
  return all;
}

std::vector<std::string> modulesIn(StringRef printed) {
  constexpr StringLiteral kEnd = "\n}\n";
  std::vector<std::string> modules;
  for (; printed.contains(kEnd); printed = printed.split(kEnd).second)
    modules.push_back((printed.split(kEnd).first + kEnd + "\n").str());
  return modules;
}

/// A resource, or an op that we do not know, may hold what ends a module.
bool isPlain(const CompileJob &job) {
  return job.input.native() && !StringRef(job.input.text()).contains("{-#");
}

/// A pipeline string must name the op that a pass is tied to. The tool's pass
/// is taken to be tied as the linked one is.
Step withAnchors(Step step) {
  registerPasses();
  const PassInfo *entry = PassInfo::lookup(step.pass);
  OpPassManager manager(ModuleOp::getOperationName(),
                        OpPassManager::Nesting::Implicit);
  if (!entry || !step.anchors.empty() ||
      failed(entry->addToPipeline(manager, "",
                                  [](const Twine &) { return failure(); })))
    return step;
  std::string pipeline;
  llvm::raw_string_ostream os(pipeline);
  manager.printAsTextualPipeline(os);
  if (std::optional<Schedule> nested =
          llvm::expectedToOptional(Schedule::parse(pipeline)))
    step.anchors = nested->steps.front().anchors;
  return step;
}

/// The job as a part of a file for `--run-reproducer`.
std::string reproducerOf(const CompileJob &job) {
  Schedule schedule{
      "", withPrints(llvm::map_to_vector(job.schedule.steps, withAnchors))};
  std::string text = job.input.text();
  llvm::raw_string_ostream os(text);
  os << "\n{-# external_resources: {mlir_reproducer: {pipeline: \"";
  llvm::printEscapedString(schedule.str(), os);
  os << "\"}} #-}\n";
  return text;
}

} // namespace

void FirstLook::runAhead(ArrayRef<CompileJob> jobs) {
  ahead.clear();
  auto plain = llvm::filter_to_vector<0>(jobs, isPlain);
  // A script may go by the passes among its arguments.
  if (plain.size() < 2 || !ServedTool::serves(tool.path))
    return;
  Timed timed(Work::Passes);
  enterPhase(Phase::Compiling, 0);
  std::vector<std::string> printed =
      tool.runEach({"--run-reproducer"},
                   llvm::map_to_vector(plain, reproducerOf), plain[0].limit);
  for (auto [job, text] : llvm::zip(plain, printed))
    // The first is the input, which is all that a tool prints if it does not
    // heed the pipeline.
    if (std::vector<std::string> modules = modulesIn(text);
        !modules.empty() && modules.size() <= job.schedule.steps.size() + 1)
      ahead[{job.input.text(), job.schedule.str()}] =
          ArrayRef(modules).drop_front();
}

std::vector<std::string> FirstLook::outputsOf(const CompileJob &job) {
  if (job.watch != Watch::Feedback || !isPlain(job))
    return {};
  if (auto known = ahead.find({job.input.text(), job.schedule.str()});
      known != ahead.end())
    return known->second;
  size_t steps = job.schedule.steps.size();
  if (steps < 2)
    return {};
  std::optional<ToolRun> all = llvm::expectedToOptional(tool.run(
      optFlagsFor(ArrayRef<Step>(withPrints(job.schedule.steps)).drop_front()),
      job.input.text(), job.limit));
  std::vector<std::string> outputs = modulesIn(all ? all->output : "");
  // A pass, or a wrapper, may print more or less than it should.
  if (!all || outputs.size() > steps ||
      (outputs.size() == steps) != (all->status == 0))
    return {};
  return outputs;
}

} // namespace shapefuzz
