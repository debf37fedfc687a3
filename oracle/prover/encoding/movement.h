#pragma once

#include "mlir/Interfaces/ViewLikeInterface.h"
#include "oracle/prover/encoding/encoder.h"

/// What tensors, memrefs and vectors have in common. A memref's elements are
/// addresses, so a view is the same rearrangement as the op on tensors.
namespace shapefuzz::encoding {

/// The sizes of a new array, which are required not to be negative.
Terms sizesOf(Encoder &encoder, llvm::ArrayRef<mlir::OpFoldResult> sizes);
Terms sizesOf(Encoder &encoder, mlir::Type type, mlir::ValueRange dynamicSizes);

/// Element `i` of the result is element `sourceOf(i)` of `source`.
Array rearrange(Vocabulary &words, const Array &source, TermRange sizes,
                llvm::function_ref<Terms(TermRange)> sourceOf);
/// Keeps the row-major order.
Array reshape(Vocabulary &words, const Array &source, TermRange sizes);
/// Dimension `d` of the result is dimension `permutation[d]` of `source`.
Array transpose(Vocabulary &words, const Array &source,
                llvm::ArrayRef<int64_t> permutation);

/// A strided box in an array. Its own array may lack dimensions of size 1.
struct Slice {
  Terms offsets;
  Terms sizes;
  Terms strides;
  llvm::SmallVector<bool> isDropped;

  /// Requires the box to lie in `whole`. `part` is the type of its own array.
  static Slice of(Encoder &encoder, mlir::OffsetSizeAndStrideOpInterface op,
                  const Array &whole, mlir::ShapedType part);
  /// The same for a box that has all but `isDropped`.
  Slice within(Encoder &encoder, llvm::ArrayRef<int64_t> staticSizes,
               const Array &whole, mlir::ShapedType part) const;
  Terms partSizes() const;
  /// The coordinates in the whole of the part's element `index`.
  Terms place(TermRange index) const;

  Array extract(Vocabulary &words, const Array &whole) const;
  /// The strides are positive.
  Array insert(const Array &part, const Array &whole) const;
};

/// Writes of `value` to `position`, one for each assignment of the `counters`.
struct Scatter {
  Terms counters;
  /// Whether every counter has a value.
  Term isActive;
  Terms position;
  Scalar value;
};

/// `destination` after the writes. Where several hit one element, one of them
/// wins. Fails, in the encoder, if it cannot tell which elements are hit.
std::optional<Array> scatter(Encoder &encoder, const Scatter &writes,
                             const Array &destination);
/// Forbids two writes to one element with different values. `result` is what
/// all writes left.
void forbidOverlap(Encoder &encoder, const Scatter &writes,
                   const Array &result);

/// A tensor or vector itself, or what a memref shows now.
std::optional<Array> contentsOf(Encoder &encoder, const Array &array);
/// Stores every element of `contents` through the memref `view`.
void writeThrough(Encoder &encoder, const Array &view, const Array &contents);
/// Gives the buffer of the new row-major `view` its first contents.
void allocate(Encoder &encoder, const Array &view, const Array &contents);
/// For an op that reads `source` at `read` as it writes `target` at `written`:
/// fails if the order of those accesses could matter.
void checkIndependent(Encoder &encoder, const Array &source, TermRange read,
                      const Array &target, TermRange written);

/// An access to one element of a memref.
struct Access {
  unsigned buffer;
  Term address;
};
/// Whether `op` is a load or store of the memref or affine dialect.
bool isAccess(mlir::Operation *op);
/// Requires it to be in bounds.
Access accessOf(Encoder &encoder, mlir::Operation *op);

} // namespace shapefuzz::encoding
