#include "reduce/stock_transform.h"

#include "check/screener.h"
#include "reduce/same_bug.h"
#include "triage/signature.h"

namespace shapefuzz {

static std::string scriptOf(llvm::StringRef patterns) {
  return R"(module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      )" +
         patterns.str() +
         R"(
    } : !transform.any_op
    transform.yield
  }
}
)";
}

std::optional<Report> findStockTransform(CaseRunner &runner,
                                         mlir::MLIRContext &context,
                                         const Report &finding) {
  const Judgement &judgement = finding.judgement;
  const std::vector<Step> &steps = finding.tested.schedule.steps;
  if (steps.size() != 1 || !isOwnPass(steps.front().pass) ||
      !judgement.blame->pattern || judgement.plantedFault)
    return std::nullopt;
  Case tested = failingCaseOf(finding);
  tested.schedule = {.steps = {{"transform-interpreter"}}};
  context.getOrLoadDialect("transform");
  // Most sets leave the program right, and one worker can try all those.
  Screener screener(runner, screeningLimit(runner.limit()));
  for (mlir::RegisteredOperationName op : context.getRegisteredOperations()) {
    if (!op.getStringRef().starts_with("transform.apply_patterns."))
      continue;
    tested.program = finding.tested.program + scriptOf(op.getStringRef());
    if (Verdict verdict = screener.check(tested).verdict;
        !isFinding(verdict) || verdict == Verdict::Hang)
      continue;
    if (Judgement stock = runner.check(tested).judgement;
        signatureOf(stock) == signatureOf(judgement))
      return runner.reportOf(tested, stock);
  }
  return std::nullopt;
}

} // namespace shapefuzz
