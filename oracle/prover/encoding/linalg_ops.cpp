#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/prover/encoding/loops.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

/// The loops that no output's map names: those that the op reduces over.
/// Nothing unless every output names the same loops, each once, with constant
/// zeros for its other dimensions.
std::optional<SmallVector<unsigned>> reducedLoops(linalg::LinalgOp op) {
  std::optional<SmallVector<unsigned>> common;
  for (OpOperand &init : op.getDpsInitsMutable()) {
    AffineMap map = op.getMatchingIndexingMap(&init);
    if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return std::nullopt;
    SmallVector<unsigned> reduced;
    for (unsigned loop = 0; loop < map.getNumDims(); ++loop)
      if (!map.isFunctionOfDim(loop))
        reduced.push_back(loop);
    if (common && *common != reduced)
      return std::nullopt;
    common = reduced;
  }
  return common;
}

/// The static size of a loop, from an operand dimension that is just that loop.
/// Nothing if there is no such dimension.
std::optional<int64_t> staticLoopSize(linalg::LinalgOp op, unsigned loop) {
  std::optional<int64_t> size;
  for (OpOperand &operand : op->getOpOperands())
    for (auto [expr, extent] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                   op.getShape(&operand)))
      if (expr == getAffineDimExpr(loop, op.getContext()))
        size = std::max(size.value_or(ShapedType::kDynamic), extent);
  return size;
}

bool isEncodedStructured(linalg::LinalgOp op, const Policy &policy) {
  if (!op.hasPureTensorSemantics() &&
      !(policy.followsMemory && op.hasPureBufferSemantics()))
    return false;
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<VectorType>) ||
      !llvm::all_of(op.getDpsInits().getTypes(), llvm::IsaPred<ShapedType>))
    return false;
  std::optional<SmallVector<unsigned>> reduced = reducedLoops(op);
  if (!reduced)
    return false;
  int64_t steps = 1;
  for (unsigned loop : *reduced) {
    int64_t size = staticLoopSize(op, loop).value_or(ShapedType::kDynamic);
    if (size < 0 || size > policy.unrollLimit)
      return false;
    if (steps *= size; steps > policy.unrollLimit)
      return false;
  }
  return isScalarBody(*op.getBlock(), policy);
}

/// A structured op whose outputs are computed an element at a time, with any
/// reduction unrolled.
class StructuredOp {
public:
  StructuredOp(Encoder &encoder, linalg::LinalgOp op)
      : encoder(encoder), op(op), maps(op.getIndexingMapsArray()),
        reduced(*reducedLoops(op)), firstInit(op.getNumDpsInputs()) {}

  void encode();

private:
  void measureLoops();
  void runBody(MutableArrayRef<Scalar> outputs);
  void store(size_t operand, Scalar element);

  Encoder &encoder;
  linalg::LinalgOp op;
  SmallVector<AffineMap> maps;
  SmallVector<unsigned> reduced;
  size_t firstInit;
  SmallVector<Array, 3> operands;
  SmallVector<Array, 3> contents;
  Terms loopSizes;
  /// The first output's variables, and a number for each reduced loop.
  Terms iteration;
};

void StructuredOp::measureLoops() {
  loopSizes = loopSizesOf(encoder, op);
  iteration.assign(loopSizes.size(), encoder.number(0));
  for (auto [position, expr] : llvm::enumerate(maps[firstInit].getResults()))
    if (auto dim = dyn_cast<AffineDimExpr>(expr))
      iteration[dim.getPosition()] =
          encoder.words.counter(position, loopSizes[dim.getPosition()]);
}

void StructuredOp::runBody(MutableArrayRef<Scalar> outputs) {
  SmallVector<Array> arguments;
  Terms written = encoder.evaluate(maps[firstInit], iteration);
  for (auto [number, map] : llvm::enumerate(maps)) {
    Terms at = encoder.evaluate(map, iteration);
    for (auto [expr, coordinate, size] :
         llvm::zip(map.getResults(), at, operands[number].sizes))
      if (!isa<AffineDimExpr>(expr))
        encoder.require(isBelow(coordinate, size), "it reads out of bounds");
    if (number < firstInit)
      checkIndependent(encoder, operands[number], at, operands[firstInit],
                       written);
    arguments.push_back(Vocabulary::makeScalar(
        number < firstInit ? contents[number].at(at)
                           : outputs[number - firstInit]));
  }
  encoder.iterations[op] = iteration;
  if (auto yielded = encoder.encodeBody(*op.getBlock(), arguments))
    for (auto [output, value] : llvm::zip(outputs, *yielded))
      output = value.element;
}

void StructuredOp::store(size_t operand, Scalar element) {
  Array result = contents[operand];
  logic::Substitution substitution;
  Term isWritten = encoder.number(1);
  for (auto [expr, coordinate] :
       llvm::zip(maps[operand].getResults(), result.index))
    if (auto dim = dyn_cast<AffineDimExpr>(expr))
      substitution.set(iteration[dim.getPosition()], coordinate);
    else
      isWritten = isWritten && isZero(coordinate);
  result.element =
      select(isWritten, element.with(substitution), result.element);
  if (operands[operand].buffer)
    writeThrough(encoder, operands[operand], result);
  else
    encoder.define(op->getResult(operand - firstInit), result);
}

void StructuredOp::encode() {
  for (Value operand : op->getOperands()) {
    operands.push_back(encoder.get(operand));
    std::optional<Array> elements = contentsOf(encoder, operands.back());
    if (!elements)
      return;
    contents.push_back(std::move(*elements));
  }
  measureLoops();
  Terms extents = llvm::map_to_vector<4>(
      reduced, [&](unsigned loop) { return loopSizes[loop]; });
  Int steps = productOf(encoder.words.arena, extents).constant().value_or(0);
  for (auto [number, operand] : llvm::enumerate(operands))
    for (size_t init = firstInit; init < operands.size(); ++init)
      if (init != number && operand.buffer &&
          operand.buffer == operands[init].buffer &&
          (steps > 1 || operands.size() > firstInit + 1))
        return encoder.fail("it may read what it writes");

  SmallVector<Scalar> outputs;
  for (size_t init = firstInit; init < operands.size(); ++init)
    outputs.push_back(
        contents[init].at(encoder.evaluate(maps[init], iteration)));
  for (Int step = 0; step < steps && !encoder.hasFailed(); ++step) {
    Encoder::Guard guard(
        encoder, allOf(encoder.words.arena,
                       llvm::map_to_vector(loopSizes, logic::isPositive)));
    for (auto [loop, at] :
         llvm::zip(reduced, delinearize(encoder.number(step), extents)))
      iteration[loop] = at;
    runBody(outputs);
  }
  for (auto [number, output] : llvm::enumerate(outputs))
    store(firstInit + number, output);
}

void encodeStructured(Encoder &encoder, linalg::LinalgOp op) {
  StructuredOp(encoder, op).encode();
}

void encodeIndex(Encoder &encoder, linalg::IndexOp op) {
  auto found = encoder.iterations.find(op->getParentOp());
  if (found == encoder.iterations.end())
    return encoder.fail("it is not in a structured op");
  encoder.defineScalar(op, Scalar::of(found->second[op.getDim()]));
}

/// How the dimensions of a packed tensor relate to those of the plain one.
struct Packing {
  template <typename Op>
  Packing(Encoder &encoder, Op op, const Array &plain, const Array &packed)
      : tiledDims(op.getInnerDimsPos()), outerDims(op.getOuterDimsPerm()),
        tiles(plain.rank(), encoder.number(1)) {
    if (outerDims.empty())
      outerDims = llvm::to_vector(llvm::seq<int64_t>(0, plain.rank()));
    for (auto [dim, tile] :
         llvm::zip(tiledDims, encoder.indices(op.getMixedTiles()))) {
      encoder.require(isPositive(tile), "a tile size is not positive");
      tiles[dim] = tile;
    }
    Terms sizes;
    for (int64_t dim : outerDims)
      sizes.push_back(ceilDiv(plain.sizes[dim], tiles[dim]));
    for (int64_t dim : tiledDims)
      sizes.push_back(tiles[dim]);
    encoder.requireSameSizes(sizes, packed.sizes);
  }

  Terms toPlain(TermRange packed) const {
    Terms plain = tiles;
    for (int64_t dim : outerDims)
      plain[dim] = packed.consume_front() * tiles[dim];
    for (int64_t dim : tiledDims)
      plain[dim] = plain[dim] + packed.consume_front();
    return plain;
  }

  Terms toPacked(TermRange plain) const {
    Terms packed;
    for (int64_t dim : outerDims)
      packed.push_back(floorDiv(plain[dim], tiles[dim]));
    for (int64_t dim : tiledDims)
      packed.push_back(floorMod(plain[dim], tiles[dim]));
    return packed;
  }

  ArrayRef<int64_t> tiledDims;
  SmallVector<int64_t> outerDims;
  /// For each plain dimension; 1 where it is not tiled.
  Terms tiles;
};

void encodePack(Encoder &encoder, linalg::PackOp op) {
  Array plain = encoder.get(op.getSource());
  Array packed = encoder.get(op.getDest());
  Packing packing(encoder, op, plain, packed);
  Terms from = packing.toPlain(packed.index);
  packed.element = plain.at(from);
  Term isInside = encoder.number(1);
  for (int64_t dim : packing.tiledDims)
    if (op.getPaddingValue())
      isInside = isInside && from[dim] < plain.sizes[dim];
    else
      encoder.require(isZero(floorMod(plain.sizes[dim], packing.tiles[dim])),
                      "a partial tile has no padding value");
  if (Value padding = op.getPaddingValue())
    packed.element = select(isInside, packed.element, encoder.scalar(padding));
  encoder.define(op->getResult(0), packed);
}

void encodeUnpack(Encoder &encoder, linalg::UnPackOp op) {
  Array packed = encoder.get(op.getSource());
  Array plain = encoder.get(op.getDest());
  Packing packing(encoder, op, plain, packed);
  plain.element = packed.at(packing.toPacked(plain.index));
  encoder.define(op->getResult(0), plain);
}

template <typename Op>
bool isOnTensors(Op op, const Policy &) {
  return op.hasPureTensorSemantics();
}

} // namespace

Terms loopSizesOf(Encoder &encoder, linalg::LinalgOp op) {
  Terms sizes(op.getNumLoops());
  Term agree = encoder.number(1);
  for (auto [map, operand] :
       llvm::zip(op.getIndexingMapsArray(), op->getOperands())) {
    Terms extents = encoder.get(operand).sizes;
    for (auto [expr, extent] : llvm::zip(map.getResults(), extents))
      if (auto dim = dyn_cast<AffineDimExpr>(expr)) {
        Term &known = sizes[dim.getPosition()];
        if (known.get())
          agree = agree && equal(known, extent);
        if (!known.get() || extent.constant())
          known = extent;
      }
  }
  // The interpreter lets them disagree when the op runs no iteration.
  if (encoder.role == Role::Before)
    encoder.assume(agree, "The operands of a structured op agree on the sizes "
                          "of its loops, even when one is zero.");
  else
    encoder.require(agree, "its operands disagree on the size of a loop");
  for (Term &size : sizes)
    if (!size.get()) {
      encoder.fail("no operand gives the size of a loop");
      size = encoder.number(1);
    }
  return sizes;
}

void addLinalgOps(OpRules &rules) {
  rules.structured = OpRules::wrap(encodeStructured, isEncodedStructured);
  rules.add(encodeIndex);
  rules.add(encodePack, isOnTensors<linalg::PackOp>);
  rules.add(encodeUnpack, isOnTensors<linalg::UnPackOp>);
}

} // namespace shapefuzz::encoding
