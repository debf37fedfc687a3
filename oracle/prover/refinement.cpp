// The two functions are walked side by side. Encoded ops only build terms. A
// pair of opaque ops gets the same unknown results and region arguments, which
// is right by induction if their operands and yields are equal.

#include "oracle/prover/refinement.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "oracle/prover/encoding/loops.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz {

using namespace encoding;

Violation sizesDiffer(const Array &expected, const Array &actual) {
  Term same = expected.element.value.number(expected.buffer == actual.buffer);
  for (auto [a, b] : llvm::zip(expected.sizes, actual.sizes))
    same = same && equal(a, b);
  return Violation::when(!same);
}

Violation elementsDiffer(const Array &expected, const Array &actual) {
  return Violation::between(expected.element, actual.at(expected.index))
      .under(expected.hasElements());
}

namespace {

/// The operand that a result or a shared output is an update of.
Value destinationOf(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto loop = dyn_cast<scf::ForallOp>(argument.getOwner()->getParentOp());
    return loop && argument.getArgNumber() >= loop.getRank()
               ? loop.getTiedOpOperand(argument)->get()
               : Value();
  }
  auto op = value.getDefiningOp<DestinationStyleOpInterface>();
  return op && op.getNumDpsInits() == op->getNumResults()
             ? op.getTiedOpOperand(cast<OpResult>(value))->get()
             : Value();
}

class Lockstep {
public:
  Lockstep(const Pairing &pairing, Role afterRole, Vocabulary &words,
           PairLedger &ledger)
      : pairing(pairing), words(words), ledger(ledger),
        before(words, ledger, pairing.policy, Role::Before),
        after(words, ledger, pairing.policy, afterRole) {}

  llvm::Expected<std::vector<OutputPair>>
  run(func::FuncOp first, func::FuncOp second, ArrayRef<Array> arguments);
  void bindArguments(func::FuncOp first, func::FuncOp second,
                     ArrayRef<Array> arguments);
  void walkFirst(Block &first);
  void walkLoopEnds(Block &first,
                    function_ref<void(Encoder &, Operation *)> onOpaque,
                    unsigned depth = 0);

private:
  bool hasFailed() const { return before.hasFailed() || after.hasFailed(); }
  void walk(Block &first, Block &second);
  void defineOpaque(Operation *op);
  void bindUnknown(Value value);
  void matchOpaque(Operation *first, Operation *second);
  void matchOperand(Value first, Value second, Operation *op);
  void matchTrips(scf::ForOp first, scf::ForOp second);
  void enterRegion(Operation *op, Block &block);
  void bindCounter(Value value, Term start, Term step, Term count);
  void addOutput(std::string name, Value first, Value second);

  const Pairing &pairing;
  Vocabulary &words;
  PairLedger &ledger;
  Encoder before;
  Encoder after;
  llvm::DenseMap<Operation *, Access> accesses;
  std::vector<OutputPair> outputs;
};

void Lockstep::walkFirst(Block &first) {
  for (Operation &op : first)
    if (isEncoded(&op, pairing.policy))
      before.encode(&op);
    else if (before.enter(&op))
      defineOpaque(&op);
}

void Lockstep::walkLoopEnds(Block &first,
                            function_ref<void(Encoder &, Operation *)> onOpaque,
                            unsigned depth) {
  // Each level doubles the work.
  constexpr unsigned kMostDepth = 4;
  walkFirst(first);
  for (Operation &op : first) {
    if (!before.enter(&op))
      return;
    if (!isEncoded(&op, pairing.policy))
      onOpaque(before, &op);
    if (depth == kMostDepth)
      continue;
    SmallVector<Loop> loops = loopsOf(before, &op);
    for (bool isLast : {false, true}) {
      if (loops.empty() || hasFailed())
        break;
      Block &body = op.getRegion(0).front();
      for (Value argument : body.getArguments())
        bindUnknown(argument);
      auto carrier = cast<LoopLikeOpInterface>(op);
      for (auto [argument, init] :
           llvm::zip(carrier.getRegionIterArgs(), carrier.getInits()))
        if (isa<ShapedType>(argument.getType()))
          before.bind(argument, before.get(init));
      for (const Loop &loop : loops) {
        ledger.assume(isPositive(loop.trips));
        before.defineScalar(
            loop.variable,
            Scalar::of(isLast ? loop.start + loop.step * (loop.trips - 1)
                              : loop.start));
      }
      walkLoopEnds(body, onOpaque, depth + 1);
    }
  }
}

void Lockstep::walk(Block &first, Block &second) {
  walkFirst(first);
  for (Operation &op : second) {
    if (hasFailed())
      return;
    if (Operation *partner = pairing.partners.lookup(&op))
      matchOpaque(partner, &op);
    else if (!isa<func::ReturnOp>(op))
      after.encode(&op);
  }
}

void Lockstep::defineOpaque(Operation *op) {
  if (isAccess(op))
    accesses[op] = accessOf(before, op);
  // Passes take a size from whichever operand they like.
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    loopSizesOf(before, structured);
  for (Value result : op->getResults())
    bindUnknown(result);
}

/// Its sizes are unknown too, unless the op's operands give them.
void Lockstep::bindUnknown(Value value) {
  Type type = value.getType();
  Operation *op = value.getDefiningOp();
  Terms sizes;
  if (Value init = destinationOf(value); init && init.getType() == type)
    sizes = before.get(init).sizes;
  else if (isa_and_present<memref::AllocOp, memref::AllocaOp>(op) &&
           encodedElementOf(type))
    sizes = sizesOf(before, type,
                    op->getOperands().take_front(
                        cast<ShapedType>(type).getNumDynamicDims()));
  else
    sizes = words.unknownSizes(type);
  before.limitSize(type, sizes);
  before.bind(value, words.unknownValue(type, sizes));
}

void Lockstep::matchOperand(Value first, Value second, Operation *op) {
  Array expected = before.get(first);
  Array actual = after.get(second);
  ledger.forbidDifference(sizesDiffer(expected, actual), op);
  ledger.forbidDifference(elementsDiffer(expected, actual), op);
}

/// Bounds may differ where the counter takes the same values all the same.
void Lockstep::matchTrips(scf::ForOp first, scf::ForOp second) {
  if (!before.enter(first))
    return;
  Loop expected = loopsOf(before, first).front();
  Loop actual = loopsOf(after, second).front();
  Term runs = isPositive(expected.trips);
  Term isAlike = equal(expected.start, actual.start) &&
                 equal(expected.step, actual.step) &&
                 equal(expected.trips, actual.trips);
  Term differs = (runs && !isAlike) || (!runs && isPositive(actual.trips));
  // Only a counterexample of few trips can be confirmed.
  Term few = after.number(16);
  Term isShort = expected.trips <= few && actual.trips <= few;
  for (Term violation : {differs && isShort, differs})
    ledger.forbidDifference(Violation::when(violation), second);
  for (auto [a, b] : llvm::zip(first.getInitArgs(), second.getInitArgs()))
    matchOperand(a, b, second);
}

void Lockstep::matchOpaque(Operation *first, Operation *second) {
  if (!after.enter(second))
    return;
  if (auto found = accesses.find(first); found != accesses.end()) {
    Access expected = found->second;
    Access actual = accessOf(after, second);
    Term same = after.number(expected.buffer == actual.buffer) &&
                equal(expected.address, actual.address);
    ledger.forbidDifference(Violation::when(!same), second);
    if (first->getNumResults() == 0)
      matchOperand(first->getOperand(0), second->getOperand(0), second);
  } else if (countInOtherTypes(first, second)) {
    matchTrips(cast<scf::ForOp>(first), cast<scf::ForOp>(second));
  } else {
    for (auto [a, b] : llvm::zip(first->getOperands(), second->getOperands()))
      matchOperand(a, b, second);
  }
  for (auto [a, b] : llvm::zip(first->getRegions(), second->getRegions())) {
    if (a.empty() || !before.enter(first))
      continue;
    ledger.inScope([&] {
      enterRegion(first, a.front());
      for (auto [x, y] : llvm::zip(a.getArguments(), b.getArguments()))
        after.bind(y, before.get(x));
      after.iterations[second] = before.iterations.lookup(first);
      walk(a.front(), b.front());
    });
  }
  for (auto [a, b] : llvm::zip(first->getResults(), second->getResults()))
    after.bind(b, before.get(a));
}

void Lockstep::bindCounter(Value value, Term start, Term step, Term count) {
  ledger.assume(isPositive(count));
  before.defineScalar(value,
                      Scalar::of(start + step * words.freshCounter(count)));
}

/// Binds the arguments of one run of the block, with what is known of them.
void Lockstep::enterRegion(Operation *op, Block &block) {
  for (Value argument : block.getArguments())
    bindUnknown(argument);
  if (block.getParent()->getRegionNumber() == 0)
    for (const Loop &loop : loopsOf(before, op))
      bindCounter(loop.variable, loop.start, loop.step, loop.trips);
  if (auto branch = dyn_cast<scf::IfOp>(op)) {
    Term condition = before.index(branch.getCondition());
    ledger.assume(&block == branch.thenBlock() ? condition : !condition);
  }
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    for (Term size : loopSizesOf(before, structured)) {
      ledger.assume(isPositive(size));
      before.iterations[op].push_back(words.freshCounter(size));
    }
  if (auto launch = dyn_cast<gpu::LaunchOp>(op)) {
    auto bindAxis = [&](Value id, Value size, Value operand) {
      Term count = before.index(operand);
      before.defineScalar(size, Scalar::of(count));
      bindCounter(id, before.number(0), before.number(1), count);
    };
    using gpu::KernelDim3;
    for (auto axis : {&KernelDim3::x, &KernelDim3::y, &KernelDim3::z}) {
      bindAxis(launch.getBlockIds().*axis, launch.getGridSize().*axis,
               launch.getGridSizeOperandValues().*axis);
      bindAxis(launch.getThreadIds().*axis, launch.getBlockSize().*axis,
               launch.getBlockSizeOperandValues().*axis);
    }
  }
}

void Lockstep::addOutput(std::string name, Value first, Value second) {
  std::optional<Array> expected = before.get(first);
  std::optional<Array> actual = after.get(second);
  if (pairing.policy.followsMemory) {
    expected = contentsOf(before, *expected);
    actual = contentsOf(after, *actual);
  }
  if (expected && actual)
    outputs.push_back({std::move(name), first.getType(), *expected, *actual});
}

void Lockstep::bindArguments(func::FuncOp first, func::FuncOp second,
                             ArrayRef<Array> arguments) {
  for (auto [number, contents] : llvm::enumerate(arguments)) {
    Array view = words.newBuffer(contents.sizes);
    for (auto [encoder, function] :
         {std::pair(&before, first), std::pair(&after, second)}) {
      Value argument = function.getArgument(number);
      bool isMemRef = isa<MemRefType>(argument.getType());
      encoder->bind(argument, isMemRef ? view : contents);
      if (isMemRef && pairing.policy.followsMemory) {
        words.noteAssumption("No two elements of the memref arguments share an "
                             "address, and a returned memref stands for its "
                             "contents.");
        allocate(*encoder, view, contents);
      }
    }
  }
}

llvm::Expected<std::vector<OutputPair>>
Lockstep::run(func::FuncOp first, func::FuncOp second,
              ArrayRef<Array> arguments) {
  bindArguments(first, second, arguments);
  walk(first.front(), second.front());

  Operation *firstReturn = first.front().getTerminator();
  Operation *secondReturn = second.front().getTerminator();
  if (before.enter(firstReturn) && !hasFailed() && after.enter(secondReturn)) {
    for (unsigned number = 0; number < first.getNumResults(); ++number)
      addOutput("result " + std::to_string(number),
                firstReturn->getOperand(number),
                secondReturn->getOperand(number));
    for (BlockArgument argument : first.getArguments())
      if (unsigned number = argument.getArgNumber();
          isa<MemRefType>(argument.getType()))
        addOutput("argument " + std::to_string(number), argument,
                  second.getArgument(number));
  }
  if (hasFailed())
    return llvm::createStringError(before.hasFailed() ? before.failure
                                                      : after.failure);
  return std::move(outputs);
}

} // namespace

llvm::Expected<std::vector<OutputPair>>
encodePair(func::FuncOp before, func::FuncOp after, const Pairing &pairing,
           Role afterRole, ArrayRef<Array> arguments, Vocabulary &words,
           PairLedger &ledger) {
  return Lockstep(pairing, afterRole, words, ledger)
      .run(before, after, arguments);
}

void assumeDefined(func::FuncOp function, const Pairing &pairing,
                   ArrayRef<Array> arguments, Vocabulary &words,
                   PairLedger &ledger) {
  Lockstep lockstep(pairing, Role::After, words, ledger);
  lockstep.bindArguments(function, function, arguments);
  lockstep.walkFirst(function.front());
}

void assumeLoopsDefined(func::FuncOp function, const Pairing &pairing,
                        ArrayRef<Array> arguments, Vocabulary &words,
                        PairLedger &ledger,
                        function_ref<void(Encoder &, Operation *)> onOpaque) {
  Lockstep lockstep(pairing, Role::After, words, ledger);
  lockstep.bindArguments(function, function, arguments);
  lockstep.walkLoopEnds(function.front(), onOpaque);
}

} // namespace shapefuzz
