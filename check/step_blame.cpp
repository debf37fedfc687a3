#include "check/step_blame.h"

#include "check/contracts.h"
#include "check/disputes.h"
#include "check/malformed_ops.h"
#include "check/pattern_blame.h"
#include "check/schedule_blame.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace shapefuzz {

using namespace mlir;

namespace {

bool isMappedToGpu(const Ir &ir) {
  if (!ir.native())
    return StringRef(ir.text()).contains("hal.executable");
  return ir.native()
      .walk([](Operation *op) {
        auto forall = dyn_cast<scf::ForallOp>(op);
        bool mapped = op->getName().getDialectNamespace() == "gpu" ||
                      (forall && forall.getMapping());
        return mapped ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Starts the blame with its stage, and adds the IR.
Blame &addEvidence(const Author &author, const Ir &before,
                   const std::optional<Ir> &after, Judgement &finding) {
  Blame &blame = finding.blame.emplace(author.stage);
  if (author.position && author.stage == Stage::Transform &&
      (isMappedToGpu(before) || (after && isMappedToGpu(*after))))
    blame.stage = Stage::Codegen;
  finding.before = before.text();
  if (after)
    finding.after = after->text();
  return blame;
}

/// Whether a pass of a compiler's own pipeline does the same by itself. Older
/// releases of IREE do not print a pass's options, without which it may be
/// right.
bool failsAlone(const Workbench &bench, const CompileJob &job, Oracle oracle,
                const Judgement &finding) {
  if (job.input.text().empty() || finding.verdict == Verdict::Hang)
    return false;
  Judgement alone =
      tryStep(bench, job, isMiscompile(finding.verdict) ? oracle : nullptr);
  if (isMiscompile(finding.verdict))
    return isMiscompile(alone.verdict);
  return finding.verdict == Verdict::Crash
             ? alone.verdict == Verdict::Crash
             : StringRef(alone.message).contains(finding.message);
}

/// `after` is absent if the step gave no valid program.
void blamePass(const Workbench &bench, const Author &author, Ir before,
               std::optional<Ir> after, Oracle oracle, Judgement &finding) {
  const Step &step = author.step;
  std::optional<GuiltyScheduleStep> guilty =
      blameScheduleStep(bench, step, before.native(), finding.verdict, oracle);
  if (guilty) {
    // From here on the case is the schedule up to the guilty step. A hang keeps
    // the judgement that waited for the full time limit.
    if (guilty->finding.verdict != Verdict::Hang ||
        finding.verdict != Verdict::Hang)
      finding = guilty->finding;
    before = guilty->program;
    after.reset();
    if (!finding.after.empty())
      if (auto program = llvm::expectedToOptional(
              parseProgram(finding.after, bench.context)))
        after.emplace(std::move(*program));
  }
  std::optional<std::string> running =
      finding.blame ? finding.blame->pattern : std::nullopt;
  Blame &blame = addEvidence(author, before, after, finding);
  blame.pass = step.pass;
  if (guilty)
    blame.scheduleStep = guilty->step;
  if (!finding.dispute && author.position)
    finding.dispute = findContract(step, before.text(), finding);
  if (!finding.dispute && before.native())
    finding.dispute = findDoubtfulInput(before.native());

  CompileJob job = bench.jobFor(step, before);
  GuiltyRewrite rewrite;
  if (author.position || failsAlone(bench, job, oracle, finding)) {
    finding.passCommand = bench.target.reproduce(job).pass;
    if (finding.verdict != Verdict::Hang &&
        finding.verdict != Verdict::CompileFailure)
      rewrite = blameRewrite(bench, job, finding.verdict, oracle, running);
  }
  blame.pattern = rewrite.pattern;
  blame.folder = rewrite.folder;

  // No valid input excuses invalid IR.
  if (!after || finding.dispute)
    return;
  if (rewrite.pattern || rewrite.folder) {
    finding.dispute = rewrite.dispute;
    return;
  }
  finding.dispute = findDispute(before.meaningOrNull(), after->meaningOrNull());
  // What the earlier steps of a schedule touched, they got right.
  if (finding.dispute && guilty)
    if (Program given = programGivenTo(*guilty, bench, step))
      finding.dispute = findDispute(*given, after->native());
}

/// Blames an earlier pass, if `victim` fails on snapshot `given` only for a
/// malformed op that the earlier one made.
bool blameMaker(const Workbench &bench, ArrayRef<Snapshot> snapshots,
                size_t given, const Step &victim, Oracle oracle,
                Judgement &finding) {
  auto hasOne = [&](size_t index) {
    return snapshots[index].ir.native() &&
           hasMalformedOp(snapshots[index].ir.native());
  };
  size_t maker = given;
  while (maker > 0 && hasOne(maker - 1))
    --maker;
  if (maker == 0 || !hasOne(given))
    return false;
  Program mended = snapshots[given].ir.native().clone();
  mendMalformedOps(*mended);
  if (isFinding(
          tryStep(bench, bench.jobFor(victim, Ir(std::move(mended))), oracle)
              .verdict))
    return false;
  Judgement made{Verdict::WrongResult};
  blamePass(
      bench, snapshots[maker].author, snapshots[maker - 1].ir,
      snapshots[maker].ir,
      [](ModuleOp program) {
        return Judgement{hasMalformedOp(program) ? Verdict::WrongResult
                                                 : Verdict::Pass};
      },
      made);
  // No one command shows it, so the finding has none.
  finding.blame = made.blame;
  finding.blame->noticedBy = victim.pass;
  finding.before = made.before;
  finding.after = made.after;
  return true;
}

} // namespace

void blameStep(const Workbench &bench, const Trace &trace, size_t index,
               Oracle oracle, Judgement &finding) {
  bool hasFailed = index == trace.snapshots.size();
  const Author &author =
      hasFailed ? trace.failure->author : trace.snapshots[index].author;
  if (author.step.pass.empty())
    finding.blame.emplace();
  else if (hasFailed && trace.failure->before)
    blamePass(bench, author, *trace.failure->before, std::nullopt, nullptr,
              finding);
  else if (!blameMaker(bench, trace.snapshots, index - 1, author.step, oracle,
                       finding))
    blamePass(bench, author, trace.snapshots[index - 1].ir,
              hasFailed ? std::nullopt
                        : std::optional(trace.snapshots[index].ir),
              oracle, finding);
}

void blameStretch(const Trace &trace, size_t right, size_t wrong,
                  Judgement &finding) {
  const Snapshot &last = trace.snapshots[wrong];
  addEvidence(last.author, trace.snapshots[right].ir, last.ir, finding)
      .between = {passAfter(trace, right), last.author.step.pass};
}

const std::string &passAfter(const Trace &trace, size_t index) {
  const std::string &pass = trace.snapshots[index + 1].author.step.pass;
  return pass.empty() && index + 2 < trace.snapshots.size()
             ? passAfter(trace, index + 1)
             : pass;
}

} // namespace shapefuzz
