#include "oracle/interpreter/shaped.h"

#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::interpreter {

void Buffer::resize(int64_t count) {
  int64_t before = std::ssize(elements);
  elements.resize(count, Scalar::uninitialised());
  liveElements += count - before;
}

int64_t Buffer::unswizzled(int64_t position) const {
  for (auto [begin, end, rowWidth, groupWidth, phaseLength] : swizzledRanges) {
    if (position < begin || position >= end)
      continue;
    int64_t group = (position - begin) % rowWidth / groupWidth;
    int64_t phase = (position - begin) / phaseLength % (rowWidth / groupWidth);
    return position + ((group ^ phase) - group) * groupWidth;
  }
  return position;
}

void Buffer::free() {
  status = Status::Freed;
  device.reset();
  for (TypedRange &range : typedRanges)
    range.buffer->free();
}

int64_t Shaped::count() const {
  uint64_t product = 1;
  for (int64_t size : sizes)
    product *= size;
  return static_cast<int64_t>(product);
}

Shaped Shaped::subscript(Indices leading) const {
  return {buffer, positionOf(leading),
          Shape(Indices(sizes).drop_front(leading.size())),
          Shape(Indices(strides).drop_front(leading.size())), base};
}

Shaped Shaped::transposed(Indices permutation) const {
  Shaped result = *this;
  for (auto [to, from] : llvm::enumerate(permutation)) {
    result.sizes[to] = sizes[from];
    result.strides[to] = strides[from];
  }
  return result;
}

Shaped Shaped::broadcast(Indices newSizes) const {
  Shaped result = {buffer, offset, Shape(newSizes), Shape(newSizes.size(), 0)};
  for (size_t dim = 0; dim < rank(); ++dim)
    if (sizes[dim] != 1)
      result.strides[newSizes.size() - rank() + dim] = strides[dim];
  return result;
}

std::optional<Shaped> Shaped::reshaped(Indices newSizes) const {
  Shaped result = {buffer, offset, Shape(newSizes), rowMajorStrides(newSizes),
                   base};
  if (empty())
    return result;
  // From the inside out, each new dimension takes its elements from a run of
  // evenly spaced ones, which grows by old dimensions until it has enough.
  size_t next = rank();
  int64_t runLength = 1;
  int64_t runStride = 1;
  for (size_t dim = newSizes.size(); dim-- > 0;) {
    while (runLength % newSizes[dim] != 0) {
      --next;
      if (runLength == 1)
        runStride = strides[next];
      else if (sizes[next] != 1 && strides[next] != runLength * runStride)
        return std::nullopt;
      runLength *= sizes[next];
    }
    result.strides[dim] = runStride;
    runLength /= newSizes[dim];
    runStride *= newSizes[dim];
  }
  return result;
}

std::optional<std::pair<int64_t, int64_t>> Shaped::extent() const {
  int64_t lowest = offset;
  int64_t highest = offset;
  for (auto [size, stride] : llvm::zip(sizes, strides)) {
    int64_t &end = stride < 0 ? lowest : highest;
    int64_t span = 0;
    if (llvm::MulOverflow(size - 1, stride, span) ||
        llvm::AddOverflow(end, span, end))
      return std::nullopt;
  }
  return std::pair(lowest, highest);
}

Shape rowMajorStrides(Indices sizes) {
  Shape strides(sizes.size());
  uint64_t stride = 1;
  for (size_t dim = sizes.size(); dim-- > 0;) {
    strides[dim] = static_cast<int64_t>(stride);
    stride *= sizes[dim];
  }
  return strides;
}

std::string formatIndices(Indices indices) {
  return llvm::formatv("[{0}]", llvm::iterator_range(indices));
}

} // namespace shapefuzz::interpreter
