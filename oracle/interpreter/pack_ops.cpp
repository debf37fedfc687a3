#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// Calls `visit` with the indices of each element of `packed`, and those that
/// it has in `plain`, where padding is out of bounds.
template <typename Op, typename Visit>
void forEachPacked(const Execution &at, Op op, const Shaped &packed,
                   const Shaped &plain, Visit visit) {
  size_t rank = plain.rank();
  Indices tiledDims = op.getInnerDimsPos();
  Shape tiles = at.mixed(op.getStaticInnerTiles(), op.getInnerTiles());
  Shape outerDims(op.getOuterDimsPerm());
  if (outerDims.empty())
    llvm::append_range(outerDims, llvm::seq<int64_t>(rank));
  Shape tileOf(rank, 1);
  for (auto [dim, tile] : llvm::zip(tiledDims, tiles))
    tileOf[dim] = tile;

  bool fits = Indices(packed.sizes).drop_front(rank) == Indices(tiles);
  for (auto [dim, size] : llvm::zip(outerDims, packed.sizes)) {
    int64_t needed = llvm::divideCeilSigned(plain.sizes[dim],
                                            std::max<int64_t>(tileOf[dim], 1));
    // Tiles to spare do no harm in a compiled program.
    fits &= tileOf[dim] > 0 &&
            (at.machine.options.isOriginal ? size == needed : size >= needed);
  }
  if (!fits && !(plain.empty() && packed.empty()))
    return at.undefined("the sizes " + formatIndices(plain.sizes) +
                        " in tiles of " + formatIndices(tiles) +
                        " do not make " + formatIndices(packed.sizes));

  Shape unpacked(rank);
  at.forEachIndex(packed.sizes, [&](const Shape &indices) {
    for (auto [dim, tile] : llvm::zip(outerDims, indices))
      unpacked[dim] = tile * tileOf[dim];
    for (auto [i, dim] : llvm::enumerate(tiledDims))
      unpacked[dim] += indices[rank + i];
    visit(indices, unpacked);
  });
}

void pack(Execution &at, linalg::PackOp op) {
  const Shaped &source = at.shaped(op.getSource());
  Shaped result = at.destination(op.getDest());
  Value padding = op.getPaddingValue();
  forEachPacked(at, op, result, source, [&](Indices packed, Indices plain) {
    if (source.contains(plain))
      at.write(result, packed, at.read(source, plain));
    else if (padding)
      at.write(result, packed, at.scalar(padding));
    else
      at.undefined("a tile is incomplete, and there is no padding value");
  });
  at.setUpdated(std::move(result));
}

void unpack(Execution &at, linalg::UnPackOp op) {
  const Shaped &source = at.shaped(op.getSource());
  Shaped result = at.destination(op.getDest());
  forEachPacked(at, op, source, result, [&](Indices packed, Indices plain) {
    if (result.contains(plain))
      at.write(result, plain, at.read(source, packed));
  });
  at.setUpdated(std::move(result));
}

} // namespace

void addPackOps(OpTable &table) { table.add<pack, unpack>(); }

} // namespace shapefuzz::interpreter
