// The ops of IREE's code generation that no upstream op stands for, as
// readKernel leaves them.

#include "oracle/interpreter/affine_program.h"
#include "oracle/interpreter/iree_attributes.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/swizzles.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

OperandRange operandsOf(const Execution &at) {
  return at.instruction.op->getOperands();
}

/// Whether a memref's own offset counts from before its first element.
bool hasOffset(const Slot &memref) { return memref.layout->offset != 0; }

/// The operands are the part of the binding that starts at byte `start`, the
/// view's offset in bytes, and its dynamic sizes.
void subspan(Execution &at) {
  // In bits.
  int64_t start =
      8 * at.instruction.op->getAttrOfType<IntegerAttr>("start").getInt();
  int64_t offset = 8 * at.index(operandsOf(at)[1]);
  int64_t width = at.result().declared.packedWidth();
  if (offset % width != 0)
    return at.undefined("the offset is no multiple of the element's size");
  Shaped view = at.shaped(operandsOf(at).front());
  view.buffer->isBinding = true;
  view.sizes = at.mixed(*at.result().staticSizes, operandsOf(at).drop_front(2));
  view.strides = rowMajorStrides(view.sizes);
  view.offset = (offset - start) / width;
  view.base = hasOffset(at.result()) ? -start / width : view.offset;
  at.set(std::move(view));
}

void castToFatBuffer(Execution &at) {
  Shaped view = at.shaped(operandsOf(at).front());
  if (!hasOffset(at.result()))
    view.base = view.offset;
  at.set(std::move(view));
}

void loadFromBuffer(Execution &at) {
  at.set(at.materialize(at.shaped(operandsOf(at).front())));
}

void storeToBuffer(Execution &at) {
  at.copy(at.shaped(operandsOf(at)[0]), at.shaped(operandsOf(at)[1]));
}

/// For hints, whose results are their first operands.
void forward(Execution &at) {
  at.bind(at.instruction.results, at.take(at.instruction.operands));
}

void hintSwizzle(Execution &at) {
  if (Value hinted = operandsOf(at).front(); isa<MemRefType>(hinted.getType()))
    noteSwizzle(at, at.shaped(hinted), at.instruction.op->getAttr("swizzle"));
  forward(at);
}

/// The operands are a tensor that the threads share, as this thread has changed
/// it, and as it was before. Each gets it with the changes of all.
void mergeChanges(Lanes threads) {
  const Execution &first = *threads.front();
  OperandRange operands = operandsOf(first);
  const Shaped &before = first.shaped(operands[1]);
  Shaped merged = first.materialize(before);
  for (auto [number, thread] : llvm::enumerate(threads)) {
    const Shaped &own = thread->shaped(operands[0]);
    if (own.count() != merged.count())
      return first.unsupported("the threads' tensors differ in size");
    if (own.buffer == before.buffer || !first.spend(own.count()))
      continue;
    for (int64_t i = 0, count = own.count(); i < count; ++i) {
      if (isSameValue(own[i], before[i]))
        continue;
      if (!isSameValue(merged[i], before[i]) && !isSameValue(merged[i], own[i]))
        return first.undefined(llvm::formatv(
            "the write of element {0} by thread {1} races with a write by "
            "another thread",
            i, number));
      merged[i] = own[i];
    }
  }
  for (const Execution *thread : threads)
    thread->set(*merged.reshaped(first.shaped(operands[0]).sizes));
}

/// The first map gives the offsets into the source from a lane's indices and
/// from its element of each index vector. The others place the lane in those
/// vectors and in the mask.
void transferGather(Execution &at) {
  const auto &maps = at.cached([&] {
    std::vector<AffineProgram> programs;
    if (auto list =
            at.instruction.op->getAttrOfType<ArrayAttr>("indexing_maps"))
      for (AffineMap map : list.getAsValueRange<AffineMapAttr>())
        programs.emplace_back(map);
    return programs;
  });
  if (maps.empty())
    return at.unsupported("this release's form of it is not known");
  const Shaped &source = at.shaped(operandsOf(at).front());
  Shape start = at.indices(segment(at, 1));
  OperandRange vectors = segment(at, 2);
  OperandRange mask = segment(at, 4);
  if (at.frame.mask)
    return at.unsupported("it is inside a vector.mask");
  at.generate(*at.result().staticSizes, [&](const Shape &lane) {
    Shape point = lane;
    point.resize(lane.size() + vectors.size());
    auto numberIn = [&](Value value, const AffineProgram &map) {
      return at.known(at.read(at.asShaped(value), map.evaluate(at, point)));
    };
    if (!mask.empty() && !numberIn(mask.front(), maps.back()))
      return at.scalar(segment(at, 3).front());
    for (auto [number, vector] : llvm::enumerate(vectors))
      point[lane.size() + number] = numberIn(vector, maps[1 + number]);
    Shape indices = maps.front().evaluate(at, point);
    for (auto [index, offset] : llvm::zip(indices, start))
      index += offset;
    return at.read(source, indices);
  });
}

/// The operands are a source, an index vector for each of its first dimensions,
/// a destination and a lane. Which lane moves which element is left to the
/// lowering, so each moves all.
void gatherTogether(Execution &at) {
  OperandRange operands = operandsOf(at);
  const Shaped &source = at.shaped(operands.front());
  OperandRange lists = operands.drop_front().drop_back(2);
  Shaped target = at.destination(operands.drop_back().back());
  auto inBounds = at.instruction.op->getAttrOfType<ArrayAttr>("in_bounds");
  if (source.rank() != target.rank())
    return at.unsupported("its source and destination differ in rank");
  at.forEachIndex(target.sizes, [&](const Shape &indices) {
    Shape from = indices;
    bool isPadding = false;
    for (auto [dim, index] : llvm::enumerate(from)) {
      if (dim < lists.size()) {
        const Shaped &list = at.shaped(lists[dim]);
        index = at.known(at.read(list, index), list.type().width);
      }
      isPadding |= inBounds && !cast<BoolAttr>(inBounds[dim]).getValue() &&
                   index >= source.sizes[dim];
    }
    at.write(target, indices, isPadding ? Scalar() : at.read(source, from));
  });
  if (!at.instruction.results.empty())
    at.set(std::move(target));
}

const std::pair<StringRef, Handler> kOps[] = {
    {"amdgpu.fat_raw_buffer_cast", castToFatBuffer},
    {"hal.interface.binding.subspan", subspan},
    {"iree_codegen.fusion_barrier", forward},
    {"iree_codegen.index_hint", forward},
    {"iree_codegen.load_from_buffer", loadFromBuffer},
    {"iree_codegen.store_to_buffer", storeToBuffer},
    {"iree_codegen.swizzle_hint", hintSwizzle},
    {"iree_gpu.buffer_resource_cast", forward},
    {"iree_gpu.coalesced_gather_dma", gatherTogether},
    {"iree_vector_ext.to_layout", forward},
    {"iree_vector_ext.transfer_gather", transferGather},
};

} // namespace

void addIreeKernelOps(OpTable &table) {
  for (auto [name, handler] : kOps)
    table.add(name, handler);
  table.addCollective("iree_gpu.value_barrier", mergeChanges, Scope::Workgroup);
  table.addInert({"rocdl.sched.barrier", "rocdl.sched.group.barrier",
                  "rocdl.s.setprio", "iree_vector_ext.yield"});
}

} // namespace shapefuzz::interpreter
