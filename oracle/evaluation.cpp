#include "oracle/evaluation.h"

namespace shapefuzz {

llvm::StringRef toString(ElementState state) {
  switch (state) {
  case ElementState::Defined:
    return "defined";
  case ElementState::NotJudged:
    return "not judged";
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

} // namespace shapefuzz
