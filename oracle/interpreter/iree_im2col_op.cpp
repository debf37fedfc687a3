// IREE's `im2col`, which lays a convolution's image out as a matrix. The result
// has batch dimensions, then those over the places of the window (M), and then
// those within the window and over the channels (K).

#include "oracle/interpreter/iree_attributes.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// The first digit is as large as it must be.
Shape digitsOf(int64_t number, Indices sizes) {
  Shape digits(sizes.size());
  for (int64_t i = std::ssize(sizes) - 1; i > 0 && sizes[i] > 0; --i) {
    digits[i] = number % sizes[i];
    number /= sizes[i];
  }
  if (!digits.empty())
    digits.front() = number;
  return digits;
}

class Im2col {
public:
  explicit Im2col(const Execution &at)
      : at(at), image(at.shaped(segment(at, 0).front())),
        batchDims(list("batch_pos")), windowDims(list("m_pos")),
        strides(list("strides")), dilations(list("dilations")),
        orderOfK(list("input_k_perm")) {
    if (orderOfK.empty())
      llvm::append_range(orderOfK, llvm::seq(image.rank() - batchDims.size()));
  }

  void run() {
    Shaped result = at.destination(segment(at, 1).front());
    auto sizes =
        at.instruction.op->getAttrOfType<ArrayAttr>("static_output_sizes");
    if (sizes)
      fillBySizes(result, sizes);
    else
      fillByStrides(result);
    at.setUpdated(std::move(result));
  }

private:
  Shape list(StringRef name) const {
    return at.instruction.op->getAttr(name) ? Shape(integersOf(at, name))
                                            : Shape();
  }
  Shape mixed(StringRef name, unsigned group) const {
    return at.mixed(list(name), segment(at, group));
  }

  /// The indices of an element of the result, in the order batch, M, K.
  Shape inOrder(const Shape &indices) const {
    Shape ordered = indices;
    for (auto [index, dim] : llvm::zip(indices, orderOfResult))
      ordered[dim] = index;
    return ordered;
  }

  /// From the coordinates of the batch, of the window, and within it.
  Shape placeOf(Indices coordinates) const {
    Shape place(image.rank());
    if (coordinates.size() !=
        batchDims.size() + windowDims.size() + orderOfK.size()) {
      at.unsupported("its sizes do not fit its image");
      return place;
    }
    for (int64_t dim : batchDims)
      place[dim] = coordinates.consume_front();
    Indices within = coordinates.drop_front(windowDims.size());
    int64_t next = 0;
    for (int64_t dim = 0; dim < std::ssize(place); ++dim)
      if (!llvm::is_contained(batchDims, dim))
        place[dim] = within[llvm::find(orderOfK, next++) - orderOfK.begin()];
    for (auto [i, dim] : llvm::enumerate(windowDims))
      place[dim] = coordinates[i] * strides[i] + place[dim] * dilations[i];
    return place;
  }

  /// Each dimension of the result lists the sizes that it runs over, and what
  /// lies outside the image or the result's own bounds is padding.
  void fillBySizes(const Shaped &result, ArrayAttr sizeLists) const {
    std::vector<Shape> sizes;
    OperandRange dynamic = segment(at, 4);
    for (Indices listed : sizeLists.getAsRange<DenseI64ArrayAttr>()) {
      sizes.push_back(at.mixed(listed, dynamic));
      dynamic = dynamic.drop_front(llvm::count(listed, ShapedType::kDynamic));
    }
    Shape offsets = mixed("static_offsets", 3);
    bool hasPadding = at.instruction.op->getAttr("static_input_pad_low") &&
                      !segment(at, 9).empty();
    Shape before, low, high;
    if (hasPadding) {
      before = mixed("static_input_pad_low", 5);
      low = mixed("static_output_pad_low", 7);
      high = mixed("static_output_pad_high", 8);
    }
    at.forEachIndex(result.sizes, [&](const Shape &indices) {
      Shape coordinates;
      for (auto [index, offset, basis] :
           llvm::zip(inOrder(indices), offsets, sizes)) {
        if (at.machine.options.isOriginal && !hasPadding &&
            (index + offset < 0 || index + offset >= llvm::product_of(basis)))
          return at.undefined("an offset leaves the sizes " +
                              formatIndices(basis));
        coordinates.append(digitsOf(index + offset, basis));
      }
      Shape place = placeOf(coordinates);
      for (auto [index, padding] : llvm::zip(place, before))
        index -= padding;
      bool isPadding = hasPadding && !image.contains(place);
      for (auto [index, size, first, last] :
           llvm::zip(indices, result.sizes, low, high))
        isPadding |= index < first || index >= size - last;
      at.write(result, indices,
               isPadding ? at.scalar(segment(at, 9).front())
                         : at.read(image, place));
    });
  }

  /// Up to release 3.11, M and K are each one number, which the result's
  /// dimensions add to by their strides. The image gives the sizes.
  void fillByStrides(const Shaped &result) const {
    Shape window = mixed("static_kernel_size", 2);
    Shape places;
    Shape extents = image.sizes;
    for (auto [i, dim] : llvm::enumerate(windowDims)) {
      places.push_back((image.sizes[dim] - 1 - (window[i] - 1) * dilations[i]) /
                           strides[i] +
                       1);
      extents[dim] = window[i];
    }
    Shape inImageOrder;
    for (auto [dim, extent] : llvm::enumerate(extents))
      if (!llvm::is_contained(batchDims, static_cast<int64_t>(dim)))
        inImageOrder.push_back(extent);
    Shape within = llvm::map_to_vector<6>(
        orderOfK, [&](int64_t from) { return inImageOrder[from]; });
    const std::tuple<Shape, Shape, Shape> groups[] = {
        {mixed("static_m_offset", 3), mixed("static_m_strides", 4), places},
        {mixed("static_k_offset", 5), mixed("static_k_strides", 6), within}};
    at.forEachIndex(result.sizes, [&](const Shape &indices) {
      Shape ordered = inOrder(indices);
      Shape coordinates(Indices(ordered).take_front(batchDims.size()));
      Indices rest = Indices(ordered).drop_front(batchDims.size());
      for (const auto &[offsets, steps, basis] : groups) {
        int64_t number = 0;
        for (auto [offset, step] : llvm::zip(offsets, steps))
          number += (offset + rest.consume_front()) * step;
        coordinates.append(digitsOf(number, basis));
      }
      at.write(result, indices, at.read(image, placeOf(coordinates)));
    });
  }

  const Execution &at;
  Shaped image;
  Shape batchDims;
  Shape windowDims;
  Shape strides;
  Shape dilations;
  /// For each coordinate of K, which of the image's other dimensions it is in.
  Shape orderOfK;
  Shape orderOfResult = list("output_perm");
};

} // namespace

void addIreeIm2colOp(OpTable &table) {
  table.add("iree_linalg_ext.im2col", [](Execution &at) { Im2col(at).run(); });
}

} // namespace shapefuzz::interpreter
