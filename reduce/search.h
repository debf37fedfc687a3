#pragma once

#include "reduce/criterion.h"
#include "reduce/editor.h"
#include "reduce/reducer.h"
#include "reduce/reductions.h"

#include <deque>

namespace shapefuzz {

/// Runs the reductions in turn until none makes the case smaller. It goes on
/// from a candidate that passed screening, confirms only now and then, and goes
/// back to the last good case when that fails.
class Search {
public:
  /// `level` is the Editor's. The time limit starts here.
  Search(Criterion &criterion, mlir::MLIRContext &context,
         std::optional<ProgramLevel> level, const ReduceOptions &options);

  /// Whether the time is up, or the caller asked for an end.
  bool isStopped();

  /// The size of a case, in the first syntax that can read it.
  llvm::Expected<Size> measure(const Case &tested);
  /// Starts from `tested`, in the first syntax that keeps it interesting. False
  /// if none does.
  bool start(const Case &tested);
  /// Goes on from `tested` if that is interesting and smaller.
  bool offer(const Case &tested);
  void run(llvm::ArrayRef<Aspect> aspects);

  /// The smallest confirmed case, once `start` has succeeded.
  const Report &result() const { return evidence; }
  const Size &size() const { return confirmed.best.size; }
  size_t candidates() const { return tried; }

private:
  using Clock = std::chrono::steady_clock;
  enum class Question : char { Screen, Confirm };

  /// A case, and which edit of it is next.
  struct Cursor {
    SizedCase best;
    size_t reduction = 0;
    /// Reductions in a row that found nothing, before this one.
    size_t fruitless = 0;
    bool madeProgress = false;
    /// Zero until the reduction has begun.
    size_t chunk = 0;
    size_t sites = 0;
    /// The sites that this chunk size has yet to try.
    size_t left = 0;
  };
  struct Trial {
    Cursor cursor;
    uint64_t key;
  };

  std::string answer(llvm::StringRef request);
  void ask(Assistant &judge, Question question, const Case &tested,
           unsigned attempts);
  bool screenOnce(const Case &tested);
  std::optional<Report> confirm(const Case &tested);

  std::optional<Edit> nextEdit(Cursor &cursor);
  std::optional<Trial> nextTrial(Cursor &cursor);
  void adopt(Cursor &cursor);
  bool advance(Cursor &cursor);
  void accept(Cursor cursor, Report report);
  bool settle();
  bool discoverFlakiness();

  Criterion &criterion;
  const ReduceOptions &options;
  std::optional<Clock::time_point> deadline;
  bool stopped = false;
  /// After a stop, the last case may still be confirmed until then.
  Clock::time_point graceEnd;
  Clock::duration confirmationTime{};
  Editor editor;
  std::deque<Assistant> judges;
  llvm::SmallVector<Aspect> aspects;

  Cursor confirmed;
  Report evidence;
  /// The cases since `confirmed`, each made from the one before.
  std::vector<Cursor> trail;
  llvm::DenseSet<uint64_t> rejected;
  bool flaky = false;
  size_t tried = 0;
};

} // namespace shapefuzz
