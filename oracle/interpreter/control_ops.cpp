// Sequential control flow: loops, branches and calls.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "oracle/interpreter/affine_program.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// Wide enough for signed and unsigned bounds alike, and never to wrap.
using Counter = __int128;

void runLoop(const Execution &at, Counter lower, Counter upper, Counter step,
             Slots inits) {
  if (step <= 0)
    return lower < upper ? at.trap("the step is not positive")
                         : at.undefined("the step is not positive");
  const Slot &counter = at.arguments().front();
  Slots carried = at.arguments().drop_front();
  if (!carried.empty())
    at.bind(carried, at.take(inits));
  // No run gets through that many trips, so the loop is as good as endless.
  bool isEndless = upper - lower > step << 30;
  uint64_t trips = 0;
  for (Counter i = lower; i < upper; i += step) {
    if (isEndless && !at.goRound(trips))
      return;
    at.scalar(counter) = Scalar::ofInteger(i, counter.type.width);
    const Instruction *yield = at.run();
    if (!yield)
      return;
    if (!carried.empty())
      at.bind(carried, at.take(yield->operands));
  }
  for (auto [result, last] : llvm::zip(at.instruction.results, carried)) {
    if (result.isShaped)
      at.shaped(result) = std::move(at.shaped(last));
    else
      at.scalar(result) = at.scalar(last);
  }
}

void forOp(Execution &at, scf::ForOp op) {
  Slots operands = at.instruction.operands;
  bool isUnsigned = at.cached([&] { return op.getUnsignedCmp(); });
  auto bound = [&](const Slot &slot) {
    int64_t asSigned = at.known(at.scalar(slot), slot.type.width);
    return isUnsigned ? Counter(at.scalar(slot).bits) : asSigned;
  };
  Counter lower = bound(operands[0]);
  Counter upper = bound(operands[1]);
  Counter step = bound(operands[2]);
  // Lowered, the loop adds the step once more before it ends.
  Counter limit = Counter{1} << (operands[0].type.width - !isUnsigned);
  if (step > 0 && lower < upper && upper + step > limit &&
      upper + step - 1 - (upper - lower - 1) % step >= limit)
    return at.undefined("the counter overflows after the last trip");
  runLoop(at, lower, upper, step, operands.drop_front(3));
}

void affineFor(Execution &at, affine::AffineForOp op) {
  const auto &[lower, upper] = at.cached([&] {
    return std::pair(AffineProgram(op.getLowerBoundMap()),
                     AffineProgram(op.getUpperBoundMap()));
  });
  Shape lowers = lower.evaluate(at, at.indices(op.getLowerBoundOperands()));
  Shape uppers = upper.evaluate(at, at.indices(op.getUpperBoundOperands()));
  if (lowers.empty() || uppers.empty())
    return at.undefined("a bound's map has no result");
  runLoop(at, *llvm::max_element(lowers), *llvm::min_element(uppers),
          op.getStepAsInt(), at.slots(op.getInits()));
}

void whileOp(Execution &at, scf::WhileOp) {
  at.bind(at.arguments(0), at.take(at.instruction.operands));
  uint64_t trips = 0;
  while (const Instruction *condition = at.run(0)) {
    Slots operands = condition->operands;
    Data values = at.take(operands.drop_front());
    if (!at.known(at.scalar(operands.front())))
      return at.bind(at.instruction.results, std::move(values));
    if (!at.goRound(trips))
      return;
    at.bind(at.arguments(1), std::move(values));
    at.bind(at.arguments(0), at.runAndYield(1));
  }
}

void yieldFrom(const Execution &at, unsigned region) {
  at.bind(at.instruction.results, at.runAndYield(region));
}

void ifOp(Execution &at, scf::IfOp op) {
  yieldFrom(at, at.index(op.getCondition()) ? 0 : 1);
}

void indexSwitch(Execution &at, scf::IndexSwitchOp op) {
  Indices cases = op.getCases();
  const int64_t *match = llvm::find(cases, at.index(op.getArg()));
  yieldFrom(at, match == cases.end() ? 0 : 1 + (match - cases.begin()));
}

void executeRegion(Execution &at, scf::ExecuteRegionOp) { yieldFrom(at, 0); }

void jump(const Execution &at, Block *successor, OperandRange operands) {
  at.frame.successor = successor;
  at.frame.successorOperands = at.slots(operands);
}

void branch(Execution &at, cf::BranchOp op) {
  jump(at, op.getDest(), op.getDestOperands());
}

void conditionalBranch(Execution &at, cf::CondBranchOp op) {
  if (at.index(op.getCondition()))
    jump(at, op.getTrueDest(), op.getTrueDestOperands());
  else
    jump(at, op.getFalseDest(), op.getFalseDestOperands());
}

void switchOp(Execution &at, cf::SwitchOp op) {
  int64_t flag = at.index(op.getFlag());
  if (std::optional<DenseIntElementsAttr> cases = op.getCaseValues())
    for (auto [i, value] : llvm::enumerate(*cases))
      if (value.getSExtValue() == flag)
        return jump(at, op.getCaseDestinations()[i], op.getCaseOperands(i));
  jump(at, op.getDefaultDestination(), op.getDefaultOperands());
}

void assertOp(Execution &at, cf::AssertOp op) {
  if (!at.index(op.getArg()))
    at.undefined("the assertion fails: " + op.getMsg());
}

void unreachable(Execution &at, ub::UnreachableOp) {
  at.undefined("it is reached");
}

void call(Execution &at, func::CallOp) {
  at.bind(at.instruction.results,
          at.call(*at.instruction.callee, at.take(at.instruction.operands)));
}

} // namespace

void addControlOps(OpTable &table) {
  table.add<forOp, affineFor, whileOp, ifOp, indexSwitch, executeRegion, branch,
            conditionalBranch, switchOp, assertOp, unreachable, call>();
  table.addInert({"scf.yield", "scf.condition", "func.return"});
}

} // namespace shapefuzz::interpreter
