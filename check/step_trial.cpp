#include "check/step_trial.h"

#include "process/messages.h"
#include "process/watchdog.h"

namespace shapefuzz {

Judgement judgeIr(const Ir &ir, Oracle oracle) {
  llvm::Expected<mlir::ModuleOp> program = ir.meaning();
  if (!program)
    return judgementOf(program.takeError());
  return oracle ? oracle(*program) : Judgement();
}

Judgement tryStep(const Workbench &bench, const CompileJob &job,
                  Oracle oracle) {
  enterPhase(Phase::Idle);
  ChildRecord record =
      WatchedChild(job.limit, [&](Channel parent) {
        Trace trace = bench.target.compile(job);
        Judgement judgement;
        if (trace.failure)
          judgement = trace.failure->judgement;
        else if (oracle)
          judgement = judgeIr(trace.last(), oracle);
        parent.send(encode(judgement));
        // Printing broken IR may crash, so the verdict goes first.
        if (std::optional<Ir> after =
                trace.failure ? trace.failure->after : trace.last();
            after && isFinding(judgement.verdict))
          parent.send(after->text());
      }).finish();
  if (record.messages.empty()) {
    Judgement death = judgementOf(record.explain());
    if (death.verdict == Verdict::Crash && record.pattern)
      death.blame = Blame{.pattern = record.pattern};
    return death;
  }
  auto judgement = decode<Judgement>(record.messages.front());
  if (record.messages.size() > 1)
    judgement.after = std::move(record.messages.back());
  return judgement;
}

Program applyStep(const Workbench &bench, const Step &step, Program program) {
  CompileJob job = bench.jobFor(step, Ir(std::move(program)));
  job.watch = Watch::Nothing;
  Trace trace = bench.target.compile(job);
  return trace.failure || !trace.last().native()
             ? nullptr
             : trace.last().native().clone();
}

} // namespace shapefuzz
