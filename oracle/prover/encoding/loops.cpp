#include "oracle/prover/encoding/loops.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracle/prover/encoding/movement.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

Loop makeLoop(Encoder &encoder, Value variable, Term start, Term end,
              Term step) {
  encoder.require(isPositive(step), "a step is not positive");
  Term trips = ceilDiv(end - start, step);
  if (auto type = dyn_cast<IntegerType>(variable.getType()))
    encoder.require(!isPositive(trips) ||
                        start + step * trips <=
                            encoder.number(llvm::maxIntN(type.getWidth())),
                    "the counter overflows after the last trip");
  return {variable, start, step, trips};
}

Term affineBound(Encoder &encoder, affine::AffineBound bound,
                 Term (*combine)(Term, Term)) {
  Terms results =
      encoder.evaluate(bound.getMap(), encoder.indices(bound.getOperands()));
  Term value = results.front();
  for (Term result : results)
    value = combine(value, result);
  return value;
}

bool hasSignedBounds(Operation *op) {
  auto loop = dyn_cast<scf::ForOp>(op);
  if (!loop)
    return isa<scf::ForallOp, scf::ParallelOp, affine::AffineForOp>(op);
  std::optional<ElementType> type =
      ElementType::of(loop.getInductionVar().getType());
  return !loop.getUnsignedCmp() && type && type->width > 1;
}

bool isShortLoop(LoopLikeOpInterface op, const Policy &policy) {
  auto constantOf = [](std::optional<OpFoldResult> bound) {
    return bound ? getConstantIntValue(*bound) : std::nullopt;
  };
  std::optional<int64_t> start = constantOf(op.getSingleLowerBound());
  std::optional<int64_t> end = constantOf(op.getSingleUpperBound());
  std::optional<int64_t> step = constantOf(op.getSingleStep());
  return hasSignedBounds(op) && start && end && step && *step > 0 &&
         Int{*end} - *start <= Int{*step} * policy.unrollLimit &&
         isEncoded(op->getRegion(0).front(), policy);
}

void unroll(Encoder &encoder, LoopLikeOpInterface op) {
  Loop loop = loopsOf(encoder, op).front();
  auto carried = llvm::map_to_vector<1>(
      op.getInits(), [&](Value init) { return encoder.get(init); });
  for (Int trip = 0; trip < loop.trips.constant().value_or(0); ++trip) {
    carried.insert(carried.begin(), Vocabulary::makeScalar(Scalar::of(
                                        loop.start + loop.step * trip)));
    auto yielded = encoder.encodeBody(op->getRegion(0).front(), carried);
    if (!yielded)
      return;
    carried = std::move(*yielded);
  }
  for (auto [result, array] : llvm::zip(op->getResults(), carried))
    encoder.define(result, array);
}

bool isEncodedIf(scf::IfOp op, const Policy &policy) {
  return policy.encodesControlFlow &&
         llvm::none_of(op.getResultTypes(), llvm::IsaPred<MemRefType>) &&
         isEncoded(*op.thenBlock(), policy) &&
         (!op.elseBlock() || isEncoded(*op.elseBlock(), policy));
}

void encodeIf(Encoder &encoder, scf::IfOp op) {
  Term condition = encoder.index(op.getCondition());
  auto encodeBranch = [&](Block *block, Term isTaken) {
    Encoder::Guard guard(encoder, isTaken);
    return block ? encoder.encodeBody(*block, {}) : std::nullopt;
  };
  auto ifTrue = encodeBranch(op.thenBlock(), condition);
  auto ifFalse = encodeBranch(op.elseBlock(), !condition);
  if (!ifTrue || !ifFalse)
    return;
  for (auto [result, a, b] : llvm::zip(op.getResults(), *ifTrue, *ifFalse)) {
    Terms sizes;
    for (auto [x, y] : llvm::zip(a.sizes, b.sizes))
      sizes.push_back(select(condition, x, y));
    encoder.define(result, sizes, [&](TermRange index) {
      return select(condition, a.at(index), b.at(index));
    });
  }
}

bool isEncodedForall(scf::ForallOp op, const Policy &outer) {
  Policy policy = outer;
  policy.followsMemory = false;
  auto isOwnInsert = [&](Operation &nested) {
    auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(nested);
    return insert && encodedElementOf(insert.getSourceType()) &&
           llvm::is_contained(op.getRegionOutArgs(), insert.getDest());
  };
  return policy.encodesControlFlow && isEncoded(*op.getBody(), policy) &&
         llvm::all_of(op.getTerminator().getYieldingOps(), isOwnInsert);
}

Scatter writesOf(Encoder &encoder, tensor::ParallelInsertSliceOp insert,
                 TermRange counters, Term runs) {
  Encoder::Guard guard(encoder, runs);
  Array part = encoder.get(insert.getSource());
  Slice slice = Slice::of(encoder, insert, encoder.get(insert.getDest()),
                          insert.getSourceType());
  encoder.requireSameSizes(part.sizes, slice.partSizes());
  Scatter writes{Terms(counters), runs && part.hasElements(),
                 slice.place(part.index), part.element};
  writes.counters.append(part.index);
  return writes;
}

void encodeForall(Encoder &encoder, scf::ForallOp op) {
  llvm::SaveAndRestore outerTrips(encoder.enclosingTrips);
  SmallVector<Array> arguments;
  Terms counters;
  Term runs = encoder.number(1);
  for (const Loop &loop : loopsOf(encoder, op)) {
    counters.push_back(encoder.words.counter(
        Vocabulary::kFirstLoopRole +
            llvm::count(encoder.enclosingTrips, loop.trips),
        loop.trips));
    encoder.enclosingTrips.push_back(loop.trips);
    arguments.push_back(Vocabulary::makeScalar(
        Scalar::of(loop.start + loop.step * counters.back())));
    runs = runs && isPositive(loop.trips);
  }
  auto results = llvm::map_to_vector(op.getOutputs(),
                                     [&](Value v) { return encoder.get(v); });
  arguments.append(results);
  if (!results.empty())
    encoder.words.noteAssumption("No iteration of an scf.forall reads what "
                                 "another writes to a shared output.");
  {
    Encoder::Guard guard(encoder, runs);
    encoder.encodeBody(*op.getBody(), arguments);
  }
  SmallVector<std::pair<Scatter, size_t>, 1> allWrites;
  for (Operation &nested : op.getTerminator().getYieldingOps()) {
    auto insert = cast<tensor::ParallelInsertSliceOp>(nested);
    if (!encoder.enter(insert))
      return;
    size_t output =
        cast<BlockArgument>(insert.getDest()).getArgNumber() - op.getRank();
    allWrites.emplace_back(writesOf(encoder, insert, counters, runs), output);
    auto next = scatter(encoder, allWrites.back().first, results[output]);
    if (!next)
      return;
    results[output] = std::move(*next);
  }
  if (!encoder.enter(op))
    return;
  for (const auto &[writes, output] : allWrites)
    forbidOverlap(encoder, writes, results[output]);
  for (auto [result, array] : llvm::zip(op.getResults(), results))
    encoder.define(result, array);
}

} // namespace

SmallVector<Loop> loopsOf(Encoder &encoder, Operation *op) {
  if (!hasSignedBounds(op))
    return {};
  if (auto loop = dyn_cast<affine::AffineForOp>(op))
    return {makeLoop(encoder, loop.getInductionVar(),
                     affineBound(encoder, loop.getLowerBound(), logic::max),
                     affineBound(encoder, loop.getUpperBound(), logic::min),
                     encoder.number(loop.getStepAsInt()))};
  auto loop = cast<LoopLikeOpInterface>(op);
  SmallVector<Value> variables = *loop.getLoopInductionVars();
  Terms starts = encoder.indices(*loop.getLoopLowerBounds());
  Terms ends = encoder.indices(*loop.getLoopUpperBounds());
  Terms steps = encoder.indices(*loop.getLoopSteps());
  SmallVector<Loop> loops;
  for (auto [variable, start, end, step] :
       llvm::zip(variables, starts, ends, steps))
    loops.push_back(makeLoop(encoder, variable, start, end, step));
  return loops;
}

bool countInOtherTypes(Operation *a, Operation *b) {
  return isa<scf::ForOp>(a) && isa<scf::ForOp>(b) && hasSignedBounds(a) &&
         hasSignedBounds(b) &&
         a->getOperand(0).getType() != b->getOperand(0).getType();
}

void addControlFlowOps(OpRules &rules) {
  rules.addAll<scf::ForOp, affine::AffineForOp>(
      OpRules::wrap(unroll, isShortLoop));
  rules.add(encodeIf, isEncodedIf);
  rules.add(encodeForall, isEncodedForall);
}

} // namespace shapefuzz::encoding
