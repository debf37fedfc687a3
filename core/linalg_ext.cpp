#include "core/linalg_ext.h"

#include "mlir/IR/DialectImplementation.h"

namespace shapefuzz {

using namespace mlir;

static constexpr StringLiteral kHead = "shapefuzz.head";

namespace {

struct Form {
  StringRef name;
  unsigned inputs;
  unsigned results;
  /// Of its region, which yields one value. Zero for no region.
  unsigned regionArguments;
  /// In sorted order.
  std::vector<StringRef> attributes;
};

const Form kForms[] = {
    {"arg_compare", 1, 2, 2, {"dimension"}},
    {"attention", 4, 1, 1, {"indexing_maps"}},
    {"attention", 5, 1, 1, {"indexing_maps"}},
    {"gather", 2, 1, 0, {"dimension_map"}},
    {"scan", 1, 2, 2, {"dimension", "inclusive"}},
    {"scatter", 2, 1, 2, {"dimension_map", "unique_indices"}},
    {"sort", 1, 1, 2, {"dimension", "operandSegmentSizes"}},
    {"sort", 2, 2, 4, {"dimension", "operandSegmentSizes"}},
    {"topk", 1, 2, 2, {"dimension"}}};

int64_t rankOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type ? type.getRank() : -1;
}

bool fitsMaps(Operation *op, ArrayAttr maps) {
  return maps &&
         llvm::equal(
             maps, op->getOperands(), [&](Attribute attribute, Value operand) {
               auto map = dyn_cast<AffineMapAttr>(attribute);
               return map && map.getValue().isProjectedPermutation() &&
                      map.getValue().getNumDims() ==
                          cast<AffineMapAttr>(maps[0])
                              .getValue()
                              .getNumDims() &&
                      (operand == op->getOperand(3)
                           ? isa<FloatType>(operand.getType()) &&
                                 map.getValue().getNumResults() == 0
                           : rankOf(operand) == map.getValue().getNumResults());
             });
}

bool fitsAttribute(Operation *op, NamedAttribute attribute) {
  StringRef name = op->getName().stripDialect();
  Attribute value = attribute.getValue();
  int64_t rank = rankOf(op->getOperand(name == "scatter" ? 2 : 0));
  if (attribute.getName() == "indexing_maps")
    return fitsMaps(op, dyn_cast<ArrayAttr>(value));
  if (llvm::any_of(op->getOperands(),
                   [](Value operand) { return rankOf(operand) < 0; }))
    return false;
  if (attribute.getName() == "dimension_map") {
    auto dims = dyn_cast<DenseI64ArrayAttr>(value);
    return dims && dims.size() <= rank &&
           llvm::all_of(
               dims.asArrayRef(),
               [&](int64_t dim) { return 0 <= dim && dim < dims.size(); }) &&
           rankOf(op->getOperand(name == "scatter" ? 0 : 2)) ==
               rankOf(op->getOperand(1)) - 1 + rank - dims.size();
  }
  if (attribute.getName() == "operandSegmentSizes")
    return value ==
           DenseI32ArrayAttr::get(op->getContext(),
                                  SmallVector<int32_t>(2, op->getNumResults()));
  if (attribute.getName() != "dimension")
    return isa<BoolAttr>(value);
  // The last results of these two lack the dimension.
  size_t reduced = name == "arg_compare" ? 2 : name == "scan";
  auto dim = dyn_cast<IntegerAttr>(value);
  return dim && dim.getValue().ult(rank) &&
         llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
           return rankOf(operand.get()) ==
                  rank - (operand.getOperandNumber() + reduced >=
                          op->getNumOperands());
         });
}

bool hasForm(Operation *op, const Form &form) {
  if (op->getName().stripDialect() != form.name ||
      op->getNumResults() != form.results ||
      op->getNumOperands() != form.inputs + form.results ||
      op->getNumRegions() != (form.regionArguments > 0) ||
      op->getOperands().take_back(form.results).getTypes() !=
          op->getResultTypes() ||
      op->getPropertiesAsAttribute() ||
      !llvm::equal(op->getAttrs(), form.attributes,
                   [&](NamedAttribute attribute, StringRef name) {
                     return attribute.getName() == name &&
                            fitsAttribute(op, attribute);
                   }))
    return false;
  return llvm::all_of(op->getRegions(), [&](Region &region) {
    return region.hasOneBlock() &&
           region.getNumArguments() == form.regionArguments &&
           !region.front().empty() &&
           region.front().back().getName().stripDialect() == "yield" &&
           region.front().back().getNumOperands() == 1;
  });
}

} // namespace

LogicalResult LinalgExtDialect::checkForm(Operation *op) {
  if (!isa_and_present<LinalgExtDialect>(op->getDialect()) ||
      (op->getName().stripDialect() == "yield" && op->getNumResults() == 0 &&
       isa_and_present<LinalgExtDialect>(op->getParentOp()->getDialect())) ||
      llvm::any_of(kForms, [&](const Form &form) { return hasForm(op, form); }))
    return success();
  return op->emitOpError("has a form that only IREE reads");
}

LinalgExtDialect::LinalgExtDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<LinalgExtDialect>()) {
  allowUnknownOperations();
}

Attribute LinalgExtDialect::parseAttribute(DialectAsmParser &parser,
                                           Type type) const {
  return OpaqueAttr::get(StringAttr::get(getContext(), getNamespace()),
                         parser.getFullSymbolSpec(),
                         type ? type : NoneType::get(getContext()));
}

static void printCustomForm(Operation *op, OpAsmPrinter &printer) {
  printer << ' ' << op->getAttrOfType<StringAttr>(kHead).getValue();
  OperandRange operands = op->getOperands();
  for (auto [name, group] :
       {std::pair("ins", operands.drop_back(op->getNumResults())),
        {"outs", operands.take_back(op->getNumResults())}})
    if (!group.empty())
      printer << ' ' << name << '(' << group << " : " << group.getTypes()
              << ')';
  for (Region &region : op->getRegions()) {
    printer << ' ';
    printer.printRegion(region);
  }
  printer << " -> " << op->getResultTypes();
}

llvm::unique_function<void(Operation *, OpAsmPrinter &)>
LinalgExtDialect::getOperationPrinter(Operation *op) const {
  if (op->getAttrOfType<StringAttr>(kHead))
    return printCustomForm;
  return nullptr;
}

void LinalgExtDialect::useCustomForm(Operation *op, StringRef head) {
  op->setDiscardableAttr(kHead, StringAttr::get(op->getContext(), head));
}

} // namespace shapefuzz
