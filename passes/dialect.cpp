#include "passes/dialect.h"

namespace shapefuzz {

using namespace mlir;

ArrayRef<int64_t> perLoop(Operation *op, StringRef name) {
  auto entries = op->getAttrOfType<DenseI64ArrayAttr>(name);
  return entries ? entries.asArrayRef() : ArrayRef<int64_t>();
}

void setPerLoop(Operation *op, StringRef name, ArrayRef<int64_t> entries) {
  op->setAttr(name, DenseI64ArrayAttr::get(op->getContext(), entries));
}

SfDialect::SfDialect(MLIRContext *context)
    : Dialect(getDialectNamespace(), context, TypeID::get<SfDialect>()) {
  addOperations<OpaqueOp>();
}

LogicalResult SfDialect::verifyOperationAttribute(Operation *op,
                                                  NamedAttribute attribute) {
  StringRef name = attribute.getName();
  if (name != kWaveTileAttr && name != kLanesAttr)
    return success();
  auto linalgOp = dyn_cast<linalg::LinalgOp>(op);
  if (!linalgOp || !isa<DenseI64ArrayAttr>(attribute.getValue()))
    return op->emitOpError() << name << " must be an i64 array on a linalg op";
  ArrayRef<int64_t> entries = perLoop(op, name);
  if (entries.size() != linalgOp.getNumLoops())
    return op->emitOpError()
           << "has " << linalgOp.getNumLoops() << " loops, but " << name
           << " has " << entries.size() << " entries";
  int64_t least = name == kLanesAttr ? 1 : 0;
  if (llvm::any_of(entries, [&](int64_t entry) { return entry < least; }))
    return op->emitOpError() << name << " has an entry below " << least;
  return success();
}

OpaqueOp OpaqueOp::create(OpBuilder &builder, Value value) {
  OperationState state(value.getLoc(), getOperationName(), value,
                       value.getType());
  return cast<OpaqueOp>(builder.create(state));
}

Rules &rulesOf(MLIRContext *context) {
  return context->getOrLoadDialect<SfDialect>()->rules;
}

} // namespace shapefuzz
