#include "check/worker.h"

#include "check/resources.h"
#include <unistd.h>

namespace shapefuzz {

/// The worker could not make its target, and has printed why.
static constexpr int kNoTarget = 78;

Worker::Worker(const TargetOptions &options, mlir::MLIRContext &context,
               std::chrono::seconds passLimit, bool limitsMemory, Job job)
    : child(passLimit, [&](Channel parent) {
        auto target = options.kind->create(options, context);
        if (!target) {
          llvm::errs() << "\n"
                       << llvm::join(
                              llvm::split(toString(target.takeError()), '\n'),
                              " ");
          _exit(kNoTarget);
        }
        if (limitsMemory)
          limitMemory();
        Prover prover;
        Workbench bench{context, **target, prover, passLimit};
        while (std::optional<std::string> request = parent.receive()) {
          std::string answer = job(bench, *request);
          enterPhase(Phase::Idle);
          parent.send(answer);
        }
      }) {}

llvm::Expected<std::string> Worker::ask(llvm::StringRef request) {
  if (std::optional<std::string> answer = child.call(request))
    return std::move(*answer);
  ChildRecord record = child.finish();
  fatalStep = record.step;
  diedOnHardware = record.phase == Phase::OnHardware;
  if (record.death.exitCode == kNoTarget)
    return llvm::createStringError(record.death.lastWords);
  return llvm::make_error<VerdictError>(record.explain());
}

} // namespace shapefuzz
