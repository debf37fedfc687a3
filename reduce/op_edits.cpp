#include "reduce/op_edits.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr StringLiteral kFunctionType = "function_type";

FunctionType signatureOf(Operation *op) {
  auto type = op->getAttrOfType<TypeAttr>(kFunctionType);
  return type ? dyn_cast<FunctionType>(type.getValue()) : nullptr;
}

DictionaryAttr unregisteredProperties(Operation *op) {
  return op->isRegistered()
             ? nullptr
             : dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
}

template <typename Entry>
SmallVector<Entry> without(ArrayRef<Entry> list, size_t position) {
  SmallVector<Entry> entries(list);
  if (position < entries.size())
    entries.erase(entries.begin() + position);
  return entries;
}

void appendEmptyDictionary(Operation *op, StringRef name) {
  if (auto old = op->getAttrOfType<ArrayAttr>(name)) {
    SmallVector<Attribute> entries(old.getValue());
    entries.push_back(DictionaryAttr::get(op->getContext()));
    op->setAttr(name, ArrayAttr::get(op->getContext(), entries));
  }
}

} // namespace

bool isTerminator(Operation *op) {
  if (op->isRegistered())
    return op->hasTrait<OpTrait::IsTerminator>();
  return !op->getNextNode() && op->getNumResults() == 0 &&
         op->getNumRegions() == 0 &&
         op->getParentOp()->getName().getStringRef() !=
             ModuleOp::getOperationName();
}

bool isInTransformDialect(Operation *op) {
  return op->getName().getDialectNamespace() == "transform";
}

bool onlyFindsOps(Operation *op) {
  return llvm::is_contained({"transform.structured.match", "transform.cast"},
                            op->getName().getStringRef());
}

bool isFunction(Operation *op) {
  if (op->getNumRegions() != 1 || op->getRegion(0).empty() ||
      isInTransformDialect(op))
    return false;
  FunctionType signature = signatureOf(op);
  return signature &&
         signature.getNumInputs() == op->getRegion(0).getNumArguments();
}

Operation *functionAround(Operation *op) {
  do
    op = op->getParentOp();
  while (op && !isFunction(op));
  return op;
}

Operation *returnOf(Operation *function) {
  Region &body = function->getRegion(0);
  return body.hasOneBlock() && !body.front().empty() &&
                 isTerminator(&body.front().back())
             ? &body.front().back()
             : nullptr;
}

Value addFunctionArgument(Operation *function, Type type) {
  Value argument = function->getRegion(0).addArgument(type, function->getLoc());
  appendEmptyDictionary(function, "arg_attrs");
  updateSignature(function);
  return argument;
}

void eraseFunctionArgument(Operation *function, unsigned number) {
  function->getRegion(0).eraseArgument(number);
  eraseListEntry(function, "arg_attrs", number);
  updateSignature(function);
}

void addReturnedValue(Operation *function, Value value) {
  Operation *terminator = returnOf(function);
  terminator->insertOperands(terminator->getNumOperands(), value);
  appendEmptyDictionary(function, "res_attrs");
}

void eraseReturnedValue(Operation *function, unsigned number) {
  returnOf(function)->eraseOperand(number);
  eraseListEntry(function, "res_attrs", number);
}

void updateSignature(Operation *function) {
  Operation *terminator = returnOf(function);
  function->setAttr(
      kFunctionType,
      TypeAttr::get(FunctionType::get(
          function->getContext(), function->getRegion(0).getArgumentTypes(),
          terminator ? TypeRange(terminator->getOperands())
                     : TypeRange(signatureOf(function).getResults()))));
}

SmallVector<NamedAttribute> attributesOf(Operation *op) {
  SmallVector<NamedAttribute> attributes(op->getAttrDictionary().getValue());
  if (DictionaryAttr properties = unregisteredProperties(op))
    llvm::append_range(attributes, properties);
  return attributes;
}

void removeAttribute(Operation *op, StringRef name) {
  DictionaryAttr properties = unregisteredProperties(op);
  if (!properties || !properties.contains(name)) {
    op->removeAttr(name);
    return;
  }
  NamedAttrList rest(properties);
  rest.erase(name);
  (void)op->setPropertiesFromAttribute(
      rest.empty() ? nullptr : rest.getDictionary(op->getContext()), nullptr);
}

void eraseListEntry(Operation *op, StringRef name, size_t position) {
  Builder builder(op);
  if (auto list = op->getAttrOfType<ArrayAttr>(name))
    op->setAttr(name, builder.getArrayAttr(without(list.getValue(), position)));
  else if (auto numbers = op->getAttrOfType<DenseI64ArrayAttr>(name))
    setIntegers(op, name, without(numbers.asArrayRef(), position));
  else if (auto flags = op->getAttrOfType<DenseBoolArrayAttr>(name))
    op->setAttr(name, builder.getDenseBoolArrayAttr(
                          without(flags.asArrayRef(), position)));
}

SmallVector<int64_t> integersOf(Attribute attribute) {
  if (auto dense = dyn_cast_or_null<DenseI64ArrayAttr>(attribute))
    return llvm::to_vector(dense.asArrayRef());
  auto list = dyn_cast_or_null<ArrayAttr>(attribute);
  SmallVector<int64_t> integers;
  for (Attribute entry : list ? list.getValue() : ArrayRef(attribute)) {
    auto integer = dyn_cast_or_null<IntegerAttr>(entry);
    if (!integer || integer.getValue().getBitWidth() > 64)
      return {};
    integers.push_back(integer.getValue().getSExtValue());
  }
  return integers;
}

void setIntegers(Operation *op, StringRef name, ArrayRef<int64_t> integers) {
  Builder builder(op);
  Attribute old = op->getAttr(name);
  if (isa<DenseI64ArrayAttr>(old))
    op->setAttr(name, builder.getDenseI64ArrayAttr(integers));
  else if (isa<ArrayAttr>(old))
    op->setAttr(name, builder.getI64ArrayAttr(integers));
  else if (!integers.empty())
    op->setAttr(name, builder.getIntegerAttr(cast<IntegerAttr>(old).getType(),
                                             integers.front()));
}

void eraseOperand(Operation *op, unsigned number) {
  constexpr StringLiteral kSegments = "operandSegmentSizes";
  op->eraseOperand(number);
  auto old = op->getAttrOfType<DenseI32ArrayAttr>(kSegments);
  if (!old)
    return;
  SmallVector<int32_t> sizes(old.asArrayRef());
  unsigned end = 0;
  for (int32_t &size : sizes) {
    end += size;
    if (number < end) {
      --size;
      break;
    }
  }
  op->setAttr(kSegments, DenseI32ArrayAttr::get(op->getContext(), sizes));
}

Operation *eraseResult(Operation *op, unsigned number) {
  SmallVector<Value> kept(op->getResults());
  kept.erase(kept.begin() + number);
  Operation *smaller = OpBuilder(op).insert(Operation::create(
      op->getLoc(), op->getName(), TypeRange(kept), op->getOperands(),
      op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
      op->getSuccessors(), op->getNumRegions()));
  for (auto [to, from] : llvm::zip(smaller->getRegions(), op->getRegions()))
    to.takeBody(from);
  for (auto [from, to] : llvm::zip(kept, smaller->getResults()))
    from.replaceAllUsesWith(to);
  op->erase();
  return smaller;
}

} // namespace shapefuzz
