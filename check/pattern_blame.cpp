#include "check/pattern_blame.h"

#include "check/disputes.h"
#include "process/messages.h"
#include "process/watchdog.h"

namespace shapefuzz {
namespace {

/// What becomes of the step once the pattern is turned off.
Verdict verdictWithout(const Workbench &bench, CompileJob job,
                       const std::string &pattern, Oracle oracle = nullptr) {
  job.withoutPattern = pattern;
  return tryStep(bench, job, oracle).verdict;
}

bool crashesOnlyWith(const Workbench &bench, const CompileJob &job,
                     const std::optional<std::string> &pattern) {
  return pattern && !llvm::is_contained(
                        {Verdict::Crash, Verdict::Hang, Verdict::ToolError},
                        verdictWithout(bench, job, *pattern));
}

/// Looks among the rewrites of one run of a step for the guilty one.
class RewriteSearch {
public:
  RewriteSearch(const Workbench &bench, const CompileJob &job, Oracle oracle)
      : bench(bench), job(job), oracle(oracle),
        trace(bench.target.expand(job)) {}

  GuiltyRewrite find(Verdict verdict) const {
    size_t last = trace.snapshots.size() - 1;
    if (trace.grain == Grain::Cutoffs || isMiscompile(verdict))
      return bisect(last, verdict);
    std::optional<size_t> first = breakUpTo(last);
    if (!first)
      return {};
    if (verdict == Verdict::InvalidIr)
      return forInvalidIr(*first, last);
    return crashesOnlyWith(bench, job, authorOf(*first).pattern)
               ? authorOf(*first)
               : GuiltyRewrite();
  }

private:
  /// IR may be invalid for a while between two rewrites, so this takes the last
  /// that broke it. That is guilty if its fault is the one left in the end, or
  /// if none is left without it.
  GuiltyRewrite forInvalidIr(size_t first, size_t last) const {
    // A right pattern may make plain what an earlier one got wrong.
    size_t earliest =
        *llvm::find_if(llvm::seq_inclusive<size_t>(1, first),
                       [&](size_t index) { return faultOf(index); });
    if (earliest < first && isNeeded(authorOf(earliest).pattern))
      return authorOf(earliest);
    if (oracle)
      if (std::optional<GuiltyRewrite> earlier = findCauseBefore(first))
        return *earlier;
    return faultOf(first) == faultOf(last) || isNeeded(authorOf(first).pattern)
               ? authorOf(first)
               : GuiltyRewrite();
  }

  /// `bad` is a rewrite after which the program should have `verdict`.
  GuiltyRewrite bisect(size_t bad, Verdict verdict) const {
    // IR that no oracle can follow is still no crash, and valid.
    auto verdictOf = [&](size_t index) {
      Verdict seen = judgeIr(trace.snapshots[index].ir,
                             isMiscompile(verdict) ? oracle : nullptr)
                         .verdict;
      return seen == Verdict::Unsupported && !isMiscompile(verdict)
                 ? Verdict::Pass
                 : seen;
    };
    if (bad == 0 || verdictOf(bad) != verdict)
      return {};
    size_t good = 0;
    while (bad - good > 1) {
      size_t middle = (good + bad) / 2;
      (verdictOf(middle) == verdict ? bad : good) = middle;
    }
    // What one rewrite left invalid, a later one may make valid but wrong.
    if (std::optional<size_t> first =
            trace.grain == Grain::Rewrites ? breakUpTo(good) : std::nullopt) {
      if (!isNeeded(authorOf(*first).pattern, oracle) || hasRival(*first, bad))
        return {};
      good = *first - 1;
    }
    // A pass may be halfway through its own work when it applies patterns.
    if (verdictOf(good) != Verdict::Pass)
      return {};
    GuiltyRewrite guilty = authorOf(good + 1);
    if (isMiscompile(verdict))
      guilty.dispute = findDispute(trace.snapshots[good].ir.meaningOrNull(),
                                   trace.snapshots[bad].ir.meaningOrNull());
    return guilty;
  }

  /// The miscompile before `first` that led it to break the program, with no
  /// author if one may have. A pass can also have two unrelated bugs.
  std::optional<GuiltyRewrite> findCauseBefore(size_t first) const {
    Judgement earlier = judgeIr(trace.snapshots[first - 1].ir, oracle);
    if (!isFinding(earlier.verdict))
      return std::nullopt;
    GuiltyRewrite guilty = bisect(first - 1, earlier.verdict);
    if (isNeeded(guilty.pattern))
      return GuiltyRewrite{guilty.pattern};
    // A program that only computes wrong values is as good an input as any.
    if (earlier.difference)
      return std::nullopt;
    // A folder cannot be turned off.
    return GuiltyRewrite{.folder = guilty.folder};
  }

  GuiltyRewrite authorOf(size_t index) const {
    const Author &author = trace.snapshots[index].author;
    return {author.pattern, author.folder};
  }

  std::optional<std::string> faultOf(size_t index) const {
    // The verifier itself may be what crashes.
    notePattern(authorOf(index).pattern.value_or(""));
    llvm::Error error = trace.snapshots[index].ir.meaning().takeError();
    notePattern("");
    return error ? std::optional(wordsOf(toString(std::move(error))))
                 : std::nullopt;
  }

  /// The rewrite since which the program has been invalid at `index`, if it is.
  std::optional<size_t> breakUpTo(size_t index) const {
    std::optional<size_t> first;
    for (; index > 0 && faultOf(index); --index)
      first = index;
    return first;
  }

  /// Whether the step's result verifies, and satisfies `judge` if given, once
  /// the pattern is turned off.
  bool isNeeded(const std::optional<std::string> &pattern,
                Oracle judge = nullptr) const {
    // Without the pattern, the others may never converge.
    CompileJob brief = job;
    brief.limit = screeningLimit(job.limit);
    return pattern &&
           verdictWithout(bench, brief, *pattern, judge) == Verdict::Pass;
  }

  /// Whether the fault needs a second pattern that ran after `first`, up to
  /// `last`. Invalid IR cannot be judged, so either may be the guilty one.
  bool hasRival(size_t first, size_t last) const {
    std::set tried{authorOf(first).pattern};
    return llvm::any_of(llvm::seq_inclusive(first, last), [&](size_t index) {
      return tried.insert(authorOf(index).pattern).second &&
             isNeeded(authorOf(index).pattern, oracle);
    });
  }

  const Workbench &bench;
  const CompileJob &job;
  Oracle oracle;
  Trace trace;
};

} // namespace

GuiltyRewrite blameRewrite(const Workbench &bench, const CompileJob &job,
                           Verdict verdict, Oracle oracle,
                           const std::optional<std::string> &running) {
  enterPhase(Phase::Idle);
  ChildRecord search =
      WatchedChild(job.limit, [&](Channel parent) {
        enterPhase(Phase::Interpreting);
        parent.send(encode(RewriteSearch(bench, job, oracle).find(verdict)));
      }).finish();
  auto guilty = search.messages.empty()
                    ? GuiltyRewrite()
                    : decode<GuiltyRewrite>(search.messages.front());
  if (verdict != Verdict::Crash || guilty.pattern)
    return guilty;
  for (const std::optional<std::string> &suspect : {search.pattern, running})
    if (crashesOnlyWith(bench, job, suspect))
      return {suspect};
  return {};
}

} // namespace shapefuzz
