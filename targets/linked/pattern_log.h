#pragma once

#include "core/features.h"
#include "mlir/IR/Action.h"

#include <set>

namespace shapefuzz {

/// The rewrite patterns that changed a program.
struct FiredPatterns {
  std::set<std::string> names;
  /// Each pattern with the kind of op and of shape that it rewrote.
  Features features;
};

/// While it lives, it is the action handler of the program's context, and notes
/// which patterns fire. It is much cheaper than a RewriteWatcher, and misses a
/// pattern that changes nothing at or beside the op that it matched.
class PatternLog {
public:
  /// A pass that rewrites more often than this is taken not to converge.
  static constexpr uint64_t kMostRewrites = 20'000;

  PatternLog(mlir::ModuleOp program, FiredPatterns &fired);
  ~PatternLog();
  PatternLog(const PatternLog &) = delete;
  PatternLog &operator=(const PatternLog &) = delete;

  /// It then let no further pattern run, so that the pass could end.
  bool stoppedThePass() const { return rewrites > kMostRewrites; }

private:
  void watch(llvm::function_ref<void()> apply,
             const mlir::tracing::Action &action);

  mlir::MLIRContext &context;
  mlir::Operation *program;
  FiredPatterns &fired;
  uint64_t rewrites = 0;
};

} // namespace shapefuzz
