// The ops by which a kernel of IREE reaches its bindings, as readKernel leaves
// them, and its hints.

#include "oracle/iree_ops.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

bool followsMemory(Operation * /*op*/, const Policy &policy) {
  return policy.followsMemory;
}

/// The operands are the part of the binding that starts at byte `start`, the
/// view's offset in bytes, and its dynamic sizes.
void encodeSubspan(Encoder &encoder, Operation *op) {
  Type type = op->getResult(0).getType();
  Term width = encoder.number(encodedElementOf(type)->byteSize());
  Term offset = encoder.index(op->getOperand(1)) -
                op->getAttrOfType<IntegerAttr>("start").getInt();
  encoder.require(isZero(floorMod(offset, width)),
                  "the offset is no multiple of the element's size");
  Terms sizes = sizesOf(encoder, type, op->getOperands().drop_front(2));
  encoder.define(op->getResult(0),
                 rearrange(encoder.words, encoder.get(op->getOperand(0)), sizes,
                           [&](TermRange index) {
                             return Terms{
                                 floorDiv(offset, width) +
                                 linearize(encoder.words.arena, index, sizes)};
                           }));
}

void load(Encoder &encoder, Operation *op, const Array &view) {
  if (std::optional<Array> contents = contentsOf(encoder, view))
    encoder.define(op->getResult(0), *contents);
}

void store(Encoder &encoder, Operation *op, const Array &view) {
  Array tensor = encoder.get(op->getOperand(0));
  encoder.requireSameSizes(tensor.sizes, view.sizes);
  writeThrough(encoder, view, tensor);
}

/// The part of a dispatch tensor that a load or store names. The tensor is the
/// group `first` of the operands, and `tile` has the part's type.
Array tileOf(Encoder &encoder, Operation *op, unsigned first, Value tile) {
  auto numbers = [&](StringRef name) {
    return op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef();
  };
  auto terms = [&](StringRef name, unsigned group) {
    return encoder.indices(getMixedValues(
        numbers(name), operandGroup(op, first + group), op->getContext()));
  };
  Value tensor = operandGroup(op, first).front();
  Array whole = encoder.get(tensor);
  encoder.requireSameSizes(whole.sizes, sizesOf(encoder, tensor.getType(),
                                                operandGroup(op, first + 1)));
  return Slice{terms("static_offsets", 2), terms("static_sizes", 3),
               terms("static_strides", 4)}
      .within(encoder, numbers("static_sizes"), whole,
              cast<ShapedType>(tile.getType()))
      .extract(encoder.words, whole);
}

void encodeAssumption(Encoder &encoder, Operation *op) {
  for (auto [number, result] : llvm::enumerate(op->getResults())) {
    Scalar scalar = encoder.scalar(op->getOperand(number));
    Term value = floorMod(
        scalar.value,
        encoder.number(Int{1} << encodedElementOf(result.getType())->width));
    std::vector<IntegerAssumption> choices = assumptionsOn(op, number);
    Term holds = scalar.poison || encoder.number(choices.empty());
    for (auto [least, most, divisor] : choices)
      holds = holds || (encoder.number(least) <= value &&
                        value <= encoder.number(most) &&
                        isZero(floorMod(value, encoder.number(divisor))));
    encoder.require(holds, "a value breaks its assumption");
    encoder.defineScalar(result, scalar);
  }
}

void forward(Encoder &encoder, Operation *op) {
  encoder.define(op->getResult(0), encoder.get(op->getOperand(0)));
}

} // namespace

void addIreeKernelOps(OpRules &rules) {
  rules.add("hal.interface.binding.subspan", {encodeSubspan});
  rules.add("util.assume.int", {encodeAssumption});
  rules.add("iree_codegen.load_from_buffer",
            {[](Encoder &encoder, Operation *op) {
               load(encoder, op, encoder.get(op->getOperand(0)));
             },
             followsMemory});
  rules.add("iree_codegen.store_to_buffer",
            {[](Encoder &encoder, Operation *op) {
               store(encoder, op, encoder.get(op->getOperand(1)));
             },
             followsMemory});
  for (std::string dialect : {"flow", "iree_tensor_ext"}) {
    rules.add(dialect + ".dispatch.tensor.load",
              {[](Encoder &encoder, Operation *op) {
                 load(encoder, op, tileOf(encoder, op, 0, op->getResult(0)));
               },
               followsMemory});
    rules.add(dialect + ".dispatch.tensor.store",
              {[](Encoder &encoder, Operation *op) {
                 store(encoder, op, tileOf(encoder, op, 1, op->getOperand(0)));
               },
               followsMemory});
    rules.add(dialect + ".dispatch.workload.ordinal", {forward});
  }
  for (StringRef name :
       {"amdgpu.fat_raw_buffer_cast", "iree_codegen.fusion_barrier",
        "iree_codegen.index_hint", "iree_codegen.swizzle_hint",
        "iree_gpu.buffer_resource_cast", "iree_vector_ext.to_layout"})
    rules.add(name, {forward});
}

} // namespace shapefuzz::encoding
