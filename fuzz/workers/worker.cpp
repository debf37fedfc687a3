#include "fuzz/workers/worker.h"

#include "core/crash.h"
#include "core/whole_compiler.h"
#include "fuzz/workers/resources.h"

#include <unistd.h>

namespace shapefuzz {
namespace {

/// The worker could not make its target, and has printed why.
constexpr int kNoTarget = 78;

bool usesRealGpu(Target &target) {
  if (WholeCompiler *compiler = target.wholeCompiler())
    return !compiler->isEmulated(Backend::Gfx942) ||
           !compiler->isEmulated(Backend::Gfx1100);
  return target.launcher() && !target.launcher()->isEmulator();
}

void serve(Channel parent, const TargetOptions &options,
           mlir::MLIRContext &context, Watchdog &watchdog, Worker::Job job) {
  auto target = createTarget(options, context);
  if (!target) {
    llvm::errs() << "\n"
                 << llvm::join(llvm::split(toString(target.takeError()), '\n'),
                               " ");
    _exit(kNoTarget);
  }
  // GPU runtimes and sanitized tools reserve far more memory than they use.
  if (!LLVM_ADDRESS_SANITIZER_BUILD && options.kind != TargetKind::Opt &&
      !usesRealGpu(**target))
    limitMemory();
  Prover prover;
  Workbench bench{context, **target, prover, watchdog};
  while (std::optional<std::string> request = parent.receive()) {
    std::string answer = job(bench, *request);
    watchdog.enter(Phase::Idle);
    parent.send(answer);
  }
}

} // namespace

Worker::Worker(const TargetOptions &options, mlir::MLIRContext &context,
               std::chrono::seconds passLimit, Job job)
    : watchdog(passLimit), child([&](Channel parent) {
        serve(parent, options, context, watchdog, job);
      }) {}

llvm::Expected<std::string> Worker::ask(llvm::StringRef request) {
  if (std::optional<std::string> answer = child.call(request))
    return std::move(*answer);
  Death death = child.reap();
  if (death.exitCode == kNoTarget)
    return llvm::createStringError(death.lastWords);
  VerdictError cause = watchdog.explain(death);
  if (cause.verdict == Verdict::Crash)
    return llvm::make_error<CrashError>(cause.text, death.frames);
  return llvm::make_error<VerdictError>(cause);
}

std::optional<size_t> Worker::fatalStep() const {
  return watchdog.phase() == Phase::Compiling ? std::optional(watchdog.step())
                                              : std::nullopt;
}

} // namespace shapefuzz
