// IREE's ops as the interpreter has them: a buffer view is a tensor, and the
// dynamic sizes that an op states must be right.

#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

/// The sizes of `value`. It takes the dynamic ones off the front of `dims`.
Terms takeSizes(Encoder &encoder, Value value, ValueRange &dims) {
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type)
    return {};
  size_t count = type.getNumDynamicDims();
  if (dims.size() < count) {
    encoder.fail("a dynamic size is not stated");
    return encoder.numbers(SmallVector<int64_t>(type.getRank(), 1));
  }
  return sizesOf(encoder, type,
                 std::exchange(dims, dims.drop_front(count)).take_front(count));
}

void forward(Encoder &encoder, Operation *op) {
  for (auto [result, operand] : llvm::zip(op->getResults(), op->getOperands()))
    encoder.define(result, encoder.get(operand));
}

/// The operands are a tensor and the dynamic sizes of the result.
void forwardWithSizes(Encoder &encoder, Operation *op) {
  ValueRange dims = op->getOperands().drop_front();
  Array source = encoder.get(op->getOperand(0));
  encoder.requireSameSizes(source.sizes,
                           takeSizes(encoder, op->getResult(0), dims));
  encoder.define(op->getResult(0), source);
}

bool keepsShape(Operation *op, const Policy & /*policy*/) {
  auto from = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
  auto to = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  return from && to && from.getShape() == to.getShape() &&
         from.getElementType() == to.getElementType();
}

void encodeReshape(Encoder &encoder, Operation *op) {
  ValueRange dims = op->getOperands().drop_front();
  Array source = encoder.get(op->getOperand(0));
  encoder.requireSameSizes(source.sizes,
                           takeSizes(encoder, op->getOperand(0), dims));
  Terms sizes = takeSizes(encoder, op->getResult(0), dims);
  logic::Arena &arena = encoder.words.arena;
  encoder.require(
      equal(productOf(arena, sizes), productOf(arena, source.sizes)),
      "the number of elements changes");
  encoder.define(op->getResult(0), reshape(encoder.words, source, sizes));
}

void encodeEmpty(Encoder &encoder, Operation *op) {
  ValueRange dims = op->getOperands();
  encoder.define(op->getResult(0), encoder.words.makeUndefined(takeSizes(
                                       encoder, op->getResult(0), dims)));
}

void encodeSplat(Encoder &encoder, Operation *op) {
  ValueRange dims = op->getOperands().drop_front();
  encoder.define(op->getResult(0), takeSizes(encoder, op->getResult(0), dims),
                 [&](TermRange) { return encoder.scalar(op->getOperand(0)); });
}

void encodeViewDim(Encoder &encoder, Operation *op) {
  Terms sizes = encoder.get(op->getOperand(0)).sizes;
  uint64_t dim = op->getAttrOfType<IntegerAttr>("index").getInt();
  if (dim >= sizes.size())
    return encoder.fail("the dimension does not exist");
  encoder.defineScalar(op->getResult(0), Scalar::of(sizes[dim]));
}

} // namespace

void addIreeOps(OpRules &rules) {
  for (StringRef name :
       {"flow.dispatch.tie_shape", "flow.tensor.clone", "flow.tensor.tie_shape",
        "hal.tensor.export", "hal.tensor.import",
        "iree_encoding.unset_encoding", "iree_tensor_ext.compute_barrier.end",
        "iree_tensor_ext.compute_barrier.start"})
    rules.add(name, {forwardWithSizes, keepsShape});
  rules.add("iree_encoding.set_encoding", {forward, keepsShape});
  rules.add("util.optimization_barrier", {forward});
  rules.add("flow.tensor.reshape", {encodeReshape});
  rules.add("flow.tensor.empty", {encodeEmpty});
  rules.add("flow.tensor.splat", {encodeSplat});
  rules.add("hal.buffer_view.dim", {encodeViewDim});
}

} // namespace shapefuzz::encoding
