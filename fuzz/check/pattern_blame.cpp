#include "fuzz/check/pattern_blame.h"

#include "fuzz/check/disputes.h"
#include "fuzz/check/rewrite_watcher.h"
#include "fuzz/workers/messages.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The program after a change, and who made it. It is text, since a clone of
/// half-rewritten IR could add uses to the original.
struct Rewrite {
  Blame author;
  std::string program;
};

GuiltyRewrite bisect(ArrayRef<Rewrite> rewrites, Verdict verdict, Oracle oracle,
                     MLIRContext &context) {
  auto parse = [&](const Rewrite &rewrite) {
    return llvm::expectedToOptional(parseProgram(rewrite.program, context));
  };
  auto verdictOf = [&](const Rewrite &rewrite) {
    std::optional<Program> program = parse(rewrite);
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
  if (verdictOf(rewrites[good]) != Verdict::Pass)
    return {};
  if (verdict == Verdict::InvalidIr)
    return {rewrites[bad].author};
  return {rewrites[bad].author,
          findDispute(**parse(rewrites[good]), **parse(rewrites[bad]))};
}

GuiltyRewrite findWrongRewrite(const Workbench &bench, const Step &step,
                               ModuleOp before, Verdict verdict,
                               Oracle oracle) {
  Program program = before.clone();
  std::vector<Rewrite> rewrites;
  auto keep = [&](const Blame &author) {
    llvm::raw_string_ostream os(rewrites.emplace_back(author).program);
    program->print(os, OpPrintingFlags().printGenericOpForm());
  };
  keep({});
  {
    RewriteWatcher watcher(*program, keep);
    llvm::consumeError(
        bench.target.apply(step, program, bench.watchdog.passLimit()));
    (void)program.release();
    if (!watcher.sawEverything())
      return {};
  }
  return bisect(rewrites, verdict, oracle, bench.context);
}

/// Leaves the pattern since which the program has not verified with `watchdog`,
/// where it outlasts the crash.
void trackBreakage(const Workbench &bench, const Step &step, ModuleOp before,
                   Watchdog &watchdog) {
  Program program = before.clone();
  bool verified = true;
  RewriteWatcher watcher(*program, [&](const Blame &author) {
    // The verifier itself may be what crashes.
    if (verified)
      watchdog.notePattern(author.pattern.value_or(""));
    verified = !llvm::errorToBool(verifyProgram(*program));
    if (verified)
      watchdog.notePattern("");
  });
  llvm::consumeError(bench.target.apply(step, program, watchdog.passLimit()));
  (void)program.release();
}

} // namespace

GuiltyRewrite blameRewrite(const Workbench &bench, const Step &step,
                           ModuleOp before, Verdict verdict, Oracle oracle) {
  bench.watchdog.enter(Phase::Idle);
  Watchdog watchdog(bench.watchdog.passLimit());
  ChildProcess child([&](Channel parent) {
    watchdog.enter(Phase::Interpreting);
    if (verdict == Verdict::Crash)
      trackBreakage(bench, step, before, watchdog);
    else
      parent.send(
          encode(findWrongRewrite(bench, step, before, verdict, oracle)));
  });
  if (std::optional<std::string> answer = child.channel().receive())
    return decode<GuiltyRewrite>(*answer);
  if (watchdog.pattern().empty())
    return {};
  return {{.pattern = watchdog.pattern()}};
}

} // namespace shapefuzz
