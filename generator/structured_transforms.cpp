#include "generator/ops/arithmetic.h"
#include "generator/transform_script.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz {

using namespace mlir;
using llvm::formatv;

namespace {

/// What is known about a linalg op as transforms rewrite it one after another.
class StructuredTarget {
public:
  StructuredTarget(TransformScript &script, linalg::LinalgOp op);
  void run();

private:
  struct Loop {
    /// An upper bound; the mark of a dynamic size when none is known.
    int64_t size;
    /// The type shows that it is exactly `size`.
    bool isStatic;
    bool reduces;
  };

  // Each says whether the op is still known well enough for another to follow.
  bool tileToFor();
  bool tileToForall();
  bool tileAndFuse();
  bool tileReduction();
  bool splitReduction();
  bool interchange();
  bool pad();
  bool pack();
  bool vectorize();
  bool split();
  bool rewriteForm();

  enum class Tiled { All, Parallel, Reductions };
  /// Draws tile sizes, one at least not zero, and shrinks the loops to them.
  Shape drawTiles(Tiled which);
  void generalize();
  void fuseProducerInto(const Handle &loop);
  Shape loopsWhere(bool reduces) const;
  bool canPad() const;
  bool isStatic() const {
    return llvm::all_of(loops, [](const Loop &loop) { return loop.isStatic; });
  }

  TransformScript &script;
  Choices &choose;
  linalg::LinalgOp op;
  Handle handle;
  SmallVector<Loop> loops;
  bool isGeneric;
  bool initsAreGiven;
  SmallVector<Handle> nest;
};

} // namespace

StructuredTarget::StructuredTarget(TransformScript &script, linalg::LinalgOp op)
    : script(script), choose(script.choose), op(op), handle(script.match(op)),
      isGeneric(isa<linalg::GenericOp>(op)),
      initsAreGiven(
          llvm::all_of(op.getDpsInits(), llvm::IsaPred<BlockArgument>)) {
  SmallVector<int64_t> sizes;
  for (Value operand : op->getOperands())
    llvm::append_range(sizes, script.shapeOf(operand));
  for (auto [size, staticSize, iterator] :
       llvm::zip(op.getShapesToLoopsMap().getResults(),
                 op.getStaticLoopRanges(), op.getIteratorTypesArray()))
    loops.push_back({sizes[cast<AffineDimExpr>(size).getPosition()],
                     ShapedType::isStatic(staticSize),
                     iterator == utils::IteratorType::reduction});
}

Shape StructuredTarget::loopsWhere(bool reduces) const {
  Shape found;
  for (auto [position, loop] : llvm::enumerate(loops))
    if (loop.reduces == reduces)
      found.push_back(position);
  return found;
}

Shape StructuredTarget::drawTiles(Tiled which) {
  Shape eligible = which == Tiled::All ? choose.permutation(loops.size())
                                       : loopsWhere(which == Tiled::Reductions);
  int64_t surelyTiled = choose.pick(eligible);
  Shape tiles(loops.size(), 0);
  for (int64_t position : eligible) {
    Loop &loop = loops[position];
    if (position != surelyTiled &&
        !choose.chance(eligible.size() > 4 ? 25 : 55))
      continue;
    bool known = loop.size > 0;
    int64_t tile =
        known && choose.chance(40)
            ? choose.divisorOf(loop.size)
            : choose.between(1,
                             known ? std::min<int64_t>(loop.size + 1, 8) : 8);
    tiles[position] = tile;
    loop.isStatic &= loop.size % tile == 0 || loop.size < tile;
    loop.size = known ? std::min(loop.size, tile) : tile;
  }
  script.adds |= holds::AffineIndices | holds::Slices;
  return tiles;
}

static unsigned countTiled(ArrayRef<int64_t> tiles) {
  return tiles.size() - llvm::count(tiles, 0);
}

bool StructuredTarget::tileToFor() {
  Shape tiles = drawTiles(Tiled::All);
  std::string order;
  if (choose.chance(25))
    order = " interchange = " + listOf(choose.permutation(loops.size()));
  SmallVector<Handle> results =
      script.apply("structured.tile_using_for " + handle + " tile_sizes " +
                       listOf(tiles) + order,
                   1 + countTiled(tiles));
  handle = results[0];
  nest.assign(results.begin() + 1, results.end());
  script.adds |= holds::For;
  return true;
}

void StructuredTarget::fuseProducerInto(const Handle &loop) {
  for (Value operand : op->getOperands())
    if (auto producer = operand.getDefiningOp<TilingInterface>();
        producer && choose.chance(50)) {
      Handle matched = script.match(producer);
      script.apply(formatv("structured.fuse_into_containing_op {0} into {1}",
                           matched, loop),
                   /*results=*/2, /*operands=*/2);
      return;
    }
}

bool StructuredTarget::tileToForall() {
  SmallVector<Loop> before = loops;
  Shape tiles = drawTiles(Tiled::Parallel);
  bool byThreads = choose.chance(40);
  if (byThreads)
    for (auto [loop, whole, threads] : llvm::zip(loops, before, tiles))
      if (threads != 0)
        loop = {whole.size > 0 ? llvm::divideCeilSigned(whole.size, threads)
                               : whole.size,
                whole.isStatic && whole.size % threads == 0, false};
  SmallVector<Handle> results = script.apply(
      "structured.tile_using_forall " + handle +
          (byThreads ? " num_threads " : " tile_sizes ") + listOf(tiles),
      2);
  handle = results[0];
  script.adds |= holds::Forall;
  if (!nest.empty() || !choose.chance(40))
    return true;
  fuseProducerInto(results[1]);
  return false;
}

bool StructuredTarget::tileAndFuse() {
  bool toForall = choose.chance(25);
  // The producer of an init, fused into a reduction loop, would start the sum
  // afresh in each iteration.
  Shape tiles =
      drawTiles(toForall || !initsAreGiven ? Tiled::Parallel : Tiled::All);
  StringRef cleanup = choose.chance(40) ? "apply_cleanup" : "";
  SmallVector<Handle> results =
      script.apply(formatv("structured.fuse {0} tile_sizes {1} {{{2}{3}}",
                           handle, listOf(tiles), cleanup,
                           !toForall         ? ""
                           : cleanup.empty() ? "use_forall"
                                             : ", use_forall"),
                   1 + (toForall ? 1 : countTiled(tiles)));
  handle = results[0];
  if (!toForall)
    nest.assign(results.begin() + 1, results.end());
  script.adds |= toForall ? holds::Forall : holds::For;
  return true;
}

bool StructuredTarget::tileReduction() {
  Shape tiles = drawTiles(Tiled::Reductions);
  bool toForall = choose.chance(35);
  script.apply(toForall ? "structured.tile_reduction_using_forall " + handle +
                              " by num_threads = " + listOf(tiles)
                        : "structured.tile_reduction_using_for " + handle +
                              " by tile_sizes = " + listOf(tiles),
               4);
  script.adds |= toForall ? holds::Forall : holds::For;
  return false;
}

bool StructuredTarget::splitReduction() {
  int64_t factor = choose.divisorOf(loops[loopsWhere(true).front()].size);
  int64_t position = choose.between(0, loopsWhere(false).size());
  StringRef variant =
      choose.pick({"", "", ", inner_parallel", ", use_scaling_algorithm"});
  script.apply(formatv("structured.split_reduction {0} {{split_factor = {1}, "
                       "insert_split_dimension = {2}{3}}",
                       handle, factor, position, variant),
               4);
  return false;
}

void StructuredTarget::generalize() {
  if (!std::exchange(isGeneric, true))
    handle = script.apply("structured.generalize " + handle)[0];
}

bool StructuredTarget::interchange() {
  generalize();
  Shape order = choose.permutation(loops.size());
  handle = script.apply("structured.interchange " + handle +
                        " iterator_interchange = " + listOf(order))[0];
  applyPermutationToVector(loops, order);
  return true;
}

/// Padding runs the body on made-up elements and at indices past the end, which
/// it must bear.
bool StructuredTarget::canPad() const {
  linalg::LinalgOp original = op;
  return original.hasOnlyProjectedPermutations() &&
         llvm::all_of(original.getBlock()->without_terminator(),
                      [](Operation &inner) {
                        return isPure(&inner) && !isa<tensor::ExtractOp>(inner);
                      });
}

/// Zeros change no sum of products. They may change any other reduction.
static bool ignoresZeros(linalg::LinalgOp op) {
  if (!linalg::isaContractionOpInterface(op))
    return false;
  Operation *combiner =
      op.getBlock()->getTerminator()->getOperand(0).getDefiningOp();
  return isa_and_present<arith::AddFOp, arith::AddIOp>(combiner);
}

bool StructuredTarget::pad() {
  Shape dims, multiples;
  for (auto [position, loop] : llvm::enumerate(loops)) {
    if ((loop.reduces && !ignoresZeros(op)) || choose.chance(20))
      continue;
    dims.push_back(position);
    multiples.push_back(choose.pick({1, 2, 3, 4}));
    if (loop.size > 0)
      loop.size = llvm::alignTo(loop.size, multiples.back());
    loop.isStatic = false;
  }
  if (dims.empty())
    return true;
  std::string zeros;
  llvm::raw_string_ostream os(zeros);
  llvm::interleaveComma(op->getOperands(), os, [&](Value operand) {
    os << numberAttr(elementTypeOf(operand), 0);
  });
  if (choose.chance(25)) {
    Shape sizes(loops.size(), 0);
    for (auto [dim, multiple] : llvm::zip(dims, multiples))
      sizes[dim] = multiple;
    script.apply(formatv("structured.pad_tiling_interface {0} to padding_sizes "
                         "{1} pad_to_multiple_of {{padding_values = [{2}]}",
                         handle, listOf(sizes), zeros),
                 2);
    script.adds |= holds::Slices;
    return false;
  }
  StringRef copyBack = choose.pick(
      {"bufferization.materialize_in_destination", "linalg.copy", "none"});
  SmallVector<Handle> results = script.apply(
      formatv(
          "structured.pad {0} pad_to_multiple_of {1} {{padding_values = [{2}], "
          "padding_dimensions = {3}, copy_back_op = \"{4}\"}",
          handle, listOf(multiples), zeros, listOf(dims), copyBack),
      3);
  handle = results[0];
  initsAreGiven = false;
  if (!nest.empty() && choose.chance(30)) {
    script.apply(formatv("structured.hoist_pad {0} by 1 loops", results[1]));
    nest.clear();
    return false;
  }
  script.adds |= holds::Slices;
  // The padded op may be as large as a bound that the transform works out.
  return nest.empty();
}

bool StructuredTarget::pack() {
  Shape sizes;
  for (const Loop &loop : loops) {
    bool mayPad = !loop.reduces || ignoresZeros(op);
    if (!choose.chance(60) || (!mayPad && !loop.isStatic))
      sizes.push_back(0);
    else if (mayPad && (loop.size <= 0 || choose.chance(50)))
      sizes.push_back(choose.between(1, 4));
    else
      sizes.push_back(choose.divisorOf(loop.size));
  }
  if (ignoresZeros(op) && choose.chance(30))
    script.apply(formatv("structured.pack_greedily {0} matmul_packed_sizes = "
                         "{1} matmul_inner_dims_order = {2}",
                         handle, listOf({2, 3, 4}),
                         listOf(choose.permutation(3))));
  else
    script.apply("structured.pack " + handle +
                 " packed_sizes = " + listOf(sizes));
  script.adds |= holds::Pack;
  return false;
}

bool StructuredTarget::vectorize() {
  Shape sizes;
  for (const Loop &loop : loops)
    sizes.push_back(loop.size);
  std::optional<Shape> lanes = drawVectorSizes(choose, sizes);
  if (!lanes)
    return true;

  std::string given =
      !isStatic() || choose.chance(50) ? "vector_sizes " + listOf(*lanes) : "";
  StringRef options =
      choose.pick({"vectorize_nd_extract", "vectorize_nd_extract", "",
                   "create_named_contraction"});
  script.applyShort(
      formatv("structured.vectorize {0} {1} {{{2}}", handle, given, options));
  script.adds |= holds::Vectors;
  return false;
}

bool StructuredTarget::split() {
  int64_t dim = choose.below(loops.size());
  int64_t point = choose.between(1, std::max<int64_t>(loops[dim].size, 2) - 1);
  script.applyShort(formatv("structured.split {0} after {1} {{dimension = {2}}",
                            handle, point, dim),
                    /*results=*/1);
  return false;
}

/// The transforms that take no sizes.
bool StructuredTarget::rewriteForm() {
  SmallVector<std::pair<StringRef, unsigned>> forms = {
      {isGeneric ? "specialize" : "generalize", 1}};
  if (op.hasPureBufferSemantics())
    forms.append({{"convert_to_loops", 1}, {"promote", 1}});
  if (!isStatic() && !script.facts.huge)
    forms.push_back({"scalarize", 1});
  if (linalg::isElementwise(op))
    forms.append(2, {"flatten_elementwise", 1});
  if (linalg::isaConvolutionOpInterface(op))
    forms.append({{"decompose", 1},
                  {"convert_conv2d_to_img2col", 2},
                  {"convert_conv2d_to_img2col", 2}});
  if (isa<linalg::Conv2DNhwcFhwcOp>(op))
    forms.append(2, {"transpose_conv2d", 1});
  if (isa<linalg::MatmulOp, linalg::BatchMatmulOp>(op))
    forms.append(2, {"transpose_matmul", 1});
  auto [name, results] = choose.pick(forms);
  script.apply("structured." + name + " " + handle, results);
  return false;
}

void StructuredTarget::run() {
  struct Entry {
    bool (StructuredTarget::*transform)();
    unsigned weight;
  };
  bool onTensors = op.hasPureTensorSemantics();
  bool runs = !script.facts.huge;
  for (bool goesOn = true; goesOn;) {
    Shape reductions = loopsWhere(true);
    bool hasLoops = !loops.empty();
    bool hasParallel = reductions.size() < loops.size();
    bool reduces = !reductions.empty() && onTensors && op.getNumDpsInits() == 1;
    bool splits = reduces && reductions.size() == 1 &&
                  loops[reductions[0]].isStatic &&
                  loops[reductions[0]].size > 1;
    bool pads = hasLoops && onTensors && canPad();
    const Entry entries[] = {
        {&StructuredTarget::rewriteForm, isGeneric ? 3U : 5U},
        {&StructuredTarget::tileToFor, hasLoops && runs ? 8U : 0},
        {&StructuredTarget::tileToForall, hasParallel ? 5U : 0},
        {&StructuredTarget::tileAndFuse,
         hasParallel && onTensors && runs ? 6U : 0},
        {&StructuredTarget::tileReduction, reduces ? 10U : 0},
        {&StructuredTarget::splitReduction, splits ? 10U : 0},
        {&StructuredTarget::interchange, loops.size() > 1 ? 2U : 0},
        {&StructuredTarget::pad, pads ? 4U : 0},
        {&StructuredTarget::pack, pads ? 4U : 0},
        {&StructuredTarget::vectorize, hasLoops && runs ? 9U : 0},
        {&StructuredTarget::split, hasLoops ? 1U : 0}};
    goesOn =
        (this->*choose.pickWeighted(entries).transform)() && choose.chance(50);
  }
  if (!nest.empty() && choose.chance(30))
    transformLoops(script, nest, !isStatic());
}

void transformStructuredOp(TransformScript &script, Operation *op) {
  StructuredTarget(script, cast<linalg::LinalgOp>(op)).run();
}

} // namespace shapefuzz
