#pragma once

#include "core/kernel_launcher.h"
#include "oracle/interpreter/races.h"
#include "oracle/interpreter/scalar.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <boost/container/small_vector.hpp>
#include <memory>
#include <unordered_map>

namespace shapefuzz::interpreter {

using Indices = llvm::ArrayRef<int64_t>;

/// The most elements of one value; each takes sizeof(Scalar) bytes.
inline constexpr int64_t kMaxElements = int64_t{1} << 24;

/// The most elements of all values that are live at one time.
inline constexpr int64_t kMaxLiveElements = int64_t{1} << 27;

/// Memory on a device, which it frees.
class DeviceAllocation {
public:
  DeviceAllocation(KernelLauncher &launcher, DeviceAddress address)
      : launcher(launcher), address(address) {}
  DeviceAllocation(const DeviceAllocation &) = delete;
  DeviceAllocation &operator=(const DeviceAllocation &) = delete;
  ~DeviceAllocation() { launcher.release(address); }

  KernelLauncher &launcher;
  const DeviceAddress address;
};

/// Memory of any size that repeats a pattern wherever nothing was stored.
struct SparseElements {
  Scalar &at(int64_t position) {
    auto cell = stored.find(position);
    return cell == stored.end() ? pattern[position % pattern.size()]
                                : cell->second;
  }

  int64_t count = 0;
  std::vector<Scalar> pattern;
  std::unordered_map<int64_t, Scalar> stored;
  llvm::DenseMap<int64_t, AccessHistory> history;
};

struct Buffer;
using BufferRef = llvm::IntrusiveRefCntPtr<Buffer>;

/// The elements of a tensor or vector, or an allocation that memrefs view.
struct Buffer : llvm::RefCountedBase<Buffer> {
  enum class Status : uint8_t {
    Live,
    Freed,
    /// A kernel has had it since `elements` was last brought up to date.
    OnDevice,
    /// Its bytes are in use as other types.
    Retyped,
  };
  /// Bytes that a `memref.view` has given another type. They are kept in a
  /// buffer of that type, which spans all of this one.
  struct TypedRange {
    int64_t begin;
    int64_t end;
    BufferRef buffer;
  };

  /// Elements that IREE will later rearrange, by exchanging the groups of each
  /// row. Until then they lie in their plain order.
  struct SwizzledRange {
    int64_t begin;
    int64_t end;
    int64_t rowWidth;
    int64_t groupWidth;
    /// This many elements in a row share one pattern.
    int64_t phaseLength;
  };

  Buffer(ElementType type, int64_t count, const Scalar &fill)
      : type(type), elements(count, fill) {
    liveElements += count;
  }
  Buffer(const Buffer &) = delete;
  ~Buffer() { liveElements -= std::ssize(elements); }
  /// New elements are uninitialised.
  void resize(int64_t count);
  void free();
  /// Where the element lies now that will be rearranged to `position`.
  int64_t unswizzled(int64_t position) const;
  int64_t size() const { return sparse ? sparse->count : std::ssize(elements); }

  /// In all buffers of this thread.
  static inline thread_local int64_t liveElements = 0;

  ElementType type;
  Status status = Status::Live;
  /// Others can see writes to it, so they can race.
  bool isMemory = false;
  /// Writing to it is undefined behaviour, and freeing it too if it is a
  /// global.
  bool isConstant = false;
  bool isGlobal = false;
  /// It is the global memory of one of IREE's kernels.
  bool isBinding = false;
  /// Bufferization may put any later tensor there.
  bool isGivenAway = false;
  bool deviceIsCurrent = false;
  /// Stands for its address. Zero until the program asks for that.
  uint32_t identity = 0;
  /// Unlike LLVM's vectors, it throws when memory runs out.
  boost::container::small_vector<Scalar, 4> elements;
  /// One for each element, from the first access in a parallel loop.
  std::vector<AccessHistory> history;
  /// It stands for the last two, which are then empty.
  std::unique_ptr<SparseElements> sparse;
  std::unique_ptr<DeviceAllocation> device;
  std::vector<TypedRange> typedRanges;
  std::vector<SwizzledRange> swizzledRanges;
};

/// A strided view of a buffer. A memref is any view. A tensor or vector is all
/// of its buffer in row-major order, and is changed only by its sole owner. A
/// memref of vectors has the vector's dimensions after its own.
struct Shaped {
  BufferRef buffer = nullptr;
  /// The position in the buffer of the first element.
  int64_t offset = 0;
  Shape sizes;
  Shape strides;
  /// The position that a memref's own offset counts from.
  int64_t base = 0;

  ElementType type() const { return buffer->type; }
  size_t rank() const { return sizes.size(); }
  int64_t count() const;
  bool empty() const { return llvm::is_contained(sizes, 0); }

  /// These take leading indices too.
  bool contains(Indices indices) const {
    for (size_t dim = 0; dim < indices.size(); ++dim)
      if (indices[dim] < 0 || indices[dim] >= sizes[dim])
        return false;
    return true;
  }
  int64_t positionOf(Indices indices) const {
    // Unsigned, as the indices of an empty slice may be anything.
    uint64_t position = offset;
    for (size_t dim = 0; dim < indices.size(); ++dim)
      position += static_cast<uint64_t>(indices[dim]) * strides[dim];
    return static_cast<int64_t>(position);
  }
  /// What is left after fixing the leading indices.
  Shaped subscript(Indices leading) const;

  /// Dimension i of the result is dimension `permutation[i]` of this.
  Shaped transposed(Indices permutation) const;
  /// Repeats along new leading dimensions and those of size 1.
  Shaped broadcast(Indices newSizes) const;
  /// The same elements in the same order, if strides can describe that.
  std::optional<Shaped> reshaped(Indices newSizes) const;
  /// The lowest and highest positions of a view that is not empty; nothing if
  /// they overflow.
  std::optional<std::pair<int64_t, int64_t>> extent() const;

  /// Unchecked, and only for a tensor or vector.
  Scalar &operator[](int64_t position) const {
    return buffer->elements[position];
  }
  Scalar &at(Indices indices) const { return (*this)[positionOf(indices)]; }
};

Shape rowMajorStrides(Indices sizes);

/// Steps to the next indices in row-major order; false after the last.
inline bool advance(Shape &indices, Indices sizes) {
  for (size_t dim = sizes.size(); dim-- > 0;) {
    if (++indices[dim] < sizes[dim])
      return true;
    indices[dim] = 0;
  }
  return false;
}

/// "[2, 3]".
std::string formatIndices(Indices indices);

} // namespace shapefuzz::interpreter
