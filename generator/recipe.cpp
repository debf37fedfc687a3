#include "generator/recipe.h"

#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/LEB128.h"

namespace shapefuzz {

using llvm::StringRef;

/// No text starts like this. The last byte is the version of the format.
constexpr llvm::StringLiteral kMagic = "\x89shapefuzz\x01";

enum class BaseKind : uint8_t { None, Mutable, AsGiven };
/// A bit beside the BaseKind.
constexpr uint64_t kKeepsPasses = 4;

std::string encodeRecipe(const Recipe &recipe) {
  std::string bytes = kMagic.str();
  llvm::raw_string_ostream os(bytes);
  auto number = [&](uint64_t value) { llvm::encodeULEB128(value, os); };
  number(recipe.seed);
  BaseKind kind = recipe.isAsGiven ? BaseKind::AsGiven : BaseKind::Mutable;
  number(llvm::to_underlying(recipe.base ? kind : BaseKind::None) |
         (recipe.base && recipe.base->keepsPasses ? kKeepsPasses : 0));
  if (const std::optional<SeedProgram> &base = recipe.base)
    for (const std::string *text :
         {&base->text, &base->function, &base->passes}) {
      number(text->size());
      os << *text;
    }
  number(recipe.passages.size());
  for (const Passage &passage : recipe.passages) {
    number(llvm::to_underlying(passage.topic));
    number(passage.subject);
    number(passage.choices.size());
    for (const Choice &choice : passage.choices) {
      // Most have only their top byte.
      number(llvm::byteswap(choice.bits));
      number(choice.count);
      number(choice.taken);
    }
  }
  return bytes;
}

std::optional<Recipe> consumeRecipe(StringRef &bytes) {
  if (!bytes.starts_with(kMagic))
    return std::nullopt;
  llvm::DataExtractor reader(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  llvm::DataExtractor::Cursor at(kMagic.size());
  auto number = [&] { return reader.getULEB128(at); };
  auto text = [&] { return reader.getBytes(at, number()).str(); };

  Recipe recipe{number()};
  uint64_t bits = number();
  if (auto kind = static_cast<BaseKind>(bits & ~kKeepsPasses);
      kind != BaseKind::None) {
    recipe.base = {text(), text(), text(), (bits & kKeepsPasses) != 0};
    recipe.isAsGiven = kind == BaseKind::AsGiven;
  }
  for (uint64_t passages = number(); at && passages > 0; --passages) {
    Passage &passage = recipe.passages.emplace_back();
    passage.topic = static_cast<Topic>(number());
    passage.subject = number();
    for (uint64_t choices = number(); at && choices > 0; --choices)
      passage.choices.push_back({llvm::byteswap(number()),
                                 static_cast<uint32_t>(number()),
                                 static_cast<uint32_t>(number())});
  }
  if (llvm::errorToBool(at.takeError()))
    return std::nullopt;
  bytes = bytes.drop_front(at.tell());
  return recipe;
}

} // namespace shapefuzz
