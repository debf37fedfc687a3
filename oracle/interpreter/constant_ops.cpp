// Ops whose value is written in the program, and globals.

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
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
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
    ShapedType type = resource.getType();
    ArrayRef<char> bytes = resource.getData();
    // A dense attribute packs its i1s, and a resource does not.
    if (!type.getElementType().isInteger(1) &&
        std::ssize(bytes) ==
            type.getNumElements() * at.result().type.byteSize())
      attribute = DenseElementsAttr::getFromRawBuffer(type, bytes);
  }
  return at.result().type.isFloat() ? elementsAs<llvm::APFloat>(at, attribute)
                                    : elementsAs<llvm::APInt>(at, attribute);
}

/// The attribute as a value of the result's type. A scalar has rank 0.
Shaped valueOf(const Execution &at, Attribute attribute) {
  ElementType type = at.result().type;
  if (auto integer = dyn_cast_if_present<IntegerAttr>(attribute))
    return at.create(type, {}, scalarOf(integer.getValue()));
  if (auto real = dyn_cast_if_present<FloatAttr>(attribute))
    return at.create(type, {}, scalarOf(real.getValue()));
  if (auto elements = dyn_cast_if_present<ElementsAttr>(attribute))
    return elementsOf(at, elements);
  at.unsupported("its value is not stored in the program");
  return at.create(type, {});
}

void constant(Execution &at) {
  const Shaped &value = at.cached([&] {
    if (isa<BaseMemRefType>(at.result().value.getType()))
      at.unsupported("it is a memref");
    return valueOf(at, at.instruction.op->getAttr("value"));
  });
  if (at.result().isShaped)
    at.set(value);
  else if (!at.failed())
    at.set(value[0]);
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

/// The `util.global` that a load or store names.
Operation *ireeGlobalOf(const Execution &at) {
  return at.cached([&] {
    Operation *op = at.instruction.op;
    return SymbolTable::lookupSymbolIn(
        op->getParentOfType<ModuleOp>(),
        op->getAttrOfType<SymbolRefAttr>("global"));
  });
}

Shaped initialValueOf(const Execution &at, Operation *global) {
  Attribute initial = global->getAttr("initial_value");
  auto foreign = dyn_cast_if_present<OpaqueAttr>(initial);
  if (foreign && foreign.getAttrData().starts_with("uninitialized"))
    return at.create(at.result().type,
                     at.result().staticSizes.value_or(Indices()));
  if (initial)
    return valueOf(at, initial);
  if (at.result().isShaped)
    at.undefined("nothing has been stored in the global");
  return at.create(at.result().type, {}, Scalar());
}

void loadIreeGlobal(Execution &at) {
  Operation *global = ireeGlobalOf(at);
  Shaped &value = at.machine.globals[global];
  if (!value.buffer)
    value = initialValueOf(at, global);
  at.set(value);
}

void storeIreeGlobal(Execution &at) {
  at.machine.globals[ireeGlobalOf(at)] =
      at.asShaped(at.instruction.op->getOperand(0));
}

} // namespace

void addConstantOps(OpTable &table) {
  for (llvm::StringRef name :
       {"arith.constant", "flow.tensor.constant",
        "flow.tensor.dynamic_constant", "util.unfoldable_constant"})
    table.add(name, constant);
  table.add("util.global.load", loadIreeGlobal);
  table.add("util.global.store", storeIreeGlobal);
  table.add<indexConstant, boolConstant, indexSize, poison, getGlobal>();
}

} // namespace shapefuzz::interpreter
