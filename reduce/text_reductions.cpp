// These edit the text, so they also reach into the types and attributes of
// dialects that we do not have.

#include "reduce/reductions.h"
#include "reduce/text_tokens.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// Whether `token` is the type of an attribute's own numbers, as in `3 : i64`
/// and `array<i64: 3>`, which its op prescribes.
bool typesAnAttribute(StringRef text, StringRef token) {
  StringRef before = text.take_front(token.begin() - text.begin());
  StringRef line = before.substr(before.rfind('\n') + 1);
  return token == "i64" && !line.contains("arith.constant") &&
         (line.ends_with("array<") || line.ends_with("dense<") ||
          (line.count('{') > line.count('}') &&
           !line.contains("function_type")));
}

SmallVector<StringRef> freeTokens(StringRef text) {
  return llvm::filter_to_vector(tokensOf(text), [&](StringRef token) {
    return !typesAnAttribute(text, token);
  });
}

void replaceToken(Draft &draft, StringRef text, StringRef from, StringRef to) {
  std::string edited;
  const char *copied = text.begin();
  for (StringRef token : freeTokens(text))
    if (token == from) {
      edited.append(copied, token.begin()).append(to);
      copied = token.end();
    }
  draft.replaceText(edited.append(copied, text.end()));
}

void renumberInputs(Inputs &inputs, int64_t from, int64_t to) {
  for (Tensor &input : inputs) {
    Shape shape = input.shape;
    llvm::replace(shape, from, to);
    input = resize(input, shape);
    if (shape.empty() && input.type.kind == ElementType::Kind::Index)
      llvm::replace(input.elements, static_cast<uint64_t>(from),
                    static_cast<uint64_t>(to));
  }
}

} // namespace

void renumber(Draft &draft, Sites &sites) {
  std::string text = printProgram(draft.module());
  std::set<int64_t, std::greater<>> numbers;
  for (StringRef token : tokensOf(text))
    if (int64_t number = 0; llvm::to_integer(token, number, 10))
      numbers.insert(number);
  for (const Tensor &input : draft.inputs.value_or(Inputs()))
    numbers.insert(input.shape.begin(), input.shape.end());
  for (int64_t number : numbers)
    for (int64_t smaller : smallerNumbers(number, 1))
      if (sites.take()) {
        if (draft.inputs)
          renumberInputs(*draft.inputs, number, smaller);
        return replaceToken(draft, text, std::to_string(number),
                            std::to_string(smaller));
      }
}

void simplifyElementTypes(Draft &draft, Sites &sites) {
  std::string text = printProgram(draft.module());
  std::set<StringRef> seen;
  for (StringRef token : freeTokens(text))
    if (!plainerType(token).empty() && seen.insert(token).second &&
        sites.take())
      return replaceToken(draft, text, token, plainerType(token));
}

} // namespace shapefuzz
