#include "fuzz/reduce/transform_targets.h"

#include "fuzz/reduce/draft.h"
#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"

namespace shapefuzz {

using namespace mlir;

namespace {

bool exceeds(Operation *op, ArrayRef<int64_t> sizes,
             const DenseMap<Value, Tensor> &trace) {
  auto isLarger = [&](Value value, size_t axis, size_t loop) {
    auto known = trace.find(value);
    return known != trace.end() && loop < sizes.size() &&
           ShapedType::isStatic(sizes[loop]) &&
           known->second.shape[axis] > sizes[loop];
  };
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    return llvm::any_of(llvm::seq<size_t>(pad.getType().getRank()),
                        [&](size_t axis) { return isLarger(pad, axis, axis); });
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    for (auto [operand, map] :
         llvm::zip(op->getOperands(), structured.getIndexingMapsArray()))
      for (auto [axis, expr] : llvm::enumerate(map.getResults()))
        if (auto loop = dyn_cast<AffineDimExpr>(expr);
            loop && isLarger(operand, axis, loop.getPosition()))
          return true;
  return false;
}

} // namespace

bool picks(Operation *match, Operation *op) {
  auto filter = dyn_cast_or_null<transform::MatchOp>(match);
  if (!filter)
    return false;
  if (DictionaryAttr marks = filter.getOpAttrsAttr())
    return llvm::all_of(marks, [&](NamedAttribute mark) {
      return op->hasAttr(mark.getName());
    });
  return !filter.getOps() ||
         llvm::is_contained(*filter.getOps(), op->getName().getIdentifier());
}

bool exceedsVectorSizes(const Case &tested, ModuleOp program) {
  return llvm::any_of(tested.runs, [&](const Inputs &inputs) {
    Draft draft(program.clone(),
                {.function = tested.function, .runs = {inputs}});
    for (auto vectorize : draft.ops<transform::VectorizeOp>())
      for (Operation *op : draft.ops())
        if (picks(vectorize.getTarget().getDefiningOp(), op) &&
            exceeds(op, vectorize.getStaticVectorSizes(), draft.trace()))
          return true;
    return false;
  });
}

} // namespace shapefuzz
