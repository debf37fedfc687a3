#include "fuzz/check/pattern_blame.h"

#include "fuzz/check/disputes.h"
#include "fuzz/check/rewrite_watcher.h"
#include "fuzz/workers/messages.h"
#include "reports/signature.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The program after a change, and who made it. It is text, since a clone of
/// half-rewritten IR could add uses to the original.
struct Rewrite {
  Blame author;
  std::string program;
};

/// IR may be invalid for a while between two rewrites, so this looks at the
/// last that broke it, and only blames it for the fault that is left in the
/// end.
GuiltyRewrite findLastingBreak(ArrayRef<Rewrite> rewrites,
                               MLIRContext &context) {
  auto faultOf = [&](const Rewrite &rewrite) -> std::optional<std::string> {
    if (llvm::Error error = parseProgram(rewrite.program, context).takeError())
      return wordsOf(toString(std::move(error)));
    return std::nullopt;
  };
  size_t first = rewrites.size();
  while (first > 0 && faultOf(rewrites[first - 1]))
    --first;
  if (first == 0 || first == rewrites.size() ||
      faultOf(rewrites[first]) != faultOf(rewrites.back()))
    return {};
  return {rewrites[first].author};
}

GuiltyRewrite bisect(ArrayRef<Rewrite> rewrites, Verdict verdict, Oracle oracle,
                     MLIRContext &context) {
  auto parse = [&](const Rewrite &rewrite) {
    return llvm::expectedToOptional(parseProgram(rewrite.program, context));
  };
  auto verdictOf = [&](const Rewrite &rewrite) {
    std::optional<Program> program = parse(rewrite);
    return program ? oracle(**program).verdict : Verdict::InvalidIr;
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
  return verdict == Verdict::InvalidIr
             ? findLastingBreak(rewrites, bench.context)
             : bisect(rewrites, verdict, oracle, bench.context);
}

/// The pattern since which the program had not verified when `step` crashed, or
/// nothing.
std::string findBreakage(const Workbench &bench, const Step &step,
                         ModuleOp before) {
  // What the watchdog notes outlasts the crash.
  Watchdog watchdog(bench.watchdog.passLimit());
  ChildProcess child([&](Channel) {
    watchdog.enter(Phase::Interpreting);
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
  });
  child.reap();
  return watchdog.pattern();
}

bool endsWithout(const Workbench &bench, const Step &step, ModuleOp before,
                 StringRef pattern) {
  Watchdog watchdog(bench.watchdog.passLimit());
  ChildProcess child([&](Channel parent) {
    bench.context.registerActionHandler(
        [&](function_ref<void()> transform, const tracing::Action &action) {
          if (patternOf(action) != pattern)
            transform();
        });
    watchdog.enter(Phase::Compiling);
    Program program = before.clone();
    llvm::consumeError(bench.target.apply(step, program, watchdog.passLimit()));
    llvm::consumeError(verifyProgram(program.release()));
    parent.send("");
  });
  return child.channel().receive().has_value();
}

} // namespace

GuiltyRewrite blameRewrite(const Workbench &bench, const Step &step,
                           ModuleOp before, Verdict verdict, Oracle oracle) {
  bench.watchdog.enter(Phase::Idle);
  Watchdog watchdog(bench.watchdog.passLimit());
  ChildProcess child([&](Channel parent) {
    watchdog.enter(Phase::Interpreting);
    parent.send(encode(findWrongRewrite(bench, step, before, verdict, oracle)));
  });
  std::optional<std::string> answer = child.channel().receive();
  return answer ? decode<GuiltyRewrite>(*answer) : GuiltyRewrite{};
}

std::optional<std::string>
blameCrash(const Workbench &bench, const Step &step, ModuleOp before,
           const std::optional<std::string> &running) {
  bench.watchdog.enter(Phase::Idle);
  for (const std::string &suspect :
       {findBreakage(bench, step, before), running.value_or("")})
    if (!suspect.empty() && endsWithout(bench, step, before, suspect))
      return suspect;
  return std::nullopt;
}

} // namespace shapefuzz
