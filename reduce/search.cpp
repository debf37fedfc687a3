#include "reduce/search.h"

#include "process/messages.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;
using namespace std::chrono_literals;

namespace {

constexpr Syntax kSyntaxes[] = {Syntax::Custom, Syntax::Generic,
                                Syntax::Opaque};
/// How many cases in a row may go unconfirmed, at first and at most.
constexpr size_t kFirstStride = 4;
constexpr size_t kLongestStride = 16;

uint64_t keyOf(const Case &tested) { return llvm::xxh3_64bits(encode(tested)); }

} // namespace

Search::Search(Criterion &criterion, mlir::MLIRContext &context,
               std::optional<ProgramLevel> level, const ReduceOptions &options)
    : criterion(criterion), options(options),
      editor(context, level, options.makeInputs,
             [this] { return !aspects.empty() && isStopped(); }) {
  if (options.timeLimit)
    deadline = Clock::now() + *options.timeLimit;
  for (unsigned job = 0; job < std::max(options.jobs, 1U); ++job)
    judges.emplace_back([this](StringRef request) { return answer(request); });
}

bool Search::isStopped() {
  if (!stopped && ((deadline && Clock::now() >= *deadline) ||
                   (options.shouldStop && options.shouldStop()))) {
    stopped = true;
    graceEnd =
        Clock::now() + std::min<Clock::duration>(2 * confirmationTime, 10s);
  }
  return stopped;
}

/// In a judge. "No" is the empty answer.
std::string Search::answer(StringRef request) {
  auto [question, attempts, tested] =
      decode<std::tuple<Question, unsigned, Case>>(request);
  for (; attempts > 0; --attempts) {
    if (question == Question::Screen && criterion.screen(tested))
      return "yes";
    if (std::optional<Report> report = question == Question::Confirm
                                           ? criterion.confirm(tested)
                                           : std::nullopt)
      return encode(*report);
  }
  return "";
}

void Search::ask(Assistant &judge, Question question, const Case &tested,
                 unsigned attempts) {
  judge.send(encode(std::tie(question, attempts, tested)));
}

bool Search::screenOnce(const Case &tested) {
  ask(judges.front(), Question::Screen, tested, 1);
  return !judges.front()
              .receive([&] { return isStopped(); })
              .value_or("")
              .empty();
}

std::optional<Report> Search::confirm(const Case &tested) {
  Clock::time_point start = Clock::now();
  ask(judges.front(), Question::Confirm, tested, flaky ? kFlakyAttempts : 1);
  std::string report =
      judges.front()
          .receive([&] { return isStopped() && Clock::now() >= graceEnd; })
          .value_or("");
  confirmationTime = std::max(confirmationTime, Clock::now() - start);
  return report.empty() ? std::nullopt : std::optional(decode<Report>(report));
}

llvm::Expected<Size> Search::measure(const Case &tested) {
  llvm::Expected<SizedCase> read = editor.rewrite(tested);
  if (read)
    return read->size;
  editor.setSyntax(Syntax::Opaque);
  std::optional<SizedCase> opaque =
      llvm::expectedToOptional(editor.rewrite(tested));
  editor.setSyntax(Syntax::Custom);
  if (!opaque)
    return read.takeError();
  llvm::consumeError(read.takeError());
  return opaque->size;
}

bool Search::start(const Case &tested) {
  for (bool retrying : {false, true}) {
    flaky = retrying;
    for (Syntax syntax : kSyntaxes) {
      editor.setSyntax(syntax);
      std::optional<SizedCase> first =
          llvm::expectedToOptional(editor.rewrite(tested));
      if (!first || isStopped())
        continue;
      const Report *standing = criterion.standingEvidence();
      if (std::optional<Report> report = standing && screenOnce(first->tested)
                                             ? *standing
                                             : confirm(first->tested)) {
        confirmed = {std::move(*first)};
        evidence = std::move(*report);
        return true;
      }
    }
    if (!criterion.mayBeFlaky())
      break;
  }
  editor.setSyntax(Syntax::Custom);
  return false;
}

bool Search::offer(const Case &tested) {
  std::optional<SizedCase> offered =
      llvm::expectedToOptional(editor.rewrite(tested));
  if (!offered || offered->size >= size() || isStopped())
    return false;
  ++tried;
  std::optional<Report> report = confirm(offered->tested);
  if (report)
    accept({std::move(*offered)}, std::move(*report));
  return report.has_value();
}

/// Moves `cursor` on as if the edit had failed. Chunks go from the back, so
/// that a success leaves the numbers of the sites that are left as they were.
std::optional<Edit> Search::nextEdit(Cursor &cursor) {
  llvm::ArrayRef<Reduction> reductions = allReductions();
  while (cursor.fruitless < reductions.size() && !isStopped()) {
    const Reduction &reduction = reductions[cursor.reduction];
    bool singly = reduction.strategy == Strategy::Singly;
    if (cursor.chunk == 0) {
      cursor.sites = llvm::is_contained(aspects, reduction.aspect)
                         ? editor.countSites(cursor.best, cursor.reduction)
                         : 0;
      cursor.left = cursor.sites;
      cursor.chunk = singly ? 1 : std::max<size_t>(cursor.sites, 1);
    }
    if (cursor.left > 0) {
      size_t end = cursor.left;
      cursor.left -= std::min(cursor.chunk, cursor.left);
      return singly ? Edit{cursor.reduction, cursor.sites - end,
                           cursor.sites - cursor.left}
                    : Edit{cursor.reduction, cursor.left, end};
    }
    if (cursor.chunk > 1) {
      cursor.chunk = std::max<size_t>(
          llvm::divideCeil(std::min(cursor.chunk, cursor.sites), 2), 1);
      cursor.left = cursor.sites;
      continue;
    }
    cursor.fruitless =
        std::exchange(cursor.madeProgress, false) ? 0 : cursor.fruitless + 1;
    cursor.reduction = (cursor.reduction + 1) % reductions.size();
    cursor.chunk = 0;
  }
  return std::nullopt;
}

std::optional<Search::Trial> Search::nextTrial(Cursor &cursor) {
  while (std::optional<Edit> edit = nextEdit(cursor)) {
    if (options.onProgress)
      options.onProgress(
          {allReductions()[edit->reduction].name, cursor.best.size.ops, tried});
    std::optional<SizedCase> candidate = editor.apply(cursor.best, *edit);
    if (uint64_t key = candidate ? keyOf(candidate->tested) : 0;
        candidate && !rejected.contains(key)) {
      Trial trial{cursor, key};
      trial.cursor.best = std::move(*candidate);
      return trial;
    }
  }
  return std::nullopt;
}

/// Fits the cursor to the case that its last edit made.
void Search::adopt(Cursor &cursor) {
  size_t done = cursor.sites - cursor.left;
  cursor.sites = editor.countSites(cursor.best, cursor.reduction);
  cursor.madeProgress = true;
  // A single site that succeeded is tried again, as it may have more to give.
  cursor.left = allReductions()[cursor.reduction].strategy == Strategy::Singly
                    ? cursor.sites - std::min(done - 1, cursor.sites)
                    : std::min(cursor.left, cursor.sites);
}

/// Moves to the next candidate that passes screening. The judges try the next
/// few at once, and the first of those in order wins.
bool Search::advance(Cursor &cursor) {
  for (;;) {
    std::vector<Trial> trials;
    for (Assistant &judge : judges) {
      std::optional<Trial> trial = nextTrial(cursor);
      if (!trial)
        break;
      ask(judge, Question::Screen, trial->cursor.best.tested,
          flaky ? kFlakyAttempts : 1);
      trials.push_back(std::move(*trial));
    }
    if (trials.empty())
      return false;
    bool found = false;
    for (auto [trial, judge] : llvm::zip(trials, judges)) {
      bool passed =
          !judge.receive([&] { return isStopped(); }).value_or("").empty();
      if (found || rejected.contains(trial.key))
        continue;
      ++tried;
      found = passed;
      if (passed)
        cursor = std::move(trial.cursor);
      else
        rejected.insert(trial.key);
    }
    if (found) {
      adopt(cursor);
      return true;
    }
  }
}

void Search::accept(Cursor cursor, Report report) {
  confirmed = std::move(cursor);
  evidence = std::move(report);
  if (options.onSmaller)
    options.onSmaller(evidence);
}

/// Confirms as much of the trail as it can. False if that is not all of it.
bool Search::settle() {
  size_t good = 0;
  size_t bad = trail.size() + 1;
  for (size_t next = trail.size(); good + 1 < bad; next = (good + bad) / 2) {
    if (std::optional<Report> report = confirm(trail[next - 1].best.tested)) {
      accept(trail[next - 1], std::move(*report));
      good = next;
    } else {
      bad = next;
    }
  }
  bool all = good == trail.size();
  if (!all)
    rejected.insert(keyOf(trail[good].best.tested));
  trail.clear();
  return all;
}

/// A test that only fails at times has made the search miss candidates.
bool Search::discoverFlakiness() {
  if (flaky || !criterion.mayBeFlaky() ||
      llvm::all_of(llvm::seq(kFlakyAttempts),
                   [&](unsigned) { return screenOnce(confirmed.best.tested); }))
    return false;
  flaky = true;
  rejected.clear();
  confirmed = {confirmed.best};
  return true;
}

void Search::run(llvm::ArrayRef<Aspect> allowed) {
  aspects.assign(allowed);
  Cursor cursor = confirmed = {confirmed.best};
  for (size_t stride = criterion.standingEvidence() ? kLongestStride
                                                    : kFirstStride;
       ;) {
    bool moved = advance(cursor);
    if (moved)
      trail.push_back(cursor);
    if (moved && trail.size() < stride)
      continue;
    bool held = settle();
    if (isStopped() || (held && !moved && !discoverFlakiness()))
      break;
    stride = held ? std::min(2 * stride, kLongestStride) : 1;
    cursor = confirmed;
  }
}

} // namespace shapefuzz
