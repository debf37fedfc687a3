#include "reduce/op_edits.h"
#include "reduce/reductions.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The expressions that are `expr` with one operator less, or with a smaller
/// number.
SmallVector<AffineExpr> simplerExpressions(AffineExpr expr) {
  SmallVector<AffineExpr> simpler;
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    for (int64_t smaller : smallerNumbers(std::abs(constant.getValue()), 1))
      simpler.push_back(getAffineConstantExpr(
          constant.getValue() < 0 ? -smaller : smaller, expr.getContext()));
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary)
    return simpler;
  simpler.push_back(binary.getLHS());
  if (!isa<AffineConstantExpr>(binary.getRHS()))
    simpler.push_back(binary.getRHS());
  for (AffineExpr left : simplerExpressions(binary.getLHS()))
    simpler.push_back(
        getAffineBinaryOpExpr(expr.getKind(), left, binary.getRHS()));
  for (AffineExpr right : simplerExpressions(binary.getRHS()))
    simpler.push_back(
        getAffineBinaryOpExpr(expr.getKind(), binary.getLHS(), right));
  return simpler;
}

SmallVector<AffineMap> simplerMaps(AffineMap map) {
  SmallVector<AffineMap> simpler;
  auto add = [&](ArrayRef<AffineExpr> results) {
    if (results != map.getResults())
      simpler.push_back(AffineMap::get(map.getNumDims(), map.getNumSymbols(),
                                       results, map.getContext()));
  };
  if (map.isProjectedPermutation()) {
    SmallVector<AffineExpr> sorted(map.getResults());
    llvm::sort(sorted, [](AffineExpr a, AffineExpr b) {
      return cast<AffineDimExpr>(a).getPosition() <
             cast<AffineDimExpr>(b).getPosition();
    });
    add(sorted);
  }
  for (auto [position, result] : llvm::enumerate(map.getResults()))
    for (AffineExpr expr : simplerExpressions(result)) {
      SmallVector<AffineExpr> results(map.getResults());
      results[position] = expr;
      add(results);
    }
  return simpler;
}

/// An operand that is an argument or is empty takes the shape that `map` needs.
void setIndexingMap(linalg::GenericOp generic, OpOperand &operand,
                    AffineMap map) {
  SmallVector<int64_t> loops = generic.getStaticLoopRanges();
  SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
  maps[operand.getOperandNumber()] = map;
  generic.setIndexingMapsAttr(Builder(generic).getAffineMapArrayAttr(maps));
  Value value = operand.get();
  if (!isa<BlockArgument>(value) && !value.getDefiningOp<tensor::EmptyOp>())
    return;
  SmallVector<int64_t> shape(generic.getShape(&operand));
  for (auto [extent, result] : llvm::zip(shape, map.getResults()))
    if (auto loop = dyn_cast<AffineDimExpr>(result))
      extent = loops[loop.getPosition()];
  value.setType(cast<ShapedType>(value.getType()).clone(shape));
  if (generic.isDpsInit(&operand) && generic->getNumResults() > 0)
    generic.getTiedOpResult(&operand).setType(value.getType());
}

/// For an op whose last operands are those of its `map`.
void setMapAndOperands(Operation *op, AffineMap map) {
  unsigned first = op->getNumOperands() - map.getNumInputs();
  for (unsigned input = map.getNumInputs(); input-- > 0;)
    if (input < map.getNumDims()
            ? !map.isFunctionOfDim(input)
            : !map.isFunctionOfSymbol(input - map.getNumDims()))
      op->eraseOperand(first + input);
  op->setAttr("map", AffineMapAttr::get(
                         compressUnusedSymbols(compressUnusedDims(map))));
}

/// True once it has made an edit, and so is the next.
bool simplifyIndexingMap(linalg::GenericOp generic, Sites &sites) {
  for (OpOperand &operand : generic->getOpOperands())
    for (AffineMap map : simplerMaps(generic.getMatchingIndexingMap(&operand)))
      if (sites.take()) {
        setIndexingMap(generic, operand, map);
        return true;
      }
  return false;
}

bool simplifyMapAttribute(Operation *op, StringAttr name, AffineMap map,
                          Sites &sites) {
  SmallVector<AffineMap> simpler = simplerMaps(map);
  if (isa<affine::AffineMinOp, affine::AffineMaxOp>(op) &&
      map.getNumResults() > 1)
    for (unsigned result = 0; result < map.getNumResults(); ++result)
      simpler.push_back(map.dropResult(result));
  for (AffineMap other : simpler) {
    if (!sites.take())
      continue;
    if (name == "map" && op->getName().getDialectNamespace() == "affine" &&
        map.getNumInputs() <= op->getNumOperands())
      setMapAndOperands(op, other);
    else
      op->setAttr(name, AffineMapAttr::get(other));
    return true;
  }
  return false;
}

/// With another value the transform may compute a wrong result by right.
bool keepsATransformRight(NamedAttribute attribute) {
  return llvm::is_contained(
      {"padding_dimensions", "padding_values", "verify_non_zero_trip"},
      attribute.getName().strref());
}

/// The least that the attribute's numbers may fall to. Nothing for numbers that
/// are no sizes or values, or that shrinkExtents covers.
std::optional<int64_t> leastNumberIn(Operation *op, NamedAttribute attribute) {
  // Under `--test` nothing checks that the vectors are large enough.
  if (keepsATransformRight(attribute) ||
      attribute.getName().strref().ends_with("vector_sizes"))
    return std::nullopt;
  // In a list of tile sizes, 0 leaves a loop alone. As a factor it means
  // nothing.
  if (isInTransformDialect(op))
    return isa<IntegerAttr>(attribute.getValue()) ? 1 : 0;
  bool isFree = !op->isRegistered() ||
                op->getDiscardableAttr(attribute.getName()) ||
                isa<arith::ConstantOp, scf::ForallOp, affine::AffineForOp,
                    affine::AffineParallelOp, affine::AffineDelinearizeIndexOp,
                    affine::AffineLinearizeIndexOp, scf::IndexSwitchOp,
                    vector::ShuffleOp>(op);
  return isFree ? std::optional(0) : std::nullopt;
}

/// Removing an attribute that the op needs is no use, and may be fatal.
bool mayBeOptional(Operation *op, NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if (llvm::is_contained({"sym_name", "function_type", "operandSegmentSizes",
                          "resultSegmentSizes"},
                         name))
    return false;
  // MLIR only checks them in some places, but a sequence must have them.
  if (isInTransformDialect(op) && name == "arg_attrs")
    return false;
  // Without its filter, a match hands a transform ops that it is not meant for.
  if (onlyFindsOps(op) || keepsATransformRight(attribute))
    return false;
  if (!op->isRegistered() || op->getDiscardableAttr(name))
    return true;
  OwningOpRef<Operation *> copy = op->cloneWithoutRegions();
  copy.get()->removeAttr(name);
  // The checks that ODS generates come first, and name what is missing.
  DiagnosticLog log(*op->getContext());
  (void)op->getName().verifyInvariants(*copy);
  return !StringRef(log.firstError()).contains("requires attribute") &&
         copy.get()->getAttr(name) != attribute.getValue();
}

} // namespace

void dropAttributes(Draft &draft, Sites &sites) {
  SmallVector<Operation *> ops = draft.ops();
  ops.push_back(draft.module());
  for (Operation *op : ops)
    for (NamedAttribute attribute : attributesOf(op))
      if ((mayBeOptional(op, attribute) || op == draft.module()) &&
          sites.take())
        removeAttribute(op, attribute.getName());
}

void simplifyMaps(Draft &draft, Sites &sites) {
  for (Operation *op : draft.ops()) {
    if (auto generic = dyn_cast<linalg::GenericOp>(op);
        generic && simplifyIndexingMap(generic, sites))
      return;
    for (NamedAttribute attribute : attributesOf(op))
      if (auto map = dyn_cast<AffineMapAttr>(attribute.getValue());
          map &&
          simplifyMapAttribute(op, attribute.getName(), map.getValue(), sites))
        return;
  }
}

void shrinkNumbers(Draft &draft, Sites &sites) {
  for (Operation *op : draft.ops())
    for (NamedAttribute attribute : attributesOf(op)) {
      if (auto real = dyn_cast<FloatAttr>(attribute.getValue()))
        for (double simple : {0.0, 1.0})
          if (real.getValueAsDouble() != 0 &&
              real.getValueAsDouble() != simple && sites.take())
            op->setAttr(attribute.getName(),
                        FloatAttr::get(real.getType(), simple));
      std::optional<int64_t> least = leastNumberIn(op, attribute);
      if (!least)
        continue;
      SmallVector<int64_t> numbers = integersOf(attribute.getValue());
      for (int64_t &number : numbers)
        for (int64_t smaller : smallerNumbers(
                 ShapedType::isDynamic(number) ? 0 : std::abs(number), *least))
          if (sites.take()) {
            number = smaller;
            return setIntegers(op, attribute.getName(), numbers);
          }
    }
}

void splatConstants(Draft &draft, Sites &sites) {
  for (Operation *op : draft.ops())
    for (NamedAttribute attribute : attributesOf(op)) {
      auto elements = dyn_cast<ElementsAttr>(attribute.getValue());
      if (!elements || !elements.getElementType().isIntOrIndexOrFloat())
        continue;
      TypedAttr ones = DenseElementsAttr::get(
          elements.getShapedType(),
          Builder(op).getOneAttr(elements.getElementType()));
      if (ones != attribute.getValue() && sites.take())
        op->setAttr(attribute.getName(), ones);
    }
}

} // namespace shapefuzz
