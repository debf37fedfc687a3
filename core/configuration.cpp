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

llvm::StringRef toString(const Backend &backend) {
  if (backend.chip)
    return toString(*backend.chip);
  return backend.isHost() ? llvm::StringRef("cpu") : backend.otherChip;
}

std::optional<Backend> parseBackend(llvm::StringRef text) {
  if (text.empty() || !llvm::all_of(text, [](char c) {
        return llvm::isAlnum(c) || llvm::StringRef("_-.").contains(c);
      }))
    return std::nullopt;
  Backend backend{parseChip(text)};
  if (text != toString(backend))
    backend.otherChip = text;
  return backend;
}

bool isOwnChip(const Backend &backend) {
  return llvm::is_contained(kOwnChips, backend.chip);
}

} // namespace shapefuzz
