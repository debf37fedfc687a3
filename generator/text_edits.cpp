#include "generator/text_edits.h"

#include "core/tensor.h"
#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

constexpr int64_t kSmallExtent = 16;

/// Whether the number between these two is an extent, or may stand for one: in
/// a shape, in a list of static sizes, or as an index.
bool isExtent(StringRef before, StringRef after) {
  if (after.starts_with('x'))
    return before.ends_with('<') || before.ends_with('x');
  StringRef attribute = before.take_back(256).rsplit(" = array<i64:").first;
  bool isInList =
      !before.take_back(256).rsplit(" = array<i64:").second.contains('>') &&
      before.ends_with(' ');
  return (isInList && (attribute.ends_with("static_sizes") ||
                       attribute.ends_with("static_output_shape") ||
                       attribute.ends_with("staticUpperBound"))) ||
         (before.ends_with("value = ") && after.starts_with(" : index"));
}

/// The text with each extent as `change` gives it.
std::string resize(StringRef text,
                   llvm::function_ref<int64_t(int64_t)> change) {
  std::string edited;
  for (StringRef rest = text; !rest.empty();) {
    edited += rest.take_until(llvm::isDigit);
    rest = rest.drop_until(llvm::isDigit);
    StringRef digits = rest.take_while(llvm::isDigit);
    StringRef before = text.drop_back(rest.size());
    rest = rest.drop_front(digits.size());
    int64_t extent = 0;
    edited +=
        !digits.getAsInteger(10, extent) && extent > 1 && isExtent(before, rest)
            ? std::to_string(change(extent))
            : digits.str();
  }
  return edited;
}

std::string changeElementType(StringRef text, Choices &choose) {
  std::vector<StringRef> family =
      choose.chance(70) ? std::vector<StringRef>{"f16", "f32", "bf16"}
                        : std::vector<StringRef>{"i8", "i16", "i32"};
  choose.shuffle(family);
  std::ranges::partition(family,
                         [&](StringRef type) { return text.contains(type); });
  std::string edited = text.str();
  for (auto [start, end] :
       {std::pair("x", ""), {"<", ">"}, {" ", ""}, {"(", ""}})
    edited = llvm::join(llvm::split(edited, (start + family[0] + end).str()),
                        (start + family[1] + end).str());
  return edited;
}

} // namespace

std::string editForeignSeed(StringRef text, Choices &choose) {
  Shape extents;
  resize(text, [&](int64_t extent) { return extents.emplace_back(extent); });
  if (extents.empty() || choose.chance(20))
    return changeElementType(text, choose);
  if (int64_t divisor = choose.pick({2, 4, 16});
      *llvm::max_element(extents) > kSmallExtent * divisor && choose.chance(40))
    return resize(text, [&](int64_t extent) {
      return extent > kSmallExtent * divisor ? extent / divisor : extent;
    });
  int64_t old = choose.pick(extents);
  int64_t chosen = choose.pick<int64_t>(
      {1, choose.between(2, 9), old - 1, old + 1, old / 2, old / 2 + 1,
       old < kSmallExtent ? 2 * old : choose.between(17, 130)});
  return resize(
      text, [&](int64_t extent) { return extent == old ? chosen : extent; });
}

} // namespace shapefuzz
