#include "targets/iree/syntax/entry_points.h"

#include "core/generic_text.h"
#include "llvm/ADT/StringExtras.h"

namespace shapefuzz {

using llvm::StringRef;

namespace {

/// The items of a list, whose brackets may hold commas too.
llvm::SmallVector<StringRef> itemsOf(StringRef list) {
  llvm::SmallVector<StringRef> items;
  size_t start = 0;
  int depth = 0;
  for (auto [i, c] : llvm::enumerate(list)) {
    depth += (c == '<') - (c == '>');
    if (c == ',' && depth == 0)
      items.push_back(list.slice(std::exchange(start, i + 1), i).trim());
  }
  items.push_back(list.substr(start).trim());
  return items;
}

std::string rewrite(StringRef function, Checks checks) {
  llvm::SmallVector<StringRef> lines;
  function.split(lines, '\n');
  StringRef exit = lines[lines.size() - 2];
  StringRef indent = exit.take_while(llvm::isSpace);
  if (!exit.ends_with(".return\"() : () -> ()") || function.contains("^bb1:"))
    return function.str();
  std::vector<StringRef> values;
  std::vector<StringRef> types;
  std::string body;
  for (StringRef line : llvm::drop_end(lines, 2)) {
    StringRef op = line.ltrim();
    bool isCheck = op.starts_with("\"check.expect_");
    if (isCheck && line.size() - op.size() != indent.size())
      return function.str();
    if (isCheck) {
      auto operands = itemsOf(op.split('(').second.split(')').first);
      size_t number =
          operands.size() - (op.split('(').first.ends_with("_eq\"") ? 2 : 1);
      values.push_back(operands[number]);
      types.push_back(
          itemsOf(op.rsplit(" : (").second.rsplit(") -> ").first)[number]);
    }
    if (!isCheck || checks == Checks::Keep)
      (body += line) += '\n';
  }
  std::string results = "(" + llvm::join(types, ", ") + ")";
  std::string text = body + exit.split('(').first.str() + "(" +
                     llvm::join(values, ", ") + ") : " + results + " -> ()\n" +
                     lines.back().str();
  constexpr StringRef kNoResults = ") -> ()";
  size_t at = text.find(kNoResults, text.find("function_type = "));
  return text.replace(at, kNoResults.size(), ") -> " + results);
}

} // namespace

std::string returnCheckedValues(StringRef module, Checks checks) {
  std::string text;
  const char *copied = module.begin();
  for (StringRef function : findFunctions(module))
    if (function.contains("\"check.expect_") &&
        !module.contains("callee = @" + symbolOf(function) + "}") &&
        !module.contains("callee = @" + symbolOf(function) + ",")) {
      text.append(std::exchange(copied, function.end()), function.begin());
      text += rewrite(function, checks);
    }
  return text.append(copied, module.end());
}

std::string markFencedFunctions(StringRef module) {
  constexpr StringRef kMark =
      R"(iree.reflection = {iree.abi.model = "coarse-fences"})";
  std::string text;
  const char *copied = module.begin();
  for (StringRef function : findFunctions(module)) {
    StringRef last = function.rsplit('\n').second;
    StringRef attributes = last.split("}) {").second;
    if (!attributes.empty() && !last.contains("iree.reflection") &&
        function.contains("!hal.fence, !hal.fence) -> "))
      (text.append(std::exchange(copied, attributes.begin()),
                   attributes.begin()) += kMark) += ", ";
  }
  return text.append(copied, module.end());
}

} // namespace shapefuzz
