#include "check/changes.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The function, the globals beside it, and the symbols that those name.
SmallVector<Operation *> closureOf(func::FuncOp function) {
  SetVector<Operation *> ops;
  ops.insert(function);
  for (Operation &op : *function->getBlock())
    if (StringRef name = op.getName().getStringRef();
        name.ends_with(".global") || name == "util.initializer")
      ops.insert(&op);
  // Most programs have nothing but the function.
  for (size_t next = 0;
       next < ops.size() && !llvm::hasSingleElement(*function->getBlock());
       ++next)
    ops[next]->walk([&](Operation *op) {
      op->getAttrDictionary().walk([&](SymbolRefAttr name) {
        if (Operation *symbol = SymbolTable::lookupSymbolIn(
                function->getParentOp(), name.getRootReference()))
          ops.insert(symbol);
      });
    });
  return ops.takeVector();
}

} // namespace

void countSteps(const Schedule &schedule, ArrayRef<StepEnd> ends,
                PassTable &passes) {
  for (auto [step, end] : llvm::zip(schedule.steps, ends)) {
    PassCounts &counts = passes[step.pass];
    counts.ran |= end != StepEnd::NoAnchor;
    counts.declined |= end == StepEnd::Declined;
  }
}

std::optional<Judgement> findNothingRan(const Schedule &schedule,
                                        ArrayRef<StepEnd> ends) {
  if (ends.empty() || llvm::is_contained(ends, StepEnd::Succeeded) ||
      llvm::is_contained(ends, StepEnd::Failed))
    return std::nullopt;
  const Step &first = schedule.steps.front();
  return Judgement{.verdict = Verdict::Unsupported,
                   .message =
                       "nothing was tested: " +
                       (ends.front() == StepEnd::Declined
                            ? first.pass + " failed"
                            : "the program has no " +
                                  llvm::join(first.anchors, " with a ") +
                                  " for " + first.pass + " to run on") +
                       (ends.size() > 1 ? ", and no later pass succeeded" : ""),
                   .nothingRan = true};
}

bool changesFunction(const Ir &before, const Ir &after, StringRef function) {
  if (before.isPrintedLike(after))
    return false;
  func::FuncOp one = functionIn(before, function);
  func::FuncOp other = functionIn(after, function);
  return !one || !other ||
         !llvm::equal(closureOf(one), closureOf(other), areEquivalent);
}

func::FuncOp functionIn(const Ir &ir, StringRef function) {
  ModuleOp program = ir.meaningOrNull();
  return program ? lookupFunction(program, function) : nullptr;
}

} // namespace shapefuzz
