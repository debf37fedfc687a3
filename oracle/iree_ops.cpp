#include "oracle/iree_ops.h"

#include <numeric>

namespace shapefuzz {

using namespace mlir;

OperandRange operandGroup(Operation *op, unsigned number) {
  ArrayRef<int32_t> sizes =
      op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  return op->getOperands().slice(
      std::reduce(sizes.begin(), sizes.begin() + number), sizes[number]);
}

std::vector<IntegerAssumption> assumptionsOn(Operation *op, unsigned operand) {
  std::vector<IntegerAssumption> all;
  auto lists = op->getAttrOfType<ArrayAttr>("assumptions");
  // Each is like "int.assumption<umin = 1, umax = 9, udiv = 3>".
  for (auto text : cast<ArrayAttr>(lists[operand]).getAsRange<OpaqueAttr>()) {
    IntegerAssumption &read = all.emplace_back();
    for (auto [key, field] :
         {std::pair("umin", &read.least), std::pair("umax", &read.most),
          std::pair("udiv", &read.divisor)})
      text.getAttrData().split(key).second.ltrim(" =").consumeInteger(10,
                                                                      *field);
    read.divisor = std::max<uint64_t>(read.divisor, 1);
  }
  return all;
}

} // namespace shapefuzz
