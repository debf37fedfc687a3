// Holds the interpreter's fast path equal to its plain one on generated
// programs, which have the named ops, views and loops of a campaign.

#include "generator/test_cases.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz {
namespace {

using namespace mlir;

auto fieldsOf(Evaluation evaluation) {
  for (std::optional<Output> &argument : evaluation.arguments)
    if (argument)
      evaluation.results.push_back(std::move(*argument));
  auto outputs = llvm::map_to_vector<1>(evaluation.results, [](Output &output) {
    return std::tuple(output.tensor.shape, output.tensor.elements,
                      output.states, output.errorBounds);
  });
  return std::tuple(evaluation.steps, evaluation.metSpecialFloat, outputs);
}

/// Adds two steps to each structured op's body. One with an effect rules out
/// the fast path.
int markBodies(func::FuncOp function, bool hasEffect) {
  int count = 0;
  function.walk([&](linalg::LinalgOp op) {
    auto builder = OpBuilder::atBlockBegin(op.getBlock());
    Value yes = arith::ConstantIntOp::create(builder, op.getLoc(), 1, 1);
    if (hasEffect)
      cf::AssertOp::create(builder, op.getLoc(), yes, "");
    else
      arith::XOrIOp::create(builder, op.getLoc(), yes, yes);
    ++count;
  });
  return count;
}

TEST(Rows, GiveWhatThePlainOrderGivesOnGeneratedPrograms) {
  int compared = 0;
  for (ProgramLevel level :
       {ProgramLevel::Any, ProgramLevel::Tensors, ProgramLevel::Model})
    for (uint64_t seed = 0; seed < 400; ++seed) {
      Case made = generate(seed, {level});
      Parsed fast(made.program), plain(made.program);
      markBodies(plain.main, /*hasEffect=*/true);
      if (markBodies(fast.main, /*hasEffect=*/false) == 0)
        continue;
      for (const Inputs &inputs : made.runs) {
        ++compared;
        ASSERT_TRUE(fieldsOf(llvm::cantFail(evaluate(fast.main, inputs))) ==
                    fieldsOf(llvm::cantFail(evaluate(plain.main, inputs))))
            << made.program;
      }
    }
  EXPECT_GT(compared, 600);
}

} // namespace
} // namespace shapefuzz
