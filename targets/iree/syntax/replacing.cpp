#include "targets/iree/syntax/replacing.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/IRMapping.h"

namespace shapefuzz {

using namespace mlir;

void replaceByGeneric(Operation *op, ArrayRef<AffineMap> maps) {
  using utils::IteratorType;
  SmallVector<IteratorType> iterators;
  for (unsigned loop = 0; loop < maps.back().getNumDims(); ++loop)
    iterators.push_back(maps.back().isFunctionOfDim(loop)
                            ? IteratorType::parallel
                            : IteratorType::reduction);
  OpBuilder builder(op);
  auto generic =
      linalg::GenericOp::create(builder, op->getLoc(), op->getResultTypes(),
                                op->getOperands().drop_back(),
                                op->getOperands().take_back(), maps, iterators);
  generic.getRegion().takeBody(op->getRegion(0));
  op->replaceAllUsesWith(generic);
  op->erase();
}

Operation *renameOp(Operation *op, StringRef name, unsigned extraRegions) {
  OperationState state(op->getLoc(), name, op->getOperands(),
                       op->getResultTypes(),
                       op->getDiscardableAttrDictionary().getValue());
  if (auto properties =
          dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute()))
    state.addAttributes(properties.getValue());
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);
  for (unsigned added = 0; added < extraRegions; ++added)
    state.addRegion();
  Operation *renamed = OpBuilder(op).create(state);
  op->replaceAllUsesWith(renamed);
  op->erase();
  return renamed;
}

SmallVector<Value> inlineBody(OpBuilder &builder, Block &body,
                              ValueRange arguments) {
  IRMapping mapping;
  mapping.map(body.getArguments(), arguments);
  for (Operation &op : llvm::drop_end(body))
    builder.clone(op, mapping);
  return llvm::map_to_vector(body.back().getOperands(), [&](Value value) {
    return mapping.lookupOrDefault(value);
  });
}

} // namespace shapefuzz
