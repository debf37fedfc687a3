#pragma once

#include "check/workbench.h"
#include "core/target_options.h"
#include "process/watchdog.h"

namespace shapefuzz {

/// An MLIRContext never frees a type or an attribute, code objects included.
inline constexpr unsigned kCasesPerContext = 500;

/// A child process that has a target of its own, and does one job for each
/// request, under limits on time and memory.
class Worker {
public:
  using Job = llvm::function_ref<std::string(const Workbench &,
                                             llvm::StringRef request)>;

  /// The child inherits `context` as it is now, and all that `job` refers to.
  Worker(const TargetOptions &options, mlir::MLIRContext &context,
         std::chrono::seconds passLimit, bool limitsMemory, Job job);

  /// The job's answer. If the worker dies, it fails with the verdict that the
  /// death stands for, and the worker is of no more use.
  llvm::Expected<std::string> ask(llvm::StringRef request = "");

  /// After a death: the step of the schedule, if one was running.
  std::optional<size_t> fatalStep;
  /// The same, if it was running a kernel on a GPU.
  bool diedOnHardware = false;

private:
  WatchedChild child;
};

} // namespace shapefuzz
