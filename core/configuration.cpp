#include "core/configuration.h"

namespace shapefuzz {

llvm::StringRef toString(Backend backend) {
  std::optional<Chip> chip = chipOf(backend);
  return chip ? toString(*chip) : "cpu";
}

std::optional<Backend> parseBackend(llvm::StringRef text) {
  if (std::optional<Chip> chip = parseChip(text))
    return backendFor(*chip);
  return text == "cpu" ? std::optional(Backend::Cpu) : std::nullopt;
}

Backend backendFor(Chip chip) {
  return chip == Chip::Gfx942 ? Backend::Gfx942 : Backend::Gfx1100;
}

std::optional<Chip> chipOf(Backend backend) {
  if (backend == Backend::Cpu)
    return std::nullopt;
  return backend == Backend::Gfx942 ? Chip::Gfx942 : Chip::Gfx1100;
}

} // namespace shapefuzz
