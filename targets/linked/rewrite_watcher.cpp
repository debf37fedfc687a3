#include "targets/linked/rewrite_watcher.h"

#include "mlir/Rewrite/PatternApplicator.h"
#include "targets/stepwise.h"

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
  return patternName(StringRef(printed).split("pattern: ").second,
                     root.getStringRef());
}

RewriteWatcher::RewriteWatcher(ModuleOp program, Listener listener)
    : context(*program.getContext()), program(program),
      listener(std::move(listener)), last(fingerprint()) {
  context.registerActionHandler(
      [this](function_ref<void()> transform, const tracing::Action &action) {
        reportChange();
        Author outer = author;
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
