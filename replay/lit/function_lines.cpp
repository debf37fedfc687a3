#include "replay/lit/function_lines.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using llvm::StringRef;

FunctionLines::FunctionLines(StringRef text) {
  static const llvm::Regex kForms[] = {
      llvm::Regex(R"((func|util)\.func[ a-z]*@"?([^"( ]+))"),
      llvm::Regex(R"re("(func|util)\.func".*sym_name = "([^"]+)")re")};
  size_t number = 0;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    line = line.split("//").first.trim();
    if (!first && !line.empty())
      first = number;
    for (const llvm::Regex &form : kForms)
      if (llvm::SmallVector<StringRef> groups;
          line.contains(".func") && form.match(line, &groups))
        functions.emplace_back(groups[2], number);
  }
}

std::vector<std::string> FunctionLines::names() const {
  auto names = llvm::make_first_range(functions);
  return functions.empty()
             ? std::vector<std::string>(1)
             : std::vector<std::string>(names.begin(), names.end());
}

size_t FunctionLines::take(StringRef name) {
  auto found = llvm::find_if(
      functions, [&](const auto &function) { return function.first == name; });
  if (found == functions.end())
    return std::max<size_t>(first, 1);
  size_t line = found->second;
  functions.erase(found);
  return line;
}

} // namespace shapefuzz
