#include "reduce/transform_targets.h"

#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"

namespace shapefuzz {

using namespace mlir;

bool picks(Operation *match, Operation *op) {
  auto filter = dyn_cast_or_null<transform::MatchOp>(match);
  if (!filter)
    return false;
  if (DictionaryAttr marks = filter.getOpAttrsAttr())
    return llvm::all_of(marks, [&](NamedAttribute mark) {
      return op->hasAttr(mark.getName());
    });
  return !filter.getOps() ||
         llvm::is_contained(*filter.getOps(), op->getName().getIdentifier());
}

} // namespace shapefuzz
