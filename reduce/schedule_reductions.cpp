#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Dialect/Transform/Transforms/Passes.h"
#include "reduce/op_edits.h"
#include "reduce/reductions.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Splits at the spaces that are outside braces and quotes.
SmallVector<std::string> splitOptions(StringRef options) {
  SmallVector<std::string> words(1);
  int depth = 0;
  char quote = 0;
  for (char c : options) {
    if (c == quote || (!quote && (c == '"' || c == '\'')))
      quote = quote ? '\0' : c;
    if (!quote)
      depth += (c == '{') - (c == '}');
    if (c == ' ' && depth == 0 && !quote)
      words.emplace_back();
    else
      words.back() += c;
  }
  llvm::erase(words, "");
  return words;
}

/// Has the ops before `last` mark what their handles stand for, where later ops
/// use those. Returns each such handle with its mark.
SmallVector<std::pair<Value, std::string>> markLiveHandles(Operation *last) {
  SmallVector<std::pair<Value, std::string>> live;
  Block *body = last->getBlock();
  for (Operation &op : llvm::make_range(body->begin(), last->getIterator()))
    for (Value handle : op.getResults())
      if (llvm::any_of(handle.getUsers(), [&](Operation *user) {
            return !body->findAncestorOpInBlock(*user)->isBeforeInBlock(last);
          }))
        live.emplace_back(handle, "handle" + std::to_string(live.size()));
  OpBuilder builder(last);
  for (auto &[handle, mark] : live)
    transform::AnnotateOp::create(builder, last->getLoc(), handle, mark,
                                  nullptr);
  return live;
}

Value findMarked(OpBuilder &builder, Value root, Type type, StringRef mark) {
  auto match = transform::MatchOp::create(builder, root.getLoc(), type, root,
                                          ArrayRef<StringRef>{});
  match.removeOpsAttr();
  match.setOpAttrsAttr(builder.getDictionaryAttr(
      builder.getNamedAttr(mark, builder.getUnitAttr())));
  return match;
}

transform::NamedSequenceOp entrySequence(const Draft &draft) {
  for (auto sequence : draft.ops<transform::NamedSequenceOp>())
    if (sequence.getName() ==
            transform::TransformDialect::kTransformEntryPointSymbolName &&
        !sequence.isExternal())
      return sequence;
  return nullptr;
}

} // namespace

void stopAtDispatches(Draft &draft, Sites &sites) {
  std::optional<Configuration> &configuration = draft.schedule.configuration;
  if (configuration && configuration->depth == Depth::Module && sites.take())
    configuration->depth = Depth::Dispatches;
}

void dropFlags(Draft &draft, Sites &sites) {
  if (draft.schedule.configuration)
    std::erase_if(draft.schedule.configuration->flags,
                  [&](const std::string &) { return sites.take(); });
}

void simplifyLowering(Draft &draft, Sites &sites) {
  std::optional<Configuration> &configuration = draft.schedule.configuration;
  if (!configuration || !configuration->lowering)
    return;
  bool dropsAll = sites.take();
  std::erase_if(configuration->lowering->knobs,
                [&](const auto &) { return sites.take(); });
  if (dropsAll)
    configuration->lowering.reset();
}

void dropPasses(Draft &draft, Sites &sites) {
  if (draft.schedule.steps.size() > 1 &&
      std::erase_if(draft.schedule.steps,
                    [&](const Step &) { return sites.take(); }) > 0)
    draft.schedule.pipeline.clear();
}

void useCanonicalizer(Draft &draft, Sites &sites) {
  for (Step &step : draft.schedule.steps)
    if (isOwnPass(step.pass) && sites.take()) {
      step = {.pass = "canonicalize"};
      draft.schedule.pipeline.clear();
    }
}

void dropPassOptions(Draft &draft, Sites &sites) {
  for (Step &step : draft.schedule.steps) {
    SmallVector<std::string> options = splitOptions(step.options);
    llvm::erase_if(options, [&](const std::string &) { return sites.take(); });
    step.options = llvm::join(options, " ");
  }
}

void dropTransformOps(Draft &draft, Sites &sites) {
  auto chosen = sites.take(draft.ops(), [](Operation *op) {
    return isInTransformDialect(op) && !isTerminator(op) &&
           !isa<transform::NamedSequenceOp>(op) && !onlyFindsOps(op);
  });
  for (Operation *op : llvm::reverse(chosen)) {
    // What a transform gives back often stands in for what it took.
    for (Value result : op->getResults())
      if (op->getNumOperands() > 0 &&
          op->getOperand(0).getType() == result.getType())
        result.replaceAllUsesWith(op->getOperand(0));
    if (op->use_empty())
      op->erase();
  }
  SmallVector<Operation *> rest = draft.ops();
  for (Operation *op : llvm::reverse(rest))
    if (!chosen.empty() && onlyFindsOps(op) && op->use_empty())
      op->erase();
}

void applyEarlierTransforms(Draft &draft, Sites &sites) {
  transform::NamedSequenceOp sequence = entrySequence(draft);
  if (!sequence || sequence.getNumResults() > 0 ||
      draft.schedule.steps.empty() ||
      draft.schedule.steps.front().pass != "transform-interpreter")
    return;
  Block &body = sequence.getBody().front();
  if (llvm::count_if(body.without_terminator(),
                     [](Operation &op) { return !onlyFindsOps(&op); }) < 2 ||
      !sites.take())
    return;
  Operation *last = body.getTerminator()->getPrevNode();
  while (last->getPrevNode() && onlyFindsOps(last->getPrevNode()))
    last = last->getPrevNode();
  auto live = markLiveHandles(last);

  // The later steps wait outside the program while the earlier ones run.
  Block *later = body.splitBlock(last);
  Region waiting;
  waiting.getBlocks().splice(waiting.end(), sequence.getBody().getBlocks(),
                             later);
  OpBuilder builder(sequence.getContext());
  builder.setInsertionPointToStart(later);
  for (auto &[handle, mark] : live)
    handle.replaceUsesWithIf(
        findMarked(builder, body.getArgument(0), handle.getType(), mark),
        [&](OpOperand &use) {
          return waiting.isAncestor(use.getOwner()->getParentRegion());
        });
  builder.setInsertionPointToEnd(&body);
  transform::YieldOp::create(builder, sequence.getLoc());

  PassManager passes(sequence.getContext());
  passes.enableVerifier(false);
  passes.addPass(transform::createInterpreterPass());
  // A failure leaves a program that will not show the bug.
  (void)passes.run(draft.module());
  body.clear();
  body.getOperations().splice(body.end(), later->getOperations());
}

} // namespace shapefuzz
