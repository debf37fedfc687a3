// The ops of IREE's iree_linalg_ext dialect that move, select and order
// elements. Its front ends for StableHLO, TOSA and PyTorch make them.

#include "oracle/interpreter/iree_attributes.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

using Tensors = llvm::ArrayRef<Shaped>;

/// For an op whose second group of operands is its outputs.
constexpr size_t kSecondGroup = 0;

/// Runs `Update` on the op's tensors, vectors or memrefs, of which the last are
/// its outputs. Releases group these operands differently, but keep their
/// order.
template <void (*Update)(const Execution &, Tensors inputs, Tensors outputs),
          size_t OutputCount = 1>
void onTensors(Execution &at) {
  auto operands = llvm::filter_to_vector(at.instruction.operands,
                                         std::mem_fn(&Slot::isShaped));
  size_t outputCount = std::min(
      OutputCount == kSecondGroup ? segment(at, 1).size() : OutputCount,
      operands.size());
  llvm::SmallVector<Shaped, 4> tensors;
  for (const Slot &operand : operands)
    tensors.push_back(tensors.size() + outputCount < operands.size()
                          ? at.shaped(operand)
                          : at.destination(operand.value));
  Tensors outputs = Tensors(tensors).take_back(outputCount);
  Update(at, Tensors(tensors).drop_back(outputCount), outputs);
  for (auto [number, output] :
       llvm::enumerate(outputs.take_front(at.instruction.results.size())))
    at.set(output, number);
}

bool checkSame(const Execution &at, Indices sizes, Indices others) {
  if (sizes != others)
    at.undefined("its operands have the sizes " + formatIndices(sizes) +
                 " and " + formatIndices(others));
  return sizes == others;
}

int64_t dimensionOf(const Execution &at) {
  return at.instruction.op->getAttrOfType<IntegerAttr>("dimension").getInt();
}

/// `reduced` must be `whole` without the op's `dimension`.
bool checkReduced(const Execution &at, const Shaped &whole,
                  const Shaped &reduced) {
  Shape sizes = whole.sizes;
  sizes.erase(sizes.begin() + dimensionOf(at));
  return checkSame(at, sizes, reduced.sizes);
}

/// Calls `visit` with the line along the op's `dimension` of each tensor, and
/// with the line's indices in the other dimensions.
void forEachLine(const Execution &at, Tensors tensors,
                 llvm::function_ref<void(Tensors, Indices)> visit) {
  int64_t dim = dimensionOf(at);
  auto order = llvm::to_vector<6>(llvm::seq<int64_t>(tensors.front().rank()));
  std::rotate(order.begin() + dim, order.begin() + dim + 1, order.end());
  auto views = llvm::map_to_vector(
      tensors, [&](const Shaped &tensor) { return tensor.transposed(order); });
  Indices outer = Indices(views.front().sizes).drop_back();
  for (const Shaped &view : views)
    if (!checkSame(at, outer, Indices(view.sizes).drop_back()))
      return;
  at.forEachIndex(outer, [&](const Shape &others) {
    visit(
        llvm::map_to_vector<4>(
            views, [&](const Shaped &view) { return view.subscript(others); }),
        others);
  });
}

/// Pairs the indices of each element of `pieces` with its place in `whole`.
/// `inputs` has the coordinates second, and then perhaps a mask.
void forEachIndexed(const Execution &at, const Shaped &whole,
                    const Shaped &pieces, Tensors inputs,
                    llvm::function_ref<void(Indices, Indices)> visit) {
  Indices dims = integersOf(at, "dimension_map");
  const Shaped &coordinates = inputs[1];
  size_t sliceRank = whole.rank() - dims.size();
  size_t batchRank = pieces.rank() - sliceRank;
  if (coordinates.rank() != batchRank + 1 &&
      (coordinates.rank() != batchRank || dims.size() != 1))
    return at.unsupported("its slices overlap the indexed dimensions");
  for (const Shaped &input : inputs.drop_front())
    if (!checkSame(at, Indices(pieces.sizes).take_front(batchRank),
                   Indices(input.sizes).take_front(batchRank)))
      return;
  at.forEachIndex(pieces.sizes, [&](const Shape &piece) {
    Indices batch = Indices(piece).take_front(batchRank);
    // A mask that is stored in bytes counts by the lowest bit.
    if (inputs.size() > 2 && (at.known(at.read(inputs[2], batch)) & 1) == 0)
      return;
    Shape place(dims.size(), 0);
    llvm::append_range(place, Indices(piece).take_back(sliceRank));
    for (auto [number, dim] : llvm::enumerate(dims)) {
      Shape coordinate(batch);
      coordinate.resize(coordinates.rank(), number);
      place[dim] +=
          at.known(at.read(coordinates, coordinate), coordinates.type().width);
    }
    visit(piece, place);
  });
}

void gather(const Execution &at, Tensors inputs, Tensors outputs) {
  bool hasRegion = !at.instruction.regions.empty() &&
                   !at.instruction.regions.front().empty();
  forEachIndexed(
      at, inputs[0], outputs[0], inputs, [&](Indices piece, Indices place) {
        const Scalar &element = at.read(inputs[0], place);
        at.write(outputs[0], piece,
                 hasRegion ? at.apply({element, at.read(outputs[0], piece)})
                           : element);
      });
}

void scatter(const Execution &at, Tensors inputs, Tensors outputs) {
  auto promise = at.instruction.op->getAttrOfType<BoolAttr>("unique_indices");
  bool isUnique = !promise || promise.getValue();
  llvm::DenseSet<int64_t> written;
  forEachIndexed(
      at, outputs[0], inputs[0], inputs, [&](Indices piece, Indices place) {
        Scalar element =
            at.apply({at.read(inputs[0], piece), at.read(outputs[0], place)});
        if (!at.failed() && isUnique &&
            !written.insert(outputs[0].positionOf(place)).second)
          at.undefined("its indices are not unique");
        at.write(outputs[0], place, element);
      });
}

/// Calls `visit` with all indices of `tensor`, with the indices that the
/// region maps them to, and with the last value that it yields.
void forEachMapped(
    const Execution &at, const Shaped &tensor,
    llvm::function_ref<void(Indices, Slots, const Scalar &)> visit) {
  at.forEachIndex(tensor.sizes, [&](const Shape &indices) {
    for (auto [argument, index] : llvm::zip(at.arguments(), indices))
      at.scalar(argument) = Scalar::ofInteger(index);
    if (const Instruction *yield = at.run())
      visit(indices, Slots(yield->operands).drop_back(),
            at.scalar(yield->operands.back()));
  });
}

void mapStore(const Execution &at, Tensors inputs, Tensors outputs) {
  forEachMapped(at, inputs[0], [&](Indices from, Slots to, const Scalar &mask) {
    if (at.known(mask))
      at.write(outputs[0], at.indices(to), at.read(inputs[0], from));
  });
}

void mapLoad(const Execution &at, Tensors inputs, Tensors outputs) {
  forEachMapped(
      at, outputs[0], [&](Indices to, Slots mapped, const Scalar &padding) {
        Shape from = at.indices(mapped);
        at.write(outputs[0], to,
                 inputs[0].contains(from) ? at.read(inputs[0], from) : padding);
      });
}

void scan(const Execution &at, Tensors inputs, Tensors outputs) {
  bool isInclusive =
      at.instruction.op->getAttrOfType<BoolAttr>("inclusive").getValue();
  if (!checkSame(at, inputs[0].sizes, outputs[0].sizes) ||
      !checkReduced(at, inputs[0], outputs[1]))
    return;
  forEachLine(at, {inputs[0], outputs[0]}, [&](Tensors lines, Indices others) {
    Scalar total = at.read(outputs[1], others);
    at.forEachIndex(lines[0].sizes, [&](const Shape &i) {
      if (i[0] > 0)
        total =
            at.apply({total, at.read(lines[0], isInclusive ? i[0] : i[0] - 1)});
      else if (isInclusive)
        total = at.read(lines[0], i);
      at.write(lines[1], i, total);
    });
    // IREE leaves the accumulator alone when it has combined nothing.
    at.write(outputs[1], others,
             total.notJudgedIf(isInclusive && lines[0].count() == 1));
  });
}

/// A bubble sort, as IREE's is: a strict comparison moves equal keys past each
/// other, and so their order depends on the method. Older releases have no
/// inputs, and sort in place.
void sort(const Execution &at, Tensors inputs, Tensors outputs) {
  for (auto [input, output] : llvm::zip(inputs, outputs))
    at.copy(input, output);
  for (const Shaped &output : outputs)
    if (!checkSame(at, outputs[0].sizes, output.sizes))
      return;
  forEachLine(at, outputs, [&](Tensors lines, Indices) {
    int64_t count = lines.front().count();
    at.forEachIndex({count, count - 1}, [&](const Shape &step) {
      int64_t left = step[1];
      llvm::SmallVector<Scalar> pairs;
      for (const Shaped &line : lines)
        pairs.append({at.read(line, left), at.read(line, left + 1)});
      if (at.known(at.apply(pairs)) || at.failed())
        return;
      for (auto [number, line] : llvm::enumerate(lines)) {
        at.write(line, left, pairs[2 * number + 1]);
        at.write(line, left + 1, pairs[2 * number]);
      }
    });
  });
}

/// The inputs are the values, and perhaps their indices.
void argCompare(const Execution &at, Tensors inputs, Tensors outputs) {
  const Slot &last = at.instruction.operands.back();
  int64_t base = last.isShaped ? 0 : at.index(last.value);
  if (!checkSame(at, inputs[0].sizes, inputs.back().sizes) ||
      !checkReduced(at, inputs[0], outputs[0]) ||
      !checkReduced(at, inputs[0], outputs[1]))
    return;
  forEachLine(at, inputs, [&](Tensors lines, Indices others) {
    at.forEachIndex(lines[0].sizes, [&](const Shape &i) {
      const Scalar &candidate = at.read(lines[0], i);
      if (!at.known(at.apply({candidate, at.read(outputs[0], others)})))
        return;
      at.write(outputs[0], others, candidate);
      at.write(outputs[1], others,
               lines.size() > 1
                   ? at.read(lines[1], i)
                   : Scalar::ofInteger(base + i[0], outputs[1].type().width));
    });
  });
}

/// The inputs are the values, and perhaps their indices. Each value moves down
/// the outputs, and takes along what it displaces. Of equal ones, that with the
/// lower index comes first.
void topK(const Execution &at, Tensors inputs, Tensors outputs) {
  if (!checkSame(at, inputs[0].sizes, inputs.back().sizes) ||
      !checkSame(at, outputs[0].sizes, outputs[1].sizes))
    return;
  auto tensors = llvm::to_vector(llvm::concat<const Shaped>(outputs, inputs));
  forEachLine(at, tensors, [&](Tensors lines, Indices) {
    const Shaped &best = lines[0];
    const Shaped &places = lines[1];
    unsigned width = places.type().width;
    at.forEachIndex(lines[2].sizes, [&](const Shape &i) {
      Scalar value = at.read(lines[2], i);
      Scalar place = lines.size() > 3 ? at.read(lines[3], i)
                                      : Scalar::ofInteger(i[0], width);
      at.forEachIndex(best.sizes, [&](const Shape &k) {
        Scalar held = at.read(best, k);
        Scalar heldPlace = at.read(places, k);
        bool isBetter = at.known(at.apply({value, held}));
        bool isEqual = isBetter == bool(at.known(at.apply({held, value})));
        if (isBetter) {
          at.write(best, k, value);
          value = held;
        }
        if (isBetter ||
            (isEqual && llvm::SignExtend64(at.known(place), width) <
                            llvm::SignExtend64(at.known(heldPlace), width))) {
          at.write(places, k, place);
          place = heldPlace;
        }
      });
    });
  });
}

const std::pair<StringRef, Handler> kOps[] = {
    {"iree_linalg_ext.arg_compare", onTensors<argCompare, 2>},
    {"iree_linalg_ext.gather", onTensors<gather>},
    {"iree_linalg_ext.map_load", onTensors<mapLoad>},
    {"iree_linalg_ext.map_store", onTensors<mapStore>},
    {"iree_linalg_ext.scan", onTensors<scan, 2>},
    {"iree_linalg_ext.scatter", onTensors<scatter>},
    {"iree_linalg_ext.sort", onTensors<sort, kSecondGroup>},
    {"iree_linalg_ext.topk", onTensors<topK, 2>},
    {"iree_vector_ext.arg_compare", onTensors<argCompare, 2>},
    // Their names up to release 3.10.
    {"iree_linalg_ext.map_gather", onTensors<mapLoad>},
    {"iree_linalg_ext.map_scatter", onTensors<mapStore>},
};

} // namespace

void addIreeLinalgExtOps(OpTable &table) {
  for (auto [name, handler] : kOps)
    table.add(name, handler);
  table.addInert({"iree_linalg_ext.yield"});
}

} // namespace shapefuzz::interpreter
