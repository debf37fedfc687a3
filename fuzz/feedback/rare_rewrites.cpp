#include "fuzz/feedback/rare_rewrites.h"

namespace shapefuzz {

void RareRewrites::add(const Measurements &reached, const std::string &recipe) {
  auto count = [&](const std::string &name) {
    Rewrite &rewrite = rewrites[name];
    ++rewrite.tries;
    if (!recipe.empty())
      rewrite.recipe = recipe;
  };
  for (const std::string &pattern : reached.patterns)
    count(pattern);
  for (const auto &[pass, counts] : reached.passes)
    if (counts.changed)
      count(pass);
}

std::optional<std::string> RareRewrites::takeParent() {
  Rewrite *rarest = nullptr;
  for (auto &[name, rewrite] : rewrites)
    if (!rewrite.recipe.empty() && (!rarest || rewrite.tries < rarest->tries))
      rarest = &rewrite;
  if (!rarest)
    return std::nullopt;
  ++rarest->tries;
  return rarest->recipe;
}

} // namespace shapefuzz
