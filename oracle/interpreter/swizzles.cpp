#include "oracle/interpreter/swizzles.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz::interpreter {

// IREE loads straight into LDS only under an `xor_shuffle`. That has the widths
// of a row and of a group, and may have the stride of the rows and the number
// of those that share a pattern.
void noteSwizzle(const Execution &at, const Shaped &view,
                 mlir::Attribute swizzle) {
  auto opaque = llvm::dyn_cast_if_present<mlir::OpaqueAttr>(swizzle);
  llvm::StringRef text = opaque ? opaque.getAttrData() : "";
  if (at.failed() || !text.consume_front("xor_shuffle<") ||
      !text.consume_back(">"))
    return;
  std::array<int32_t, 4> numbers = {};
  for (int32_t &number : numbers) {
    llvm::to_integer(text.split(',').first.trim(), number);
    text = text.split(',').second;
  }
  auto [row, group, stride, rowsPerPhase] = numbers;
  if (group <= 0 || row < group || stride < 0)
    return at.unsupported("its swizzle is not known");
  int64_t begin = view.offset;
  int64_t end = begin + view.count();
  auto &ranges = view.buffer->swizzledRanges;
  std::erase_if(ranges, [&](const Buffer::SwizzledRange &older) {
    return older.begin < end && begin < older.end;
  });
  ranges.push_back(
      {begin, end, row, group,
       int64_t{stride ? stride : row} * std::max(rowsPerPhase, 1)});
}

} // namespace shapefuzz::interpreter
