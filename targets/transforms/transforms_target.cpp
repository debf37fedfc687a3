#include "passes/pipelines.h"
#include "targets/linked/linked_target.h"
#include "targets/targets.h"

namespace shapefuzz {
namespace {

class TransformsTarget : public LinkedTarget {
public:
  using LinkedTarget::LinkedTarget;

  TargetDescription describe() override {
    return {kCompiler,
            {.level = ProgramLevel::Any,
             .pipelines = transformPipelines(chip),
             .randomSchedules = true,
             .extraSteps = patternSteps()}};
  }
};

llvm::Expected<std::unique_ptr<Target>> create(const TargetOptions &options,
                                               mlir::MLIRContext &context) {
  return std::make_unique<TransformsTarget>(options, context, Grain::Passes);
}

} // namespace

const TargetKind kTransformsTarget{.name = "transforms",
                                   .create = create,
                                   .passOfFault = LinkedTarget::passOfFault};

} // namespace shapefuzz
