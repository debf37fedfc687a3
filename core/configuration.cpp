#include "core/configuration.h"

namespace shapefuzz {

std::vector<Backend> allBackends() {
  std::vector<Backend> backends;
  backends.reserve(kAllChips.size() + 1);
  for (Chip chip : kAllChips)
    backends.push_back({chip});
  backends.push_back(kHost);
  return backends;
}

llvm::StringRef toString(Backend backend) {
  return backend.chip ? toString(*backend.chip) : "cpu";
}

std::optional<Backend> parseBackend(llvm::StringRef text) {
  Backend backend{parseChip(text)};
  return text == toString(backend) ? std::optional(backend) : std::nullopt;
}

} // namespace shapefuzz
