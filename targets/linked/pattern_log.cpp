#include "targets/linked/pattern_log.h"

#include "mlir/Rewrite/PatternApplicator.h"
#include "targets/linked/rewrite_watcher.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Changes when the op is changed in place, gains or loses a neighbour or a
/// user, or gets other regions.
llvm::hash_code surroundingsOf(Operation *op) {
  llvm::hash_code hash =
      llvm::hash_combine(op->getPrevNode(), op->getNextNode(),
                         op->getRawDictionaryAttrs(), op->hashProperties());
  for (Value operand : op->getOperands())
    hash = llvm::hash_combine(hash, operand);
  for (Value result : op->getResults())
    hash =
        llvm::hash_combine(hash, result.getType(),
                           result.use_empty() ? nullptr : &*result.use_begin());
  for (Region &region : op->getRegions())
    if (!region.empty() && !region.front().empty())
      hash = llvm::hash_combine(hash, &region.front().front(), &region.back());
  return hash;
}

bool holds(Operation *parent, const Operation *child) {
  for (Region &region : parent->getRegions())
    for (Block &block : region)
      for (Operation &op : block)
        if (&op == child)
          return true;
  return false;
}

/// Any op of `path` but the last may have been freed, so each is looked for in
/// its parent before it is touched.
bool isIntact(ArrayRef<Operation *> path) {
  for (size_t level = path.size() - 1; level > 0; --level)
    if (!holds(path[level], path[level - 1]))
      return false;
  return true;
}

/// The first shaped type that the op gives or takes.
ShapedType shapeOf(Operation *op) {
  for (TypeRange types :
       {TypeRange(op->getResults()), TypeRange(op->getOperands())})
    for (Type type : types)
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        return shaped;
  return {};
}

std::string describe(ShapedType type) {
  if (!type)
    return "";
  return std::to_string(std::min<int64_t>(type.getRank(), 3)) +
         (llvm::is_contained(type.getShape(), 1) ? "1" : "") +
         (type.hasStaticShape() ? "" : "?");
}

} // namespace

PatternLog::PatternLog(ModuleOp program, FiredPatterns &fired)
    : context(*program.getContext()), program(program), fired(fired) {
  context.registerActionHandler(
      [this](function_ref<void()> apply, const tracing::Action &action) {
        if (action.getTag() != ApplyPatternAction::tag)
          apply();
        else if (!stoppedThePass())
          watch(apply, action);
      });
}

PatternLog::~PatternLog() { context.registerActionHandler(nullptr); }

// MLIR tells a handler that a pattern is tried, but not whether it matched.
void PatternLog::watch(function_ref<void()> apply,
                       const tracing::Action &action) {
  auto *root = cast<Operation *>(action.getContextIRUnits().front());
  SmallVector<Operation *, 8> path = {root};
  while (Operation *parent = path.back()->getParentOp())
    path.push_back(parent);
  if (path.back() != program)
    return apply();
  OperationName kind = root->getName();
  ShapedType shape = shapeOf(root);
  llvm::hash_code before = surroundingsOf(root);
  apply();
  if (isIntact(path) && surroundingsOf(root) == before)
    return;
  ++rewrites;
  const std::string &name = *fired.names.insert(patternOf(action, kind)).first;
  llvm::append_values(fired.features, featureOf(name),
                      featureOf(name + kind.getStringRef() + describe(shape)));
}

} // namespace shapefuzz
