// The prover refutes two planted faults from the IR around the guilty pass.

#include "core/program.h"
#include "generator/generator.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "oracle/prover/prover.h"
#include "passes/faults/planted_faults.h"
#include "passes/pipelines.h"
#include "passes/registration.h"

#include <gtest/gtest.h>

using namespace mlir;

namespace shapefuzz {
namespace {

constexpr const char *kMatmul = R"(
func.func @main(%a: tensor<31x33xf16>, %b: tensor<33x20xf16>, %c: tensor<31x20xf32>) -> tensor<31x20xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<31x33xf16>, tensor<33x20xf16>) outs(%c : tensor<31x20xf32>) -> tensor<31x20xf32>
  return %r : tensor<31x20xf32>
})";

void apply(const Step &step, ModuleOp program) {
  PassManager manager(program.getContext(), ModuleOp::getOperationName(),
                      OpPassManager::Nesting::Implicit);
  ASSERT_TRUE(succeeded(parsePassPipeline(step.str(), manager)));
  ASSERT_TRUE(succeeded(manager.run(program))) << step.str();
}

/// Gives whether the fault changed what its pass makes of the matmul.
bool checkGuiltyPass(Fault fault, const Schedule &schedule,
                     MLIRContext &context) {
  auto guilty = llvm::find_if(schedule.steps, [&](const Step &step) {
    return step.pass == guiltyPass(fault);
  });
  if (guilty == schedule.steps.end())
    return false;
  plantFaults(context, {});
  Program before = llvm::cantFail(parseProgram(kMatmul, context));
  for (const Step &step : llvm::make_range(schedule.steps.begin(), guilty))
    apply(step, *before);
  Program right(before->clone());
  apply(*guilty, *right);
  plantFaults(context, fault);
  Program wrong(before->clone());
  apply(*guilty, *wrong);
  if (printProgram(*right) == printProgram(*wrong))
    return false;

  auto verdictOn = [&](ModuleOp after) {
    std::optional<Proof> proof =
        Prover().proveStep(llvm::cantFail(findFunction(*before, "main")),
                           llvm::cantFail(findFunction(after, "main")));
    return proof ? toString(proof->verdict).str() : "does not apply";
  };
  EXPECT_EQ(verdictOn(*right), "proved") << schedule.str();
  EXPECT_EQ(verdictOn(*wrong), "refuted") << schedule.str();
  return true;
}

TEST(ProverFaults, AreRefutedWithNoKernelRun) {
  registerPasses();
  auto context = createContext();
  for (const char *name :
       {"delinearize-basis-order", "swizzle-wrong-permutation"}) {
    SCOPED_TRACE(name);
    unsigned shown = 0;
    for (Chip chip : {kGfx942, kGfx1100})
      for (const PipelineSpace &pipeline : transformPipelines(chip))
        for (uint64_t seed = 0; seed < 3; ++seed)
          if (pipeline.workload == Workload::Matmul)
            shown += checkGuiltyPass(*parseFault(name),
                                     drawSchedule(pipeline, seed), *context);
    EXPECT_GT(shown, 0U);
  }
}

} // namespace
} // namespace shapefuzz
