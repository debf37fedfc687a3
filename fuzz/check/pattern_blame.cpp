#include "fuzz/check/pattern_blame.h"

#include "fuzz/workers/messages.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Past these the trace is dropped. They count work and not time, so that one
/// bug always gets the same blame.
constexpr uint64_t kMaxOpVisits = 20'000'000;
constexpr uint64_t kMaxTraceBytes = 64 << 20;

/// The program after a change, and who made it.
struct Rewrite {
  Blame author;
  std::string program;
};

/// Follows a program through the actions of one pass.
class RewriteTrace {
public:
  explicit RewriteTrace(ModuleOp program) : program(program) { record(); }

  void handle(function_ref<void()> transform, const tracing::Action &action) {
    record();
    Blame outer = author;
    // What a pattern does through a nested driver is still that pattern's.
    if (!author.pattern) {
      author.pattern = patternOf(action);
      author.folder = action.getTag() == "GreedyPatternRewriteIteration";
    }
    transform();
    record();
    author = outer;
  }

  bool complete() const {
    return visits <= kMaxOpVisits && bytes <= kMaxTraceBytes;
  }

  std::vector<Rewrite> rewrites;

private:
  /// It runs twice for each attempt to match, where OperationFingerPrint's
  /// SHA-1 is too slow.
  llvm::hash_code fingerprint() {
    llvm::hash_code hash(0);
    program->walk([&](Operation *op) {
      ++visits;
      hash = llvm::hash_combine(
          hash, op, op->getName(), op->getBlock(), op->getRawDictionaryAttrs(),
          op->hashProperties(), llvm::hash_combine_range(op->getOperands()),
          llvm::hash_combine_range(op->getResultTypes()));
    });
    return hash;
  }

  /// Keeps text, since a clone of half-rewritten IR could add uses to it.
  void record() {
    if (!complete() || std::exchange(last, fingerprint()) == last)
      return;
    std::string text;
    llvm::raw_string_ostream os(text);
    program->print(os, OpPrintingFlags().printGenericOpForm());
    bytes += text.size();
    rewrites.push_back({author, std::move(text)});
  }

  ModuleOp program;
  Blame author;
  std::optional<llvm::hash_code> last;
  uint64_t visits = 0;
  uint64_t bytes = 0;
};

Blame findAuthor(ArrayRef<Rewrite> rewrites, Verdict verdict, Oracle oracle,
                 MLIRContext &context) {
  auto verdictOf = [&](const Rewrite &rewrite) {
    std::optional<Program> program =
        llvm::expectedToOptional(parseProgram(rewrite.program, context));
    if (!program)
      return Verdict::InvalidIr;
    return verdict == Verdict::InvalidIr ? Verdict::Pass
                                         : oracle(**program).verdict;
  };
  if (verdictOf(rewrites.back()) != verdict)
    return {};
  size_t good = 0;
  size_t bad = rewrites.size() - 1;
  while (bad - good > 1) {
    size_t middle = (good + bad) / 2;
    (verdictOf(rewrites[middle]) == verdict ? bad : good) = middle;
  }
  // A pass may be halfway through its own work when it applies patterns.
  return verdictOf(rewrites[good]) == Verdict::Pass ? rewrites[bad].author
                                                    : Blame{};
}

} // namespace

std::optional<std::string> patternOf(const tracing::Action &action) {
  if (action.getTag() != ApplyPatternAction::tag)
    return std::nullopt;
  std::string printed;
  llvm::raw_string_ostream os(printed);
  action.print(os);
  StringRef name = StringRef(printed).split("pattern: ").second;
  if (name.empty())
    return "(unnamed)";
  // GCC and Clang each have a spelling for the anonymous namespace.
  std::string plain = name.str();
  for (StringRef noise : {"{anonymous}::", "(anonymous namespace)::", "mlir::"})
    plain = llvm::join(llvm::split(plain, noise), "");
  return plain;
}

void blamePattern(const Workbench &bench, const Step &step, ModuleOp before,
                  Verdict verdict, Oracle oracle, Blame &blame) {
  bench.watchdog.enter(Phase::Idle);
  Watchdog watchdog(bench.watchdog.passLimit());
  ChildProcess child([&](Channel parent) {
    watchdog.enter(Phase::Interpreting);
    Program program = before.clone();
    RewriteTrace trace(*program);
    bench.context.registerActionHandler(
        [&](function_ref<void()> transform, const tracing::Action &action) {
          trace.handle(transform, action);
        });
    llvm::consumeError(bench.target.apply(step, program, watchdog.passLimit()));
    bench.context.registerActionHandler(nullptr);
    if (trace.complete())
      parent.send(
          encode(findAuthor(trace.rewrites, verdict, oracle, bench.context)));
  });
  if (std::optional<std::string> answer = child.channel().receive()) {
    auto author = decode<Blame>(*answer);
    blame.pattern = author.pattern;
    blame.folder = author.folder;
  }
}

} // namespace shapefuzz
