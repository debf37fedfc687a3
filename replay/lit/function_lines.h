#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace shapefuzz {

/// Where a user's text names its functions. Nothing need parse it.
class FunctionLines {
public:
  explicit FunctionLines(llvm::StringRef text);

  /// Declarations too. A text without any has one function with no name.
  std::vector<std::string> names() const;
  /// The line of the next function of that name, or else the text's first.
  size_t take(llvm::StringRef name);

private:
  std::vector<std::pair<std::string, size_t>> functions;
  size_t first = 0;
};

} // namespace shapefuzz
