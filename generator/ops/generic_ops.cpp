#include "generator/ops/arithmetic.h"
#include "generator/ops/operands.h"
#include "generator/ops/ops.h"
#include "generator/ops/reshapes.h"
#include "generator/ops/structured.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr int64_t kMaxWindowedElements = 1 << 18;
constexpr int64_t kMaxTableElements = 1 << 16;

/// A `linalg.generic` under construction.
class GenericDraft {
public:
  GenericDraft(ProgramBuilder &b, Shape loops)
      : b(b), loops(std::move(loops)) {}

  /// Loops over the dims of `source`, in any order, and perhaps one more.
  static GenericDraft around(ProgramBuilder &b, Value source);
  /// Loops that reach only some elements of `source`, or some more than once.
  /// Those in `offsets` run within a window.
  static GenericDraft across(ProgramBuilder &b, Value source, Shape &offsets);

  /// An input that is indexed by each of `used` in turn, perhaps irregularly.
  void addInput(ArrayRef<int64_t> used, Type elementType);
  /// Inputs on random loops.
  void addInputs(int64_t count, Type elementType);
  /// Adds inits that are indexed by `parallel`, builds the op and offers it.
  void finish(ArrayRef<int64_t> parallel, Type elementType);

  int64_t numLoops() const { return loops.size(); }

private:
  AffineExpr drawIrregularIndex(int64_t loop, bool nonlinear);
  AffineMap mapOf(ArrayRef<AffineExpr> indices) {
    return AffineMap::get(loops.size(), 0, indices, b.getContext());
  }
  SmallVector<AffineExpr> indicesOf(ArrayRef<int64_t> used);
  void addInputUnder(AffineMap map, Type elementType);
  void sizeEveryLoop(ArrayRef<int64_t> parallel, Type elementType);
  AffineMap drawInitMap(ArrayRef<int64_t> parallel);
  Value drawIndexedTerm(Type elementType);

  ProgramBuilder &b;
  Shape loops;
  Structure structure;
};

} // namespace

GenericDraft GenericDraft::around(ProgramBuilder &b, Value source) {
  Shape sizes = b.shapeOf(source);
  int64_t rank = sizes.size();
  if (rank < 6 && !b.style.huge && b.choose.chance(20))
    sizes.push_back(b.drawSize(std::min<int64_t>(5, 768 / product(sizes))));
  Shape loopOfDim = b.choose.chance(35)
                        ? b.choose.permutation(sizes.size())
                        : llvm::to_vector<6>(llvm::seq<int64_t>(sizes.size()));
  Shape loops(sizes.size());
  for (auto [size, loop] : llvm::zip(sizes, loopOfDim))
    loops[loop] = size;

  GenericDraft draft(b, loops);
  SmallVector<AffineExpr> indices =
      draft.indicesOf(ArrayRef(loopOfDim).take_front(rank));
  for (int64_t dim : llvm::seq(rank))
    if (sizes[dim] == 1 && b.choose.chance(b.style.irregularMapPercent))
      indices[dim] = b.getAffineConstantExpr(0);
  draft.structure.inputs.push_back(source);
  draft.structure.maps.push_back(draft.mapOf(indices));
  return draft;
}

GenericDraft GenericDraft::across(ProgramBuilder &b, Value source,
                                  Shape &offsets) {
  GenericDraft draft(b, {});
  auto addLoop = [&](int64_t size) {
    draft.loops.push_back(size);
    return b.getAffineDimExpr(draft.numLoops() - 1);
  };
  auto drawIndex = [&](int64_t extent) {
    int64_t start = b.choose.chance(25) ? b.choose.below(extent) : 0;
    if (b.choose.chance(12))
      return b.getAffineConstantExpr(start);
    int64_t room = extent - start;
    int64_t window = offsets.size() < 2 && b.choose.chance(40)
                         ? b.choose.between(1, std::min<int64_t>(room, 3))
                         : 0;
    int64_t stride = b.choose.pick({2, 2, 1, 3});
    int64_t travel = room - std::max<int64_t>(window, 1);
    if (!b.style.unusedRows)
      start += travel % stride;
    AffineExpr index = addLoop(travel / stride + 1) * stride + start;
    if (window == 0)
      return index;
    offsets.push_back(draft.numLoops());
    return index + addLoop(window);
  };
  Shape shape = b.shapeOf(source);
  int64_t surelyIrregular = b.choose.below(shape.size());
  SmallVector<AffineExpr> indices;
  for (auto [dim, extent] : llvm::enumerate(shape))
    indices.push_back(int64_t(dim) == surelyIrregular || b.choose.chance(25)
                          ? drawIndex(extent)
                          : addLoop(extent));
  draft.structure.inputs.push_back(source);
  draft.structure.maps.push_back(draft.mapOf(indices));
  return draft;
}

SmallVector<AffineExpr> GenericDraft::indicesOf(ArrayRef<int64_t> used) {
  return llvm::map_to_vector(
      used, [&](int64_t loop) { return b.getAffineDimExpr(loop); });
}

AffineExpr GenericDraft::drawIrregularIndex(int64_t loop, bool nonlinear) {
  AffineExpr index = b.getAffineDimExpr(loop);
  int64_t amount = b.choose.between(2, 3);
  switch (b.choose.below(nonlinear ? 12 : 8)) {
  case 0:
  case 1:
  case 2:
    return index * amount;
  case 3:
  case 4:
    return b.getAffineConstantExpr(b.choose.pick({0, 0, 1, 2}));
  case 5:
    return index + (amount - 1);
  case 6:
  case 7: {
    int64_t offset = b.choose.below(numLoops());
    // A long window would multiply the size of the operand by its own.
    if ((b.style.level == ProgramLevel::Model && loops[offset] > 8) ||
        loops[offset] * product(loops) > kMaxWindowedElements)
      return index * amount;
    return index * (amount - 1) + b.getAffineDimExpr(offset);
  }
  case 8:
  case 9:
    return index.floorDiv(amount);
  case 10:
    return index % amount;
  default:
    return (loops[loop] - 1) - index;
  }
}

void GenericDraft::addInputUnder(AffineMap map, Type elementType) {
  Shape shape = shapeUnder(map, loops);
  for (auto [size, index] : llvm::zip(shape, map.getResults()))
    if (b.style.unusedRows && !isa<AffineDimExpr>(index) && b.choose.chance(15))
      ++size;
  structure.inputs.push_back(shape.empty() && b.choose.chance(50)
                                 ? scalarOf(b, elementType)
                                 : operandOf(b, shape, elementType));
  structure.maps.push_back(map);
}

void GenericDraft::addInput(ArrayRef<int64_t> used, Type elementType) {
  SmallVector<AffineExpr> indices = indicesOf(used);
  // One irregular index at most, since each may multiply the operand's size.
  if (!used.empty() && b.choose.chance(b.style.irregularMapPercent)) {
    int64_t position = b.choose.below(used.size());
    indices[position] =
        drawIrregularIndex(used[position], b.style.nonlinearMaps);
  }
  while (indices.size() < 6 && b.choose.chance(b.style.irregularMapPercent / 2))
    indices.insert(indices.begin() + b.choose.between(0, indices.size()),
                   b.getAffineConstantExpr(0));
  addInputUnder(mapOf(indices), elementType);
}

void GenericDraft::addInputs(int64_t count, Type elementType) {
  for (; count > 0; --count) {
    Shape used = b.choose.subset(
        numLoops(),
        b.choose.chance(45) ? b.choose.between(0, numLoops()) : numLoops());
    if (!b.choose.chance(40))
      llvm::sort(used);
    addInput(used, b.varyElementType(elementType));
  }
}

/// A loop gets its size from an operand that it indexes plainly.
void GenericDraft::sizeEveryLoop(ArrayRef<int64_t> parallel, Type elementType) {
  Shape unsized;
  for (int64_t loop : llvm::seq(numLoops()))
    if (!llvm::is_contained(parallel, loop) &&
        llvm::none_of(structure.maps, [&](AffineMap map) {
          return llvm::is_contained(map.getResults(), b.getAffineDimExpr(loop));
        }))
      unsized.push_back(loop);
  if (!unsized.empty())
    addInputUnder(mapOf(indicesOf(unsized)), elementType);
}

AffineMap GenericDraft::drawInitMap(ArrayRef<int64_t> parallel) {
  Shape order(parallel);
  if (b.choose.chance(25))
    b.choose.shuffle(order);
  SmallVector<AffineExpr> indices = indicesOf(order);
  // Each reduced dim may stay as one of size 1.
  if (b.choose.chance(b.style.irregularMapPercent / 2))
    for (int64_t loop : llvm::seq(numLoops()))
      if (!llvm::is_contained(parallel, loop))
        indices.insert(indices.begin() + std::min<size_t>(loop, indices.size()),
                       b.getAffineConstantExpr(0));
  return mapOf(indices);
}

/// A loop's index, or an element that loops' indices select.
Value GenericDraft::drawIndexedTerm(Type elementType) {
  if (!b.choose.chance(30))
    return linalg::IndexOp::create(b, b.choose.below(numLoops()));
  Shape used = b.choose.subset(
      numLoops(), b.choose.between(1, std::min<int64_t>(numLoops(), 3)));
  Shape shape;
  SmallVector<Value> indices;
  for (int64_t loop : used) {
    AffineExpr expr = b.choose.chance(40)
                          ? drawIrregularIndex(loop, /*nonlinear=*/true)
                          : b.getAffineDimExpr(loop);
    // Indices that follow one long loop would span the square of its length.
    int64_t room = std::max<int64_t>(kMaxTableElements / product(shape), 2);
    if (shapeUnder(mapOf(expr), loops).front() > room)
      expr = expr % room;
    shape.push_back(shapeUnder(mapOf(expr), loops).front());
    SmallVector<Value> operands;
    for (int64_t each : llvm::seq(numLoops()))
      if (expr.isFunctionOfDim(each))
        operands.push_back(linalg::IndexOp::create(b, each));
    indices.push_back(isa<AffineDimExpr>(expr)
                          ? operands.front()
                          : affine::AffineApplyOp::create(
                                b, compressUnusedDims(mapOf(expr)), operands));
  }
  return tensor::ExtractOp::create(b, b.tensorOf(shape, elementType), indices);
}

void GenericDraft::finish(ArrayRef<int64_t> parallel, Type elementType) {
  sizeEveryLoop(parallel, elementType);
  bool reduces = int64_t(parallel.size()) < numLoops();
  bool readsInit = reduces || b.choose.chance(15);
  for (int count = b.choose.chance(12) ? 2 : 1; count > 0; --count) {
    structure.maps.push_back(drawInitMap(parallel));
    Shape shape = shapeUnder(structure.maps.back(), loops);
    Type type = b.varyElementType(elementType);
    structure.inits.push_back(readsInit ? accumulator(b, shape, type)
                                        : b.destination(shape, type));
  }

  auto body = [&](ArrayRef<Value> scalars) {
    SmallVector<Value> terms(scalars.take_front(structure.inputs.size()));
    if (!loops.empty() && b.choose.chance(b.style.indexingBodyPercent))
      terms.push_back(drawIndexedTerm(elementType));
    SmallVector<Value> yielded;
    for (Value old : scalars.take_back(structure.inits.size())) {
      Type type = old.getType();
      Value term = mix(b, terms, type);
      if (reduces) {
        Combiner combiner = drawCombiner(b, type);
        term = b.choose.chance(50) ? combine(b, combiner, old, term)
                                   : combine(b, combiner, term, old);
      } else if (readsInit) {
        term = mix(b, {term, old}, type);
      }
      yielded.push_back(term);
      b.choose.shuffle(terms);
    }
    return yielded;
  };
  for (Value result : buildGeneric(b, structure, body))
    b.offer(result);
}

void addElementwise(ProgramBuilder &b) {
  SmallVector<Value> inputs = {b.pickTensor()};
  Shape shape = b.shapeOf(inputs.front());
  Type type = b.varyElementType(elementTypeOf(inputs.front()));
  if (b.choose.chance(60))
    inputs.push_back(operandOf(b, shape, type));
  b.offer(buildElementwise(b, inputs, b.destination(shape, type),
                           /*readsInit=*/false));
}

void addGeneric(ProgramBuilder &b) {
  Value source = b.pickTensor();
  GenericDraft draft = GenericDraft::around(b, source);
  draft.addInputs(b.choose.pick({0, 1, 1, 1, 2}), elementTypeOf(source));
  draft.finish(firstLoops(draft.numLoops()), elementTypeOf(source));
}

void addConversion(ProgramBuilder &b) {
  Value source = b.pickTensor();
  Type from = elementTypeOf(source);
  Type to = widened(b, from);
  if (to == from)
    to = drawNarrower(b, from);
  if (from.isInteger() && b.choose.chance(15))
    to = b.getF32Type();
  GenericDraft draft = GenericDraft::around(b, source);
  draft.addInputs(b.choose.pick({0, 0, 0, 1}), to);
  draft.finish(firstLoops(draft.numLoops()), to);
}

void addStridedRead(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1, .maxRank = 5});
  Shape offsets;
  GenericDraft draft = GenericDraft::across(b, source, offsets);
  draft.addInputs(b.choose.pick({0, 0, 1}), elementTypeOf(source));
  Shape parallel = firstLoops(draft.numLoops());
  if (!b.choose.chance(30))
    llvm::erase_if(parallel, [&](int64_t loop) {
      return llvm::is_contained(offsets, loop);
    });
  draft.finish(parallel, elementTypeOf(source));
}

void addReduction(ProgramBuilder &b) {
  Value source = b.pickTensor({.minRank = 1});
  GenericDraft draft = GenericDraft::around(b, source);
  draft.addInputs(b.choose.pick({0, 0, 1, 1}), elementTypeOf(source));
  int64_t loops = draft.numLoops();
  int64_t kept = b.choose.chance(25) ? b.choose.below(loops) : loops - 1;
  Shape parallel =
      b.choose.chance(50) ? b.choose.subset(loops, kept) : firstLoops(kept);
  llvm::sort(parallel);
  draft.finish(parallel, elementTypeOf(source));
}

static int64_t drawReductionLength(Choices &choose) {
  if (choose.chance(2))
    return choose.pick({1024, 2048, 4096, 4100, 16384});
  int64_t factor = choose.pick({4, 8, 64, 4, 8, 32, 1});
  return factor * choose.between(factor == 1 ? 2 : 1, factor == 1 ? 70 : 4);
}

/// Reduces all loops past the first `kept`.
static void addReductionOver(ProgramBuilder &b, const Shape &loops,
                             int64_t kept) {
  GenericDraft draft(b, loops);
  Type type = b.drawElementType();
  draft.addInput(b.choose.chance(15) ? b.choose.permutation(loops.size())
                                     : firstLoops(loops.size()),
                 type);
  if (b.choose.chance(40))
    draft.addInput(draft.numLoops() - 1, type);
  else
    draft.addInputs(b.choose.below(2), type);
  bool widens = type.isF16() || type.isBF16();
  draft.finish(firstLoops(kept),
               widens && b.choose.chance(50) ? b.getF32Type() : type);
}

void addRows(ProgramBuilder &b) {
  int64_t length =
      b.choose.pick({128, 256, 256, 512, 512, 1024, 384, 768, 2048});
  Shape loops = {b.style.isProduction
                     ? b.choose.pick<int64_t>(
                           {32768, 100003, kMostProductionElements / 2 / length,
                            (int64_t{1} << 31) / length + 5})
                     : b.drawSize(16384 / length)};
  if (!b.style.isProduction && length <= 512 && b.choose.chance(30))
    loops.push_back(b.drawSize(3));
  int64_t kept = loops.size();
  loops.push_back(length);
  addReductionOver(b, loops, kept);
}

void addEpilogue(ProgramBuilder &b, Value value) {
  for (int count = b.choose.pick({0, 1, 1, 2, 3}); count > 0; --count) {
    size_t rank = b.shapeOf(value).size();
    value = rank < 2 || (rank < 5 && b.choose.chance(60))
                ? buildExpand(b, value)
                : buildCollapse(b, value);
    b.offer(value);
  }
  GenericDraft draft = GenericDraft::around(b, value);
  draft.addInputs(b.choose.below(3), elementTypeOf(value));
  draft.finish(firstLoops(draft.numLoops()), elementTypeOf(value));
}

void addLongReduction(ProgramBuilder &b) {
  int64_t length = b.choose.chance(b.style.longDimPercent)
                       ? b.drawLongSize()
                       : drawReductionLength(b.choose);
  Shape loops;
  for (int count = b.choose.pick({1, 1, 1, 2, 0}); count > 0; --count)
    loops.push_back(b.drawSize(length > 256 ? 2 : length > 32 ? 3 : 6));
  int64_t kept = loops.size();
  if (length <= 64 && b.choose.chance(15))
    loops.push_back(b.drawSize(3));
  loops.push_back(length);

  addReductionOver(b, loops, kept);
}

} // namespace shapefuzz
