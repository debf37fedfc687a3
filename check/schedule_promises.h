#pragma once

#include "check/workbench.h"

namespace shapefuzz {

/// Some transform ops take the schedule's word for what they cannot check, and
/// compute a wrong result by right where it is broken:
/// - `structured.vectorize`, that each extent has a vector size, and is not
///   above it or, if it says so, below;
/// - `structured.tile_using_forall` and `structured.fuse` with `use_forall`,
///   that they only spread parallel loops.
/// Each promise is about the op as the earlier transforms have left it.
class SchedulePromises {
public:
  /// Those that `step` relies on in `before`, which may be null. It runs parts
  /// of the schedule in this process, so the whole must have run without harm.
  SchedulePromises(const Workbench &bench, const Step &step,
                   mlir::ModuleOp before);

  /// Whether any input could break one.
  bool empty() const { return guarded.empty(); }
  /// In words, a promise that a call of `function` breaks.
  std::optional<std::string> brokenBy(llvm::StringRef function,
                                      const Inputs &inputs) const;

private:
  /// The program as a transform op finds it, with assertions of its promise.
  std::vector<Program> guarded;
};

} // namespace shapefuzz
