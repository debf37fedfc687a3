#include "generator/ops/structured.h"

#include "generator/ops/arithmetic.h"
#include "generator/ops/operands.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz {

using namespace mlir;

static SmallVector<Type> resultTypesFor(ValueRange inits) {
  return llvm::filter_to_vector(inits.getTypes(), llvm::IsaPred<TensorType>);
}

static Block *addBodyBlock(ProgramBuilder &b, Operation *op) {
  Block *block = &op->getRegion(0).emplaceBlock();
  for (Value operand : op->getOperands())
    block->addArgument(elementTypeOf(operand), b.getLoc());
  return block;
}

void buildBody(ProgramBuilder &b, Operation *op, BodyBuilder body) {
  Block *block = addBodyBlock(b, op);
  ProgramBuilder::Scope scope(b, block);
  linalg::YieldOp::create(b, body(SmallVector<Value>(block->getArguments())));
}

ValueRange buildGeneric(ProgramBuilder &b, const Structure &structure,
                        BodyBuilder body) {
  SmallVector<utils::IteratorType> iterators;
  for (unsigned loop : llvm::seq(structure.maps.back().getNumDims()))
    iterators.push_back(structure.maps.back().isFunctionOfDim(loop)
                            ? utils::IteratorType::parallel
                            : utils::IteratorType::reduction);
  auto op = linalg::GenericOp::create(b, resultTypesFor(structure.inits),
                                      structure.inputs, structure.inits,
                                      structure.maps, iterators);
  buildBody(b, op, body);
  for (auto [result, init] : llvm::zip(op.getResults(), structure.inits))
    b.shaped(result, b.shapeOf(init));
  return op.getResults();
}

Value buildNamed(ProgramBuilder &b, StringRef name, ValueRange inputs,
                 Value init, ArrayRef<NamedAttribute> attributes) {
  OperationState state(b.getLoc(), name, inputs, resultTypesFor(init),
                       attributes);
  state.addOperands(init);
  state.addAttribute("operandSegmentSizes",
                     b.getDenseI32ArrayAttr({int32_t(inputs.size()), 1}));
  state.addRegion();
  Operation *op = b.create(state);

  Block *block = addBodyBlock(b, op);
  ProgramBuilder::Scope scope(b, block);
  cast<linalg::LinalgDialect>(op->getDialect())
      ->getRegionBuilder(name)(b, *block, attributes, {});
  return op->getNumResults() == 0 ? Value()
                                  : b.shaped(op->getResult(0), b.shapeOf(init));
}

Value buildElementwise(ProgramBuilder &b, ValueRange inputs, Value init,
                       bool readsInit) {
  Structure structure{inputs, {init}};
  structure.maps.assign(inputs.size() + 1,
                        b.getMultiDimIdentityMap(b.shapeOf(init).size()));
  ValueRange results = buildGeneric(b, structure, [&](ArrayRef<Value> scalars) {
    return SmallVector<Value>{
        mix(b, scalars.drop_back(readsInit ? 0 : 1), elementTypeOf(init))};
  });
  return results.empty() ? Value() : results.front();
}

Value accumulator(ProgramBuilder &b, ArrayRef<int64_t> shape,
                  Type elementType) {
  bool fromZero = b.choose.chance(b.style.zeroInitPercent);
  if (!fromZero && b.choose.chance(45))
    return operandOf(b, shape, elementType);
  Value start = fromZero ? b.constant(numberAttr(elementType, 0))
                         : drawConstant(b, elementType);
  return buildNamed(b, linalg::FillOp::getOperationName(), start,
                    b.emptyTensor(shape, elementType));
}

Shape firstLoops(int64_t count) { return llvm::to_vector<6>(llvm::seq(count)); }

AffineMap mapOnto(ProgramBuilder &b, int64_t numLoops, ArrayRef<int64_t> used) {
  return AffineMap::getMultiDimMapWithTargets(
      numLoops, llvm::to_vector_of<unsigned>(used), b.getContext());
}

Shape shapeUnder(AffineMap map, ArrayRef<int64_t> loops) {
  SmallVector<Interval> dims;
  for (int64_t size : loops)
    dims.push_back({0, size - 1});
  Shape shape;
  for (AffineExpr expr : map.getResults())
    shape.push_back(intervalOf(expr, dims).high + 1);
  return shape;
}

} // namespace shapefuzz
