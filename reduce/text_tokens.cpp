#include "reduce/text_tokens.h"

namespace shapefuzz {

using llvm::StringRef;

llvm::SmallVector<StringRef> tokensOf(StringRef text) {
  auto continuesName = [](char c) {
    return llvm::isAlnum(c) || StringRef("_.$#").contains(c);
  };
  llvm::SmallVector<StringRef> tokens;
  for (size_t at = 0; at < text.size();) {
    char first = text[at];
    size_t end = at + 1;
    bool joinsExtents = first == 'x' && at > 0 &&
                        (llvm::isDigit(text[at - 1]) ||
                         StringRef("?]*").contains(text[at - 1]));
    if (first == '"') {
      while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
      ++end;
    } else if (llvm::isDigit(first)) {
      end = text.find_first_not_of("0123456789", at);
      if (text.substr(end).starts_with("."))
        end = text.find_first_not_of("0123456789.eE+-", end);
      tokens.push_back(text.slice(at, end));
    } else if (!joinsExtents &&
               (continuesName(first) || StringRef("%@^!").contains(first))) {
      end = text.find_if_not(continuesName, end);
      tokens.push_back(text.slice(at, end));
    }
    at = end;
  }
  return tokens;
}

StringRef plainerType(StringRef token) {
  if (llvm::is_contained({"f16", "bf16", "f64"}, token))
    return "f32";
  return llvm::is_contained({"i4", "i8", "i16", "i64"}, token) ? "i32" : "";
}

} // namespace shapefuzz
