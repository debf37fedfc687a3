#include "core/tensor_text.h"

#include "core/limits.h"
#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

using llvm::createStringError;
using llvm::StringRef;

namespace {

llvm::Expected<uint64_t> parseElement(StringRef text, ElementType type) {
  // APFloat overruns its stack on a fraction of some 17,000 digits.
  if (text.size() > kMaxNumberLength)
    return createStringError("a number has more than " +
                             llvm::Twine(kMaxNumberLength) + " characters");
  auto refuse = [&] {
    return createStringError("'" + text + "' is not a value of type " +
                             type.str());
  };
  if (type.isFloat()) {
    // APFloat dies on a sign or a NaN that a small float lacks.
    llvm::APFloat value(type.isSmallFloat() ? llvm::APFloat::IEEEdouble()
                                            : type.semantics());
    auto status =
        value.convertFromString(text, llvm::APFloat::rmNearestTiesToEven);
    if (llvm::errorToBool(status.takeError()) ||
        (*status & llvm::APFloat::opOverflow))
      return refuse();
    if (!type.isSmallFloat())
      return value.bitcastToAPInt().getZExtValue();
    double given = value.convertToDouble();
    uint64_t bits = type.fromDouble(given);
    double kept = type.toDouble(bits);
    double largest =
        llvm::APFloat::getLargest(type.semantics()).convertToDouble();
    bool fits = std::isfinite(given)
                    ? std::abs(static_cast<float>(given)) <= largest &&
                          given * kept >= 0 && (given != 0 || kept == 0)
                    : given == kept || (std::isnan(given) && std::isnan(kept));
    if (!fits)
      return refuse();
    return bits;
  }
  // Integers are signless, so both readings of the width are in range.
  int64_t asSigned = 0;
  uint64_t asUnsigned = 0;
  if (!text.getAsInteger(10, asSigned) && llvm::isIntN(type.width, asSigned))
    return type.fromInteger(asSigned);
  if (!text.getAsInteger(10, asUnsigned) &&
      llvm::isUIntN(type.width, asUnsigned))
    return asUnsigned;
  return refuse();
}

/// A tensor of the type "2x3xi32" that has no elements yet.
llvm::Expected<Tensor> parseType(StringRef text) {
  Tensor tensor;
  StringRef rest = text;
  bool wellFormed = true;
  for (int64_t size = 0; wellFormed && !rest.consumeInteger(10, size);) {
    tensor.shape.push_back(size);
    wellFormed = size >= 0 && rest.consume_front("x");
  }
  std::optional<ElementType> type = ElementType::parse(rest);
  if (!wellFormed || !type)
    return createStringError("'" + text +
                             "' is not a shape and type like 2x3xi32");
  if (tensor.shape.size() > kMaxRank)
    return createStringError("the shape has more than " +
                             llvm::Twine(kMaxRank) + " dimensions");
  tensor.type = *type;
  return tensor;
}

} // namespace

llvm::Expected<Tensor> parseTensor(StringRef text, ElementType bareType) {
  Tensor tensor{bareType};
  unsigned alias = consumeAliasPrefix(text);
  if (text.contains('=')) {
    auto [type, values] = text.split('=');
    if (llvm::Error error = parseType(type.trim()).moveInto(tensor))
      return error;
    text = values;
  }
  tensor.alias = alias;
  std::string typeName = formatType(tensor.shape, tensor.type);
  std::optional<int64_t> count = countElements(tensor.shape);
  if (!count)
    return createStringError(typeName + " has more than " +
                             llvm::Twine(kMaxTensorElements) + " elements");

  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \t\r\n,[]");
  for (StringRef word : words)
    if (llvm::Error error = parseElement(word, tensor.type)
                                .moveInto(tensor.elements.emplace_back()))
      return error;
  if (words.size() == 1)
    tensor.elements.assign(*count, uint64_t{tensor.elements.front()});
  if (std::ssize(tensor.elements) != *count)
    return createStringError(llvm::formatv("{0} takes {1} value{2}, not {3}",
                                           typeName, *count,
                                           *count == 1 ? "" : "s", words.size())
                                 .str());
  return tensor;
}

std::string formatTensor(const Tensor &tensor,
                         llvm::function_ref<std::string(size_t)> element) {
  std::string text =
      aliasPrefix(tensor.alias) + formatType(tensor.shape, tensor.type) + "=";
  // The number of elements inside each level of brackets.
  Shape spans;
  for (size_t dim = 1; dim < tensor.shape.size(); ++dim)
    spans.push_back(countElements(llvm::ArrayRef(tensor.shape).drop_front(dim))
                        .value_or(1));
  auto bracketsAt = [&](int64_t position) {
    return llvm::count_if(spans,
                          [&](int64_t span) { return position % span == 0; });
  };
  for (auto [position, bits] : llvm::enumerate(tensor.elements)) {
    size_t opened = bracketsAt(position);
    if (position > 0 && opened == 0)
      text += ' ';
    text.append(opened, '[');
    text += element ? element(position) : tensor.type.format(bits);
    text.append(bracketsAt(position + 1), ']');
  }
  return text;
}

std::string aliasPrefix(unsigned alias) {
  return alias == 0 ? "" : "alias" + std::to_string(alias) + ":";
}

unsigned consumeAliasPrefix(StringRef &text) {
  StringRef rest = text;
  unsigned alias = 0;
  if (!rest.consume_front("alias") || rest.consumeInteger(10, alias) ||
      !rest.consume_front(":"))
    return 0;
  text = rest;
  return alias;
}

} // namespace shapefuzz
