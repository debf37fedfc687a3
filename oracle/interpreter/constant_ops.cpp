// Ops whose value is written in the program, and globals.

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

Scalar scalarOf(const llvm::APInt &value) {
  return Scalar::ofInteger(value.getZExtValue());
}

Scalar scalarOf(const llvm::APFloat &value) {
  return Scalar::ofFloat(value.convertToDouble());
}

template <typename Number>
Shaped elementsAs(const Execution &at, ElementsAttr attribute) {
  Shaped value =
      at.create(at.result().type, attribute.getShapedType().getShape());
  auto numbers = attribute.tryGetValues<Number>();
  if (!numbers)
    at.unsupported("its elements are not stored in the program");
  else if (!value.empty() && attribute.isSplat())
    llvm::fill(value.buffer->elements, scalarOf(*numbers->begin()));
  else
    for (auto [element, number] : llvm::zip(value.buffer->elements, *numbers))
      element = scalarOf(number);
  return value;
}

Shaped elementsOf(const Execution &at, ElementsAttr attribute) {
  return at.result().type.isFloat() ? elementsAs<llvm::APFloat>(at, attribute)
                                    : elementsAs<llvm::APInt>(at, attribute);
}

void constant(Execution &at, arith::ConstantOp op) {
  const Datum &value = at.cached([&]() -> Datum {
    if (auto integer = dyn_cast<IntegerAttr>(op.getValue()))
      return {scalarOf(integer.getValue())};
    if (auto real = dyn_cast<FloatAttr>(op.getValue()))
      return {scalarOf(real.getValue())};
    if (isa<BaseMemRefType>(op.getType()))
      at.unsupported("it is a memref");
    return {{}, elementsOf(at, cast<ElementsAttr>(op.getValue()))};
  });
  if (at.result().isShaped)
    at.set(value.shaped);
  else
    at.set(value.scalar);
}

void indexConstant(Execution &at, index::ConstantOp op) {
  at.set(scalarOf(op.getValue()));
}

void boolConstant(Execution &at, index::BoolConstantOp op) {
  at.setIndex(op.getValue());
}

void indexSize(Execution &at, index::SizeOfOp) { at.setIndex(64); }

void poison(Execution &at, ub::PoisonOp op) {
  auto type = dyn_cast<ShapedType>(op.getType());
  if (!type)
    return at.set(Scalar::poison());
  if (isa<BaseMemRefType>(type) || !type.hasStaticShape())
    return at.unsupported("its sizes or address are poison");
  at.set(at.create(at.result().type, type.getShape(), Scalar::poison()));
}

void getGlobal(Execution &at, memref::GetGlobalOp op) {
  memref::GlobalOp global = at.cached([&] {
    return SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
        op, op.getNameAttr());
  });
  MemRefType type = global.getType();
  if (isWorkgroupMemory(type))
    return at.set(workgroupMemRef(at, global, type, type.getShape()));
  if (global.isExternal())
    return at.unsupported("the global is defined elsewhere");
  Shaped &memory = at.machine.globals[global];
  if (!memory.buffer) {
    memory = allocateMemRef(at, type, type.getShape());
    if (auto initial = dyn_cast<ElementsAttr>(global.getInitialValueAttr())) {
      // The initial value is there before any parallel loop starts.
      memory.buffer->isMemory = false;
      at.copy(elementsOf(at, initial), memory);
      memory.buffer->isMemory = true;
    }
    memory.buffer->isConstant = global.getConstant();
  }
  at.set(memory);
}

} // namespace

void addConstantOps(OpTable &table) {
  table.add<constant, indexConstant, boolConstant, indexSize, poison,
            getGlobal>();
}

} // namespace shapefuzz::interpreter
