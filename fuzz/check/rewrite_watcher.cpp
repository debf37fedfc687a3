#include "fuzz/check/rewrite_watcher.h"

#include "mlir/Rewrite/PatternApplicator.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr uint64_t kMaxVisits = 20'000'000;
/// Listeners print or verify the whole program at each change.
constexpr uint64_t kMaxReportedOps = 500'000;

} // namespace

std::optional<std::string> patternOf(const tracing::Action &action) {
  if (action.getTag() != ApplyPatternAction::tag)
    return std::nullopt;
  return patternOf(
      action, cast<Operation *>(action.getContextIRUnits().front())->getName());
}

std::string patternOf(const tracing::Action &action, OperationName root) {
  std::string printed;
  llvm::raw_string_ostream os(printed);
  action.print(os);
  std::string name = StringRef(printed).split("pattern: ").second.str();
  // An op's `canonicalize` function, for one, has no name.
  if (name.empty())
    return "unnamed, on " + root.getStringRef().str();
  // GCC and Clang each have a spelling for the anonymous namespace.
  for (StringRef noise : {"{anonymous}::", "(anonymous namespace)::", "mlir::"})
    name = llvm::join(llvm::split(name, noise), "");
  return name;
}

RewriteWatcher::RewriteWatcher(ModuleOp program, Listener listener)
    : context(*program.getContext()), program(program),
      listener(std::move(listener)), last(fingerprint()) {
  context.registerActionHandler(
      [this](function_ref<void()> transform, const tracing::Action &action) {
        reportChange();
        Blame outer = author;
        // What a pattern does through a nested driver is still that pattern's.
        if (!author.pattern) {
          author.pattern = patternOf(action);
          author.folder = action.getTag() == "GreedyPatternRewriteIteration";
        }
        transform();
        reportChange();
        author = outer;
      });
}

RewriteWatcher::~RewriteWatcher() { context.registerActionHandler(nullptr); }

bool RewriteWatcher::sawEverything() const {
  return visits <= kMaxVisits && reportedOps <= kMaxReportedOps;
}

/// It runs twice for each attempt to match, where OperationFingerPrint's SHA-1
/// is too slow.
llvm::hash_code RewriteWatcher::fingerprint() {
  llvm::hash_code hash(0);
  program->walk([&](Operation *op) {
    ++visits;
    hash = llvm::hash_combine(hash, op, op->getName(), op->getBlock(),
                              op->getRawDictionaryAttrs(), op->hashProperties(),
                              llvm::hash_combine_range(op->getOperands()),
                              llvm::hash_combine_range(op->getResultTypes()));
  });
  return hash;
}

void RewriteWatcher::reportChange() {
  if (!sawEverything())
    return;
  uint64_t earlierVisits = visits;
  llvm::hash_code now = fingerprint();
  if (std::exchange(last, now) == now)
    return;
  reportedOps += visits - earlierVisits;
  listener(author);
}

} // namespace shapefuzz
