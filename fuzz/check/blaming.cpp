#include "fuzz/check/blaming.h"

#include "fuzz/check/disputes.h"
#include "fuzz/check/pattern_blame.h"
#include "fuzz/check/schedule_blame.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace shapefuzz {

using namespace mlir;

namespace {

bool isMappedToGpu(ModuleOp program) {
  return program &&
         program
             .walk([](Operation *op) {
               auto forall = dyn_cast<scf::ForallOp>(op);
               bool mapped = op->getName().getDialectNamespace() == "gpu" ||
                             (forall && forall.getMapping());
               return mapped ? WalkResult::interrupt() : WalkResult::advance();
             })
             .wasInterrupted();
}

/// Starts the blame with its stage, and adds the IR.
void addEvidence(const Workbench &bench, const Schedule &schedule, size_t last,
                 ModuleOp before, ModuleOp after, Judgement &finding) {
  if (!finding.blame)
    finding.blame.emplace();
  if (bench.target.launcher() && last + 1 == schedule.steps.size())
    finding.blame->stage = Stage::Backend;
  else if (isMappedToGpu(before) || isMappedToGpu(after))
    finding.blame->stage = Stage::Codegen;
  finding.before = printProgram(before);
  if (after)
    finding.after = printProgram(after);
}

} // namespace

void blameStep(const Workbench &bench, const Schedule &schedule, size_t index,
               ModuleOp before, ModuleOp after, Oracle oracle,
               Judgement &finding) {
  const Step &step = schedule.steps[index];
  std::optional<GuiltyScheduleStep> guilty =
      blameScheduleStep(bench, step, before, finding.verdict, oracle);
  Program afterGuilty;
  if (guilty) {
    // From here on the case is the schedule up to the guilty step. A hang keeps
    // the judgement that waited for the full time limit.
    if (guilty->finding.verdict != Verdict::Hang ||
        finding.verdict != Verdict::Hang)
      finding = guilty->finding;
    if (!finding.after.empty())
      llvm::consumeError(
          parseProgram(finding.after, bench.context).moveInto(afterGuilty));
    before = *guilty->program;
    after = afterGuilty.get();
  }
  addEvidence(bench, schedule, index, before, after, finding);
  Blame &blame = *finding.blame;
  blame.pass = step.pass;
  if (guilty)
    blame.scheduleStep = guilty->step;
  finding.passCommand = bench.target.commandFor(step);
  if (!finding.dispute)
    finding.dispute = findDoubtfulInput(before);
  if (finding.verdict == Verdict::Hang ||
      finding.verdict == Verdict::CompileFailure)
    return;

  if (finding.verdict == Verdict::Crash) {
    blame.pattern = blameCrash(bench, step, before, blame.pattern);
    return;
  }

  auto [author, dispute] =
      blameRewrite(bench, step, before, finding.verdict, oracle);
  blame.pattern = author.pattern;
  blame.folder = author.folder;
  // No valid input excuses invalid IR.
  if (!after || finding.dispute)
    return;
  if (author.pattern || author.folder) {
    finding.dispute = dispute;
    return;
  }
  finding.dispute = findDispute(before, after);
  // What the earlier steps of a schedule touched, they got right.
  if (finding.dispute && guilty)
    if (Program given = programGivenTo(*guilty, bench, step))
      finding.dispute = findDispute(*given, after);
}

void blameStretch(const Workbench &bench, const Schedule &schedule,
                  size_t first, size_t last, ModuleOp before, ModuleOp after,
                  Judgement &finding) {
  addEvidence(bench, schedule, last, before, after, finding);
  finding.blame->between = {schedule.steps[first].pass,
                            schedule.steps[last].pass};
}

} // namespace shapefuzz
