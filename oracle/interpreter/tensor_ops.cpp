// Ops that make and change tensors. Reshapes and casts are in view_ops.cpp.

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/views.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// What the op's region yields for these indices.
Scalar yieldAt(const Execution &at, Indices indices) {
  return at.apply(llvm::map_to_vector<6>(
      indices, [](int64_t index) { return Scalar::ofInteger(index); }));
}

void empty(Execution &at, tensor::EmptyOp op) {
  at.set(at.create(at.result().type,
                   at.mixed(op.getType().getShape(), op.getDynamicSizes())));
}

void splat(Execution &at, tensor::SplatOp op) {
  at.set(at.create(at.result().type,
                   at.mixed(op.getType().getShape(), op.getDynamicSizes()),
                   at.scalar(op.getInput())));
}

template <typename Op>
void fromElements(Execution &at, Op op) {
  Slots elements = at.instruction.operands;
  at.generate(op.getType().getShape(), [&](const Shape &) {
    return at.scalar(elements.consume_front());
  });
}

void generate(Execution &at, tensor::GenerateOp op) {
  at.generate(at.mixed(op.getType().getShape(), op.getDynamicExtents()),
              [&](const Shape &indices) { return yieldAt(at, indices); });
}

void extract(Execution &at, tensor::ExtractOp op) {
  at.set(at.read(at.shaped(op.getTensor()), at.indices(op.getIndices())));
}

void insert(Execution &at, tensor::InsertOp op) {
  Shaped result = at.destination(op.getDest());
  at.write(result, at.indices(op.getIndices()), at.scalar(op.getScalar()));
  at.set(std::move(result));
}

void extractSlice(Execution &at, tensor::ExtractSliceOp op) {
  at.set(
      at.materialize(sliceOf(at, at.shaped(op.getSource()), op, op.getType())));
}

void insertSlice(Execution &at, tensor::InsertSliceOp op) {
  Shaped result = at.destination(op.getDest());
  at.copy(at.shaped(op.getSource()),
          sliceOf(at, result, op, op.getSourceType()));
  at.set(std::move(result));
}

void pad(Execution &at, tensor::PadOp op) {
  const Shaped &source = at.shaped(op.getSource());
  Shape low = at.mixed(op.getStaticLow(), op.getLow());
  Shape high = at.mixed(op.getStaticHigh(), op.getHigh());
  Shape sizes = source.sizes;
  for (auto [size, before, after] : llvm::zip(sizes, low, high))
    if (before < 0 || after < 0 || llvm::AddOverflow(size, before, size) ||
        llvm::AddOverflow(size, after, size))
      return at.undefined("the padding " + formatIndices(low) + " " +
                          formatIndices(high) + " is negative or overflows");
  Shape inner = low;
  at.generate(sizes, [&](const Shape &indices) {
    for (size_t dim = 0; dim < indices.size(); ++dim)
      inner[dim] = indices[dim] - low[dim];
    return source.contains(inner) ? source.at(inner) : yieldAt(at, indices);
  });
}

void concat(Execution &at, tensor::ConcatOp op) {
  uint64_t dim = op.getDim();
  Shape sizes = at.shaped(op.getInputs().front()).sizes;
  for (Value input : op.getInputs().drop_front())
    llvm::AddOverflow(sizes[dim], at.shaped(input).sizes[dim], sizes[dim]);
  Shaped result = at.create(at.result().type, sizes);
  Shape offsets(sizes.size(), 0);
  for (Value input : op.getInputs()) {
    sizes[dim] = at.shaped(input).sizes[dim];
    at.copy(at.shaped(input), slice(at, result, offsets, sizes));
    offsets[dim] += sizes[dim];
  }
  at.set(std::move(result));
}

/// Pairs each slice of `whole` that the `coordinates` name in `dims` with its
/// place in `pieces`, which has the coordinates' leading dimensions first.
void forEachPiece(
    const Execution &at, const Shaped &whole, const Shaped &coordinates,
    Indices dims, const Shaped &pieces,
    llvm::function_ref<void(const Shaped &, const Shaped &)> visit) {
  Indices batch = Indices(coordinates.sizes).drop_back();
  at.forEachIndex(batch, [&](const Shape &i) {
    Shape offsets(whole.rank(), 0);
    Shape sizes = whole.sizes;
    for (auto [k, dim] : llvm::enumerate(dims)) {
      offsets[dim] = at.known(at.read(coordinates.subscript(i), k),
                              coordinates.type().width);
      sizes[dim] = 1;
    }
    Shaped part = slice(at, whole, offsets, sizes);
    if (!at.checkBounds(pieces, i))
      return;
    Shaped piece = pieces.subscript(i);
    if (piece.count() != part.count())
      return at.undefined("the sizes of a slice differ");
    visit(part, *piece.reshaped(part.sizes));
  });
}

void gather(Execution &at, tensor::GatherOp op) {
  const Shaped &source = at.shaped(op.getSource());
  const Shaped &coordinates = at.shaped(op.getIndices());
  Shape sizes(Indices(coordinates.sizes).drop_back());
  bool keepsRank =
      op.getType().getShape().size() == sizes.size() + source.rank();
  for (auto [dim, size] : llvm::enumerate(source.sizes)) {
    if (!llvm::is_contained(op.getGatherDims(), static_cast<int64_t>(dim)))
      sizes.push_back(size);
    else if (keepsRank)
      sizes.push_back(1);
  }
  Shaped result = at.create(source.type(), sizes);
  llvm::DenseSet<int64_t> read;
  forEachPiece(at, source, coordinates, op.getGatherDims(), result,
               [&](const Shaped &part, const Shaped &piece) {
                 if (op.getUnique() && !part.empty() &&
                     !read.insert(part.offset).second)
                   at.undefined("its indices are not unique");
                 at.copy(part, piece);
               });
  at.set(std::move(result));
}

void scatter(Execution &at, tensor::ScatterOp op) {
  Shaped result = at.destination(op.getDest());
  llvm::DenseSet<int64_t> written;
  forEachPiece(at, result, at.shaped(op.getIndices()), op.getScatterDims(),
               at.shaped(op.getSource()),
               [&](const Shaped &part, const Shaped &piece) {
                 if (!part.empty() && !written.insert(part.offset).second)
                   at.undefined("its indices are not unique");
                 at.copy(piece, part);
               });
  at.set(std::move(result));
}

} // namespace

void addTensorOps(OpTable &table) {
  table.add<empty, splat, fromElements<tensor::FromElementsOp>,
            fromElements<vector::FromElementsOp>, generate, extract, insert,
            extractSlice, insertSlice, pad, concat, gather, scatter>();
  table.addInert({"tensor.yield"});
}

} // namespace shapefuzz::interpreter
