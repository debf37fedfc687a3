#pragma once

#include "core/trace.h"
#include "mlir/IR/Action.h"
#include "mlir/IR/BuiltinOps.h"

#include <functional>

namespace shapefuzz {

/// The name of the pattern that `action` applies, if it applies one.
std::optional<std::string> patternOf(const mlir::tracing::Action &action);
/// The same for an action that applies one, to a `root` that may be gone.
std::string patternOf(const mlir::tracing::Action &action,
                      mlir::OperationName root);

/// While it lives, it is the action handler of the program's context.
class RewriteWatcher {
public:
  /// Called after each change to the program. The author has the pattern or the
  /// folder that made the change, and neither for the pass's own code.
  using Listener = std::function<void(const Author &author)>;

  RewriteWatcher(mlir::ModuleOp program, Listener listener);
  ~RewriteWatcher();
  RewriteWatcher(const RewriteWatcher &) = delete;
  RewriteWatcher &operator=(const RewriteWatcher &) = delete;

  /// False once it has stopped watching a pass that does too much. The limit
  /// counts work and not time, so that one case always gets the same blame.
  bool sawEverything() const;

private:
  llvm::hash_code fingerprint();
  void reportChange();

  mlir::MLIRContext &context;
  mlir::ModuleOp program;
  Listener listener;
  Author author;
  uint64_t visits = 0;
  uint64_t reportedOps = 0;
  llvm::hash_code last;
};

} // namespace shapefuzz
