#include "oracle/evaluation.h"

namespace shapefuzz {

llvm::StringRef toString(ElementState state) {
  switch (state) {
  case ElementState::Defined:
    return "defined";
  case ElementState::NotJudged:
    return "not judged";
  case ElementState::Symbolic:
    return "symbolic";
  case ElementState::Uninitialised:
    return "uninitialised";
  case ElementState::Poison:
    break;
  }
  return "poison";
}

Output Output::exactly(Tensor tensor) {
  size_t count = tensor.elements.size();
  return {std::move(tensor), std::vector(count, ElementState::Defined),
          std::vector(count, 0.0)};
}

std::vector<std::pair<std::string, const Output *>>
Evaluation::outputs() const {
  std::vector<std::pair<std::string, const Output *>> all;
  for (auto [number, result] : llvm::enumerate(results))
    all.emplace_back("result " + std::to_string(number), &result);
  for (auto [number, argument] : llvm::enumerate(arguments))
    if (argument)
      all.emplace_back("argument " + std::to_string(number), &*argument);
  for (const auto &[symbol, contents] : globals)
    all.emplace_back("global @" + symbol, &contents);
  for (const auto &[name, values] : effects)
    all.emplace_back(name, &values);
  return all;
}

const Output *Evaluation::find(llvm::StringRef name) const {
  for (const auto &[own, output] : outputs())
    if (own == name)
      return output;
  return nullptr;
}

} // namespace shapefuzz
