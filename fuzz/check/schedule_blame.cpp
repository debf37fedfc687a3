#include "fuzz/check/schedule_blame.h"

#include "mlir/IR/SymbolTable.h"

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
  Block *whole = findEntrySequence(before, step);
  // A sequence that yields handles cannot be cut short.
  if (!whole || whole->getTerminator()->getNumOperands() > 0)
    return std::nullopt;
  std::chrono::seconds limit = bench.watchdog.passLimit();
  if (verdict == Verdict::Hang)
    limit = screeningLimit(limit);
  for (auto [index, op] : llvm::enumerate(whole->without_terminator())) {
    Program program = before.clone();
    Block *prefix = findEntrySequence(*program, step);
    while (prefix->getOperations().size() > index + 2)
      prefix->getTerminator()->getPrevNode()->erase();
    Judgement trial = tryStep(bench, step, *program, limit, oracle);
    bool declined = trial.verdict == Verdict::CompileFailure &&
                    verdict != Verdict::CompileFailure;
    if (isFinding(trial.verdict) && !declined)
      return GuiltyScheduleStep{{index, op.getName().getStringRef().str()},
                                std::move(program),
                                std::move(trial)};
  }
  return std::nullopt;
}

Program programGivenTo(const GuiltyScheduleStep &guilty, const Workbench &bench,
                       const Step &step) {
  Program program = guilty.program.get().clone();
  findEntrySequence(*program, step)->getTerminator()->getPrevNode()->erase();
  if (llvm::errorToBool(
          bench.target.apply(step, program, bench.watchdog.passLimit())))
    (void)program.release();
  return program;
}

} // namespace shapefuzz
