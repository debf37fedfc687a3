#include "check/schedule_blame.h"

#include "mlir/IR/SymbolTable.h"
#include "process/watchdog.h"

namespace shapefuzz {

using namespace mlir;

Block *findEntrySequence(ModuleOp program, const Step &step) {
  if (step.pass != "transform-interpreter")
    return nullptr;
  StringRef name =
      StringRef(step.options).split("entry-point=").second.split(' ').first;
  if (name.empty())
    name = "__transform_main";
  Block *body = nullptr;
  program.walk([&](SymbolOpInterface symbol) {
    if (symbol->getName().getStringRef() == "transform.named_sequence" &&
        symbol.getName() == name && !symbol.isDeclaration())
      body = &symbol->getRegion(0).front();
  });
  return body;
}

std::optional<GuiltyScheduleStep>
blameScheduleStep(const Workbench &bench, const Step &step, ModuleOp before,
                  Verdict verdict, Oracle oracle) {
  Block *whole = before ? findEntrySequence(before, step) : nullptr;
  // A sequence that yields handles cannot be cut short.
  if (!whole || whole->getTerminator()->getNumOperands() > 0)
    return std::nullopt;
  for (auto [index, op] : llvm::enumerate(whole->without_terminator())) {
    Program program = before.clone();
    Block *prefix = findEntrySequence(*program, step);
    while (prefix->getOperations().size() > index + 2)
      prefix->getTerminator()->getPrevNode()->erase();
    CompileJob job = bench.jobFor(step, Ir(std::move(program)));
    if (verdict == Verdict::Hang)
      job.limit = screeningLimit(job.limit);
    Judgement trial = tryStep(bench, job, oracle);
    bool declined = trial.verdict == Verdict::CompileFailure &&
                    verdict != Verdict::CompileFailure;
    if (isFinding(trial.verdict) && !declined)
      return GuiltyScheduleStep{{index, op.getName().getStringRef().str()},
                                job.input,
                                std::move(trial)};
  }
  return std::nullopt;
}

Program programGivenTo(const GuiltyScheduleStep &guilty, const Workbench &bench,
                       const Step &step) {
  Program program = guilty.program.native().clone();
  findEntrySequence(*program, step)->getTerminator()->getPrevNode()->erase();
  return applyStep(bench, step, std::move(program));
}

} // namespace shapefuzz
