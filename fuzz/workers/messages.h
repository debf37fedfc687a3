#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace shapefuzz {

/// The bytes that carry a value to another process of the same build. They are
/// never stored. messages.cpp lists the types.
template <typename T>
std::string encode(const T &value);

template <typename T>
T decode(llvm::StringRef bytes);

} // namespace shapefuzz
