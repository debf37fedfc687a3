// Ops that see a tensor or a memref through other sizes, and read no element.

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/views.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::interpreter {

using namespace mlir;

Shaped slice(const Execution &at, const Shaped &source, Indices offsets,
             Indices sizes, Indices strides) {
  Shaped view = source;
  view.offset = source.positionOf(offsets);
  bool isNegative = false;
  bool isInside = source.contains(offsets);
  bool liesOutside = false;
  for (size_t dim = 0; dim < sizes.size(); ++dim) {
    __int128 last = offsets[dim] + (__int128{sizes[dim]} - 1) * strides[dim];
    isNegative |= sizes[dim] < 0;
    isInside &= last >= 0 && last < source.sizes[dim];
    liesOutside |= offsets[dim] < 0 || offsets[dim] > source.sizes[dim] ||
                   (sizes[dim] > 0 && last >= source.sizes[dim]);
    view.sizes[dim] = sizes[dim];
    llvm::MulOverflow(source.strides[dim], strides[dim], view.strides[dim]);
  }
  // Tiling leaves empty slices past the end for threads that have no work.
  if (isNegative || (!isInside && !view.empty()) ||
      (liesOutside && at.machine.options.checksEmptySlices)) {
    at.undefined(llvm::formatv(
        "the slice {0} {1} {2} is out of bounds for the sizes {3}",
        formatIndices(offsets), formatIndices(sizes), formatIndices(strides),
        formatIndices(source.sizes)));
    llvm::fill(view.sizes, 0);
  }
  return view;
}

Shaped slice(const Execution &at, const Shaped &source, Indices offsets,
             Indices sizes) {
  return slice(at, source, offsets, sizes, Shape(sizes.size(), 1));
}

Shaped reduceRank(Shaped view, Indices staticSizes, Indices reducedSizes) {
  // Which of several unit dimensions goes changes no element's place.
  size_t kept = 0;
  size_t toDrop = staticSizes.size() - reducedSizes.size();
  for (int64_t size : staticSizes) {
    if (toDrop == 0 || size != 1 ||
        (kept < reducedSizes.size() && reducedSizes[kept] == 1)) {
      ++kept;
      continue;
    }
    view.sizes.erase(view.sizes.begin() + kept);
    view.strides.erase(view.strides.begin() + kept);
    --toDrop;
  }
  return view;
}

void setReshaped(const Execution &at, Indices sizes) {
  Shaped source = at.take(at.instruction.operands.front()).shaped;
  if (countElements(sizes) != source.count())
    return at.undefined("the sizes " + formatIndices(source.sizes) +
                        " cannot become " + formatIndices(sizes));
  std::optional<Shaped> result = source.reshaped(sizes);
  if (!result)
    return at.undefined("dimensions with the strides " +
                        formatIndices(source.strides) + " are not contiguous");
  at.set(std::move(*result));
}

namespace {

/// The size of each group of dimensions; negative where it has none.
Shape collapsedSizes(Indices sizes, ArrayRef<ReassociationIndices> groups) {
  return llvm::map_to_vector<6>(groups, [&](Indices group) {
    if (group.empty())
      return int64_t{1};
    // One size of an empty value may be far above the limit on elements.
    Indices members = sizes.slice(group.front(), group.size());
    if (*llvm::min_element(members) <= 0)
      return *llvm::min_element(members);
    int64_t product = 1;
    for (int64_t size : members)
      if (llvm::MulOverflow(product, size, product))
        return int64_t{-1};
    return product;
  });
}

template <typename Op>
void collapseShape(Execution &at, Op op) {
  setReshaped(at, collapsedSizes(at.shaped(op.getSrc()).sizes, at.cached([&] {
                return op.getReassociationIndices();
              })));
}

template <typename Op>
void expandShape(Execution &at, Op op) {
  Shape sizes = at.mixed(op.getStaticOutputShape(), op.getOutputShape());
  const Shape &from = at.shaped(op.getSrc()).sizes;
  if (collapsedSizes(sizes, at.cached([&] {
        return op.getReassociationIndices();
      })) != from)
    return at.undefined("the sizes " + formatIndices(from) +
                        " do not expand to " + formatIndices(sizes));
  setReshaped(at, sizes);
}

template <typename Op>
void reshape(Execution &at, Op op) {
  const Shaped &list = at.shaped(op.getShape());
  Shape sizes;
  at.forEachIndex(list.sizes, [&](const Shape &i) {
    sizes.push_back(at.known(at.read(list, i), list.type().width));
  });
  setReshaped(at, sizes);
}

/// Setting a result checks it against its type, which is all that a cast does.
void cast(Execution &at) {
  for (unsigned i = 0; i < at.instruction.results.size(); ++i)
    at.set(at.take(at.instruction.operands[i]).shaped, i);
}

void assumeAlignment(Execution &at, memref::AssumeAlignmentOp) {
  if (at.machine.options.isOriginal)
    checkAlignment(at, at.shaped(at.instruction.operands.front()), Indices());
  cast(at);
}

void distinctObjects(Execution &at, memref::DistinctObjectsOp) {
  llvm::DenseMap<std::pair<Buffer *, int64_t>, const Slot *> owners;
  for (const Slot &operand : at.instruction.operands) {
    const Shaped &view = at.shaped(operand);
    at.forEachIndex(view.sizes, [&](const Shape &indices) {
      std::pair element(view.buffer.get(), view.positionOf(indices));
      if (owners.try_emplace(element, &operand).first->second != &operand)
        at.undefined("two of its operands overlap");
    });
  }
  cast(at);
}

template <typename Op>
void dim(Execution &at, Op op) {
  const Shaped &source = at.shaped(op.getSource());
  int64_t number = at.index(op.getIndex());
  if (static_cast<uint64_t>(number) >= source.rank())
    return at.undefined("there is no dimension " + llvm::Twine(number));
  at.setIndex(source.sizes[number]);
}

void rank(Execution &at) {
  at.setIndex(at.shaped(at.instruction.operands.front()).rank());
}

void subview(Execution &at, memref::SubViewOp op) {
  at.set(sliceOf(at, at.shaped(op.getSource()), op, op.getType()));
}

void transpose(Execution &at, memref::TransposeOp op) {
  Shape permutation;
  for (unsigned i = 0; i < op.getPermutation().getNumResults(); ++i)
    permutation.push_back(op.getPermutation().getDimPosition(i));
  at.set(at.shaped(op.getIn()).transposed(permutation));
}

void reinterpretCast(Execution &at, memref::ReinterpretCastOp op) {
  Shaped view = at.shaped(op.getSource());
  llvm::AddOverflow(view.base,
                    at.mixed(op.getStaticOffsets(), op.getOffsets()).front(),
                    view.offset);
  view.sizes = at.mixed(op.getStaticSizes(), op.getSizes());
  view.strides = at.mixed(op.getStaticStrides(), op.getStrides());
  if (llvm::any_of(view.sizes, [](int64_t size) { return size < 0; }))
    return at.undefined("a size is negative");
  // Only an access outside the allocation is undefined, not a view of it.
  if (!countElements(view.sizes) || (!view.empty() && !view.extent()))
    return at.unsupported("the view is too large");
  at.set(std::move(view));
}

void extractStridedMetadata(Execution &at,
                            memref::ExtractStridedMetadataOp op) {
  const Shaped &source = at.shaped(op.getSource());
  at.set({source.buffer, source.base, {}, {}, source.base});
  Shape numbers = {source.offset - source.base};
  llvm::append_range(numbers, source.sizes);
  llvm::append_range(numbers, source.strides);
  for (auto [i, number] : llvm::enumerate(numbers))
    at.scalar(at.result(i + 1)) = Scalar::ofInteger(number);
}

/// Deallocation compares these to find aliases, and they serve nothing else.
void extractPointer(Execution &at, memref::ExtractAlignedPointerAsIndexOp op) {
  const Shaped &source = at.shaped(op.getSource());
  at.setIndex((int64_t{at.machine.identityOf(*source.buffer)} << 32) +
              source.base);
}

/// The buffer that holds `bytes[begin:end]` as elements of `type`.
BufferRef retype(const Execution &at, Buffer &bytes, int64_t begin, int64_t end,
                 ElementType type) {
  if (bytes.status != Buffer::Status::Retyped && at.makeLive(bytes)) {
    if (bytes.sparse ||
        llvm::any_of(bytes.elements, std::mem_fn(&Scalar::hasValue)))
      at.unsupported("it views bytes that were written as bytes");
    bytes.status = Buffer::Status::Retyped;
  }
  BufferRef typed;
  for (Buffer::TypedRange &range : bytes.typedRanges) {
    if (range.buffer->type != type) {
      if (begin < range.end && range.begin < end)
        at.unsupported("it views the same bytes as two types");
    } else if (range.begin == begin && range.end == end) {
      return range.buffer;
    } else {
      typed = range.buffer;
    }
  }
  if (!typed) {
    typed = at.create(type, bytes.elements.size() / type.byteSize()).buffer;
    typed->isMemory = true;
  }
  bytes.typedRanges.push_back({begin, end, typed});
  return typed;
}

void view(Execution &at, memref::ViewOp op) {
  const Shaped &bytes = at.shaped(op.getSource());
  ElementType type = at.result().type;
  int64_t width = type.byteSize();
  Shape sizes = at.mixed(op.getType().getShape(), op.getSizes());
  int64_t length = countElements(sizes).value_or(-1) * width;
  Shaped range = slice(at, bytes, at.index(op.getByteShift()), length);
  if (range.offset % width != 0)
    at.unsupported("the view is not aligned");
  if (at.failed())
    return;
  if (type != bytes.type() || bytes.buffer->status == Buffer::Status::Retyped)
    range.buffer =
        retype(at, *bytes.buffer, range.offset, range.offset + length, type);
  int64_t first = range.offset / width;
  at.set({range.buffer, first, sizes, rowMajorStrides(sizes), first});
}

} // namespace

void addViewOps(OpTable &table) {
  table.add<collapseShape<tensor::CollapseShapeOp>,
            collapseShape<memref::CollapseShapeOp>,
            expandShape<tensor::ExpandShapeOp>,
            expandShape<memref::ExpandShapeOp>, reshape<tensor::ReshapeOp>,
            reshape<memref::ReshapeOp>, dim<tensor::DimOp>, dim<memref::DimOp>,
            subview, transpose, reinterpretCast, extractStridedMetadata,
            extractPointer, view, assumeAlignment, distinctObjects>();
  for (llvm::StringRef name : {"tensor.cast", "memref.cast",
                               "memref.memory_space_cast", "vector.type_cast"})
    table.add(name, cast);
  table.add("tensor.rank", rank);
  table.add("memref.rank", rank);
  table.allowVectorElements({"memref.dim", "memref.cast", "memref.subview",
                             "memref.memory_space_cast", "vector.type_cast"});
}

} // namespace shapefuzz::interpreter
