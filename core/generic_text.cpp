#include "core/generic_text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz {

using llvm::StringRef;

std::vector<StringRef> findOps(StringRef text, StringRef name) {
  std::vector<StringRef> ops;
  std::string start = ("\"" + name + "\"(").str();
  for (size_t at = text.find(start); at != StringRef::npos;
       at = text.find(start, at + 1)) {
    size_t line = text.rfind('\n', at) + 1;
    size_t end = text.find('\n', at);
    if (text.slice(at, end).ends_with("({"))
      end = text.find(
          '\n', text.find(("\n" + text.slice(line, at) + "})").str(), at) + 1);
    ops.push_back(text.slice(line, end));
  }
  return ops;
}

/// Releases print an op's attributes on its first line or on its last.
std::string symbolOf(StringRef op) {
  constexpr StringRef kKey = "sym_name = \"";
  StringRef first = op.split('\n').first;
  return (first.contains(kKey) ? first : op.rsplit('\n').second)
      .split(kKey)
      .second.split('"')
      .first.str();
}

std::vector<StringRef> findFunctions(StringRef text) {
  std::vector<StringRef> functions = findOps(text, "func.func");
  llvm::append_range(functions, findOps(text, "util.func"));
  std::erase_if(functions, [](StringRef op) { return op.count('\n') < 2; });
  std::ranges::sort(functions, {}, &StringRef::data);
  return functions;
}

std::string keepFunction(StringRef text, StringRef name) {
  std::vector<StringRef> others = findFunctions(text);
  auto wanted = std::ranges::find(others, name, symbolOf);
  if (wanted == others.end())
    return "";
  std::vector<StringRef> kept = {*wanted};
  others.erase(wanted);
  llvm::append_range(kept, findOps(text, "util.initializer"));
  for (size_t next = 0; next < kept.size(); ++next)
    std::erase_if(others, [&](StringRef other) {
      bool isNeeded = kept[next].contains("@" + symbolOf(other));
      if (isNeeded)
        kept.push_back(other);
      return isNeeded;
    });
  llvm::append_range(others, findOps(text, "transform.named_sequence"));
  std::ranges::sort(others, {}, &StringRef::data);
  std::string rest;
  const char *copied = text.begin();
  for (StringRef op : others)
    if (op.begin() >= copied)
      rest.append(std::exchange(copied, op.end()), op.begin());
  return rest.append(copied, text.end());
}

uint64_t hashOfGenericText(StringRef text) {
  llvm::StringMap<size_t> numbers;
  std::string renamed;
  while (!text.empty()) {
    StringRef plain = text.take_front(text.find_first_of("%^"));
    text = text.drop_front(plain.size());
    StringRef name =
        text.take_front(1 + text.substr(1).take_while(llvm::isAlnum).size());
    text = text.drop_front(name.size());
    (renamed += plain) +=
        std::to_string(numbers.try_emplace(name, numbers.size()).first->second);
  }
  return llvm::xxh3_64bits(renamed);
}

} // namespace shapefuzz
