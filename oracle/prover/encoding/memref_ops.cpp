// Buffers and their contents. Views that tensors have too are in
// tensor_ops.cpp.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

Array *bufferOf(Encoder &encoder, unsigned buffer) {
  auto found = encoder.memory.find(buffer);
  if (found != encoder.memory.end())
    return &found->second;
  encoder.fail("the contents of the buffer are not known");
  return nullptr;
}

bool followsMemory(Operation *, const Policy &policy) {
  return policy.followsMemory;
}

template <typename Op>
void encodeAlloc(Encoder &encoder, Op op) {
  Terms sizes = sizesOf(encoder, op.getType(), op.getDynamicSizes());
  Array view = encoder.words.newBuffer(sizes);
  allocate(encoder, view, encoder.words.makeUndefined(sizes));
  encoder.define(op, view);
}

Attribute constantOf(memref::GetGlobalOp op) {
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, op.getNameAttr());
  return global ? dyn_cast_if_present<DenseIntOrFPElementsAttr>(
                      global.getConstantInitValue())
                : nullptr;
}

void encodeGetGlobal(Encoder &encoder, memref::GetGlobalOp op) {
  Array contents = encoder.words.constant(constantOf(op));
  Array view = encoder.words.newBuffer(contents.sizes);
  allocate(encoder, view, contents);
  encoder.constantBuffers.insert(*view.buffer);
  encoder.define(op, view);
}

bool isConstantGlobal(memref::GetGlobalOp op, const Policy &policy) {
  return policy.followsMemory && constantOf(op);
}

void encodeAccess(Encoder &encoder, Operation *op) {
  Access access = accessOf(encoder, op);
  Array *buffer = bufferOf(encoder, access.buffer);
  if (!buffer)
    return;
  encoder.require(buffer->contains(access.address), "it is out of bounds");
  if (op->getNumResults() == 1)
    return encoder.defineScalar(op->getResult(0), buffer->at(access.address));
  if (encoder.constantBuffers.contains(access.buffer))
    return encoder.fail("it writes to a constant");
  buffer->element =
      select(encoder.path && equal(buffer->index[0], access.address),
             encoder.scalar(op->getOperand(0)), buffer->element);
}

void encodeCopy(Encoder &encoder, memref::CopyOp op) {
  Array source = encoder.get(op.getSource());
  Array target = encoder.get(op.getTarget());
  encoder.requireSameSizes(source.sizes, target.sizes);
  checkIndependent(encoder, source, target.index, target, target.index);
  if (std::optional<Array> contents = contentsOf(encoder, source))
    writeThrough(encoder, target, *contents);
}

void encodeTranspose(Encoder &encoder, memref::TransposeOp op) {
  Shape permutation;
  for (unsigned dim = 0; dim < op.getPermutation().getNumResults(); ++dim)
    permutation.push_back(op.getPermutation().getDimPosition(dim));
  encoder.define(
      op, transpose(encoder.words, encoder.get(op.getIn()), permutation));
}

/// Addresses are row-major positions in the memref that a buffer first came as.
/// They are real offsets only if that one has the identity layout.
bool hasRealAddresses(Value memref) {
  while (Operation *view = memref.getDefiningOp()) {
    if (!isa<memref::SubViewOp, memref::ExpandShapeOp, memref::CollapseShapeOp,
             memref::CastOp, memref::TransposeOp, memref::ReinterpretCastOp,
             memref::ExtractStridedMetadataOp>(view))
      break;
    memref = view->getOperand(0);
  }
  auto type = dyn_cast<MemRefType>(memref.getType());
  return type && type.getLayout().isIdentity() &&
         (isa<BlockArgument>(memref) ||
          isa<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(
              memref.getDefiningOp()));
}

template <typename Op>
bool readsRealAddresses(Op op, const Policy &) {
  return hasRealAddresses(op.getSource());
}

struct Layout {
  Term offset;
  Terms strides;
};

Layout layoutOf(Encoder &encoder, const Array &view) {
  encoder.words.noteAssumption(
      "Nothing depends on a memref's offset and strides but the addresses of "
      "its elements.");
  Terms at(view.rank(), encoder.number(0));
  Layout layout{view.at(at).value};
  for (Term &coordinate : at) {
    coordinate = encoder.number(1);
    layout.strides.push_back(view.at(at).value - layout.offset);
    coordinate = encoder.number(0);
  }
  return layout;
}

void encodeMetadata(Encoder &encoder, memref::ExtractStridedMetadataOp op) {
  Array view = encoder.get(op.getSource());
  Layout layout = layoutOf(encoder, view);
  encoder.bind(op.getBaseBuffer(), {.element = Scalar::of(encoder.number(0)),
                                    .buffer = view.buffer});
  encoder.defineScalar(op.getOffset(), Scalar::of(layout.offset));
  for (auto [result, size] : llvm::zip(op.getSizes(), view.sizes))
    encoder.defineScalar(result, Scalar::of(size));
  for (auto [result, stride] : llvm::zip(op.getStrides(), layout.strides))
    encoder.defineScalar(result, Scalar::of(stride));
}

Term addressIn(const Layout &layout, TermRange index) {
  Term address = layout.offset;
  for (auto [coordinate, stride] : llvm::zip(index, layout.strides))
    address = address + coordinate * stride;
  return address;
}

void encodeReinterpret(Encoder &encoder, memref::ReinterpretCastOp op) {
  Layout layout{encoder.index(op.getMixedOffsets().front()),
                encoder.indices(op.getMixedStrides())};
  Array view = encoder.words.makeArray(
      sizesOf(encoder, op.getMixedSizes()),
      [&](TermRange index) { return Scalar::of(addressIn(layout, index)); });
  view.buffer = encoder.get(op.getSource()).buffer;
  encoder.define(op, view);
}

void encodeCast(Encoder &encoder, memref::CastOp op) {
  if (!memref::CastOp::canFoldIntoConsumerOp(op))
    encoder.words.noteAssumption(
        "The layout that a memref.cast makes static is the real one.");
  encoder.define(op, encoder.get(op.getSource()));
}

} // namespace

bool isAccess(Operation *op) {
  return isa<memref::LoadOp, memref::StoreOp, affine::AffineLoadOp,
             affine::AffineStoreOp>(op) &&
         encodedElementOf(op->getOperand(1 - op->getNumResults()).getType());
}

Access accessOf(Encoder &encoder, Operation *op) {
  ValueRange operands = op->getOperands().drop_front(1 - op->getNumResults());
  Array view = encoder.get(operands.front());
  Terms at = encoder.indices(operands.drop_front());
  if (auto map = op->getInherentAttr("map"); map && *map)
    at = encoder.evaluate(cast<AffineMapAttr>(*map).getValue(), at);
  encoder.require(view.contains(at), "it is out of bounds");
  return {*view.buffer, view.at(at).value};
}

std::optional<Array> contentsOf(Encoder &encoder, const Array &array) {
  if (!array.buffer)
    return array;
  Array *buffer = bufferOf(encoder, *array.buffer);
  if (!buffer)
    return std::nullopt;
  Encoder::Guard guard(encoder, array.hasElements());
  encoder.require(buffer->contains(array.element.value),
                  "a view reaches outside its buffer");
  return Array{array.sizes, array.index, buffer->at(array.element.value)};
}

void writeThrough(Encoder &encoder, const Array &view, const Array &contents) {
  if (encoder.constantBuffers.contains(*view.buffer))
    return encoder.fail("it writes to a constant");
  if (!contentsOf(encoder, view))
    return;
  Array &buffer = encoder.memory.at(*view.buffer);
  Scatter writes{view.index,
                 view.hasElements(),
                 {view.element.value},
                 contents.at(view.index)};
  std::optional<Array> result = scatter(encoder, writes, buffer);
  if (!result)
    return;
  // Unlike in a parallel loop, writes to one address would be defined.
  Violation clash =
      Violation::between(writes.value, result->at(writes.position));
  if (!encoder.proves(!(writes.isActive && clash.possible)))
    return encoder.fail("a view may show one address twice");
  buffer.element = select(encoder.path, result->element, buffer.element);
}

void allocate(Encoder &encoder, const Array &view, const Array &contents) {
  Term size = productOf(encoder.words.arena, view.sizes);
  encoder.memory[*view.buffer] = reshape(encoder.words, contents, size);
}

void checkIndependent(Encoder &encoder, const Array &source, TermRange read,
                      const Array &target, TermRange written) {
  if (source.buffer && source.buffer == target.buffer &&
      !encoder.proves(equal(source.at(read).value, target.at(written).value)))
    encoder.fail("it may read what it writes");
}

void addMemRefOps(OpRules &rules) {
  auto withMemory = [](OpRules::Rule rule) {
    rule.applies = followsMemory;
    return rule;
  };
  rules.addAll<memref::AllocOp>(
      withMemory(OpRules::wrap(encodeAlloc<memref::AllocOp>)));
  rules.addAll<memref::AllocaOp>(
      withMemory(OpRules::wrap(encodeAlloc<memref::AllocaOp>)));
  rules.addAll<memref::CopyOp>(withMemory(OpRules::wrap(encodeCopy)));
  rules.addAll<memref::LoadOp, memref::StoreOp, affine::AffineLoadOp,
               affine::AffineStoreOp>(withMemory({encodeAccess}));
  rules.add(encodeGetGlobal, isConstantGlobal);
  rules.add(encodeCast);
  rules.add(encodeTranspose);
  rules.add(encodeMetadata,
            readsRealAddresses<memref::ExtractStridedMetadataOp>);
  rules.add(encodeReinterpret, readsRealAddresses<memref::ReinterpretCastOp>);
}

} // namespace shapefuzz::encoding
