#include "targets/transforms/transforms_target.h"

#include "passes/pipelines.h"
#include "targets/linked_compiler.h"

namespace shapefuzz {
namespace {

class TransformsTarget : public LinkedCompiler {
public:
  using LinkedCompiler::LinkedCompiler;

  CaseSpace accepts() const override {
    return {.level = ProgramLevel::Any,
            .pipelines = transformPipelines(chip),
            .randomSchedules = true,
            .extraSteps = patternSteps()};
  }
};

} // namespace

std::unique_ptr<Target> createTransformsTarget(const TargetOptions &options,
                                               mlir::MLIRContext &context) {
  return std::make_unique<TransformsTarget>(options, context);
}

} // namespace shapefuzz
