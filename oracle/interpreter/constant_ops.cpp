// Ops whose value is written in the program, and globals.

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/globals.h"
#include "oracle/interpreter/memrefs.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/wide_floats.h"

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
Shaped elementsAs(const Execution &at, ElementsAttr attribute,
                  ElementType type) {
  Shaped value = at.create(type, attribute.getShapedType().getShape());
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

Shaped elementsOf(const Execution &at, ElementsAttr attribute,
                  ElementType type) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute)) {
    ShapedType shaped = resource.getType();
    ArrayRef<char> bytes = resource.getData();
    // A dense attribute packs its i1s, and a resource does not.
    if (type.width != 1 &&
        std::ssize(bytes) == shaped.getNumElements() * type.byteSize())
      attribute = DenseElementsAttr::getFromRawBuffer(shaped, bytes);
  }
  return type.isFloat() ? elementsAs<llvm::APFloat>(at, attribute, type)
                        : elementsAs<llvm::APInt>(at, attribute, type);
}

Shaped declaredValueOf(const Execution &at, Attribute attribute,
                       ElementType type) {
  if (auto integer = dyn_cast_if_present<IntegerAttr>(attribute))
    return at.create(type, {}, scalarOf(integer.getValue()));
  if (auto real = dyn_cast_if_present<FloatAttr>(attribute))
    return at.create(type, {}, scalarOf(real.getValue()));
  if (auto elements = dyn_cast_if_present<ElementsAttr>(attribute))
    return elementsOf(at, elements, type);
  at.unsupported("its value is not stored in the program");
  return at.create(type, {});
}

/// The attribute as a value whose elements are declared as `type`. A scalar has
/// rank 0.
Shaped valueOf(const Execution &at, Attribute attribute, ElementType type) {
  Shaped value = declaredValueOf(at, attribute, type);
  if (at.machine.options.widening) {
    value.buffer->type = widen(type);
    for (Scalar &element : value.buffer->elements)
      element = addNoiseToConstant(at, element, type);
  }
  return value;
}

void constant(Execution &at) {
  // A larger one is not kept beyond its last use.
  constexpr int64_t kMostCachedElements = 1 << 16;
  auto compute = [&] {
    if (isa<BaseMemRefType>(at.result().value.getType()))
      at.unsupported("it is a memref");
    return valueOf(at, at.instruction.op->getAttr("value"),
                   at.result().declared);
  };
  if (at.result().staticSizes &&
      countElements(*at.result().staticSizes) > kMostCachedElements)
    return at.set(compute());
  const Shaped &value = at.cached(compute);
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

Shaped initialMemoryOf(const Execution &at, memref::GlobalOp global) {
  MemRefType type = global.getType();
  Shaped memory = allocateMemRef(at, type, type.getShape());
  if (auto initial = dyn_cast<ElementsAttr>(global.getInitialValueAttr())) {
    // The initial value is there before any parallel loop starts.
    memory.buffer->isMemory = false;
    at.copy(valueOf(at, initial, *ElementType::of(type.getElementType())),
            memory);
    memory.buffer->isMemory = true;
  }
  memory.buffer->isConstant = global.getConstant();
  memory.buffer->isGlobal = true;
  return memory;
}

Type typeOfGlobal(Operation *global) {
  auto type = global->getAttrOfType<TypeAttr>("type");
  return type ? type.getValue() : NoneType::get(global->getContext());
}

Shaped initialValueOf(const Execution &at, Operation *global) {
  auto shaped = dyn_cast<ShapedType>(typeOfGlobal(global));
  std::optional<ElementType> type =
      ElementType::of(getElementTypeOrSelf(typeOfGlobal(global)));
  if (!type) {
    at.unsupported("the global's type is not known");
    return at.create(ElementType{}, {});
  }
  Attribute initial = global->getAttr("initial_value");
  auto foreign = dyn_cast_if_present<OpaqueAttr>(initial);
  if (initial &&
      !(foreign && foreign.getAttrData().starts_with("uninitialized")))
    return valueOf(at, initial, *type);
  if (at.machine.options.widening)
    type = widen(*type);
  if (initial)
    return at.create(*type, shaped ? shaped.getShape() : Indices());
  if (shaped)
    at.undefined("nothing has been stored in the global");
  return at.create(*type, {}, Scalar());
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
  at.set(contentsOfGlobal(at, global));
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

void loadIreeGlobal(Execution &at) {
  at.set(contentsOfGlobal(at, ireeGlobalOf(at)));
}

void storeIreeGlobal(Execution &at) {
  at.machine.globals[ireeGlobalOf(at)] =
      at.asShaped(at.instruction.op->getOperand(0));
}

} // namespace

bool isPublicGlobal(Operation *op) {
  auto global = dyn_cast<memref::GlobalOp>(op);
  if (global ? global.isExternal() || isWorkgroupMemory(global.getType())
             : op->getName().getStringRef() != "util.global")
    return false;
  return SymbolTable::getSymbolVisibility(op) ==
             SymbolTable::Visibility::Public &&
         ElementType::of(getElementTypeOrSelf(typeOfGlobal(op)));
}

Shaped contentsOfGlobal(const Execution &at, Operation *global) {
  Shaped &contents = at.machine.globals[global];
  if (auto memory = dyn_cast<memref::GlobalOp>(global); !contents.buffer)
    contents =
        memory ? initialMemoryOf(at, memory) : initialValueOf(at, global);
  return contents;
}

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
