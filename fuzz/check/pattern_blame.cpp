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

void turnOff(StringRef pattern, MLIRContext &context) {
  context.registerActionHandler(
      [=](function_ref<void()> transform, const tracing::Action &action) {
        if (patternOf(action) != pattern)
          transform();
      });
}

/// Looks among the rewrites of one run of a step for the guilty one.
class RewriteSearch {
public:
  RewriteSearch(const Workbench &bench, const Step &step, ModuleOp before,
                ArrayRef<Rewrite> rewrites)
      : bench(bench), step(step), before(before), rewrites(rewrites) {}

  /// IR may be invalid for a while between two rewrites, so this takes the last
  /// that broke it. That is guilty if its fault is the one left in the end, or
  /// if none is left without it.
  GuiltyRewrite forInvalidIr(Oracle oracle) const {
    size_t last = rewrites.size() - 1;
    std::optional<size_t> first = breakUpTo(last);
    if (!first)
      return {};
    // A right pattern may make plain what an earlier one got wrong.
    if (std::optional<size_t> earliest = firstBreakBefore(*first);
        earliest && isNeeded(*earliest))
      return {rewrites[*earliest].author};
    if (oracle)
      if (std::optional<Blame> earlier = findCauseBefore(*first, oracle))
        return {*earlier};
    if (faultOf(*first) != faultOf(last) && !isNeeded(*first))
      return {};
    return {rewrites[*first].author};
  }

  /// `bad` is a rewrite after which the program should have `verdict`.
  GuiltyRewrite forMiscompile(size_t bad, Verdict verdict,
                              Oracle oracle) const {
    if (bad == 0 || verdictOf(bad, oracle) != verdict)
      return {};
    size_t good = 0;
    while (bad - good > 1) {
      size_t middle = (good + bad) / 2;
      (verdictOf(middle, oracle) == verdict ? bad : good) = middle;
    }
    // What one rewrite left invalid, a later one may make valid but wrong.
    if (std::optional<size_t> first = breakUpTo(good)) {
      if (!isNeeded(*first, oracle) || hasRival(*first, bad, oracle))
        return {};
      good = *first - 1;
    }
    // A pass may be halfway through its own work when it applies patterns.
    if (verdictOf(good, oracle) != Verdict::Pass)
      return {};
    return {
        rewrites[good + 1].author,
        findDispute(*llvm::cantFail(parse(good)), *llvm::cantFail(parse(bad)))};
  }

private:
  /// The miscompile before `first` that led it to break the program, with an
  /// empty blame if one may have. A pass can also have two unrelated bugs.
  std::optional<Blame> findCauseBefore(size_t first, Oracle oracle) const {
    Judgement earlier = judge(first - 1, oracle);
    if (!isFinding(earlier.verdict))
      return std::nullopt;
    Blame author = forMiscompile(first - 1, earlier.verdict, oracle).author;
    if (isNeeded(author.pattern))
      return author;
    // A program that only computes wrong values is as good an input as any.
    if (earlier.difference)
      return std::nullopt;
    // A folder cannot be turned off.
    return author.folder ? author : Blame{};
  }

  llvm::Expected<Program> parse(size_t index) const {
    return parseProgram(rewrites[index].program, bench.context);
  }

  Judgement judge(size_t index, Oracle oracle) const {
    std::optional<Program> program = llvm::expectedToOptional(parse(index));
    return program ? oracle(**program) : Judgement{Verdict::InvalidIr};
  }

  Verdict verdictOf(size_t index, Oracle oracle) const {
    return judge(index, oracle).verdict;
  }

  std::optional<std::string> faultOf(size_t index) const {
    if (llvm::Error error = parse(index).takeError())
      return wordsOf(toString(std::move(error)));
    return std::nullopt;
  }

  /// The rewrite since which the program has been invalid at `index`, if it is.
  std::optional<size_t> breakUpTo(size_t index) const {
    std::optional<size_t> first;
    for (; index > 0 && faultOf(index); --index)
      first = index;
    return first;
  }

  std::optional<size_t> firstBreakBefore(size_t end) const {
    for (size_t index = 1; index < end; ++index)
      if (faultOf(index))
        return index;
    return std::nullopt;
  }

  /// Whether the step's result verifies, and satisfies `oracle` if given, once
  /// the pattern of that rewrite is turned off.
  bool isNeeded(size_t index, Oracle oracle = nullptr) const {
    return isNeeded(rewrites[index].author.pattern, oracle);
  }

  bool isNeeded(const std::optional<std::string> &pattern,
                Oracle oracle = nullptr) const {
    if (!pattern)
      return false;
    // Without the pattern, the others may crash or never converge.
    Watchdog watchdog(screeningLimit(bench.watchdog.passLimit()));
    ChildProcess child([&](Channel parent) {
      turnOff(*pattern, bench.context);
      watchdog.enter(Phase::Compiling);
      Program program = cast<ModuleOp>(before->clone());
      bool applied = !llvm::errorToBool(
          bench.target.apply(step, program, watchdog.passLimit()));
      ModuleOp after = program.release();
      if (!applied || llvm::errorToBool(verifyProgram(after)))
        return;
      watchdog.enter(Phase::Interpreting);
      if (!oracle || oracle(after).verdict == Verdict::Pass)
        parent.send("");
    });
    return child.channel().receive().has_value();
  }

  /// Whether the fault needs a second pattern that ran after `first`, up to
  /// `last`. Invalid IR cannot be judged, so either may be the guilty one.
  bool hasRival(size_t first, size_t last, Oracle oracle) const {
    std::set tried{rewrites[first].author.pattern};
    return llvm::any_of(llvm::seq_inclusive(first, last), [&](size_t index) {
      return tried.insert(rewrites[index].author.pattern).second &&
             isNeeded(index, oracle);
    });
  }

  const Workbench &bench;
  const Step &step;
  ModuleOp before;
  ArrayRef<Rewrite> rewrites;
};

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
  RewriteSearch search(bench, step, before, rewrites);
  return verdict == Verdict::InvalidIr
             ? search.forInvalidIr(oracle)
             : search.forMiscompile(rewrites.size() - 1, verdict, oracle);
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
    turnOff(pattern, bench.context);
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
