#pragma once

#include "core/limits.h"
#include "llvm/ADT/StringRef.h"

#include <nlohmann/json_fwd.hpp>

// JSON from a file, which anyone may have edited. Like the JSON library, these
// throw an std::exception that names the fault.

namespace shapefuzz {

/// Holds the text to `maxBytes`, kMaxNesting and kMaxJsonMembers, past which
/// the exception is an std::length_error.
nlohmann::ordered_json parseJson(llvm::StringRef text,
                                 size_t maxBytes = kMaxJsonBytes);

/// The library would cast any number, which is undefined for most.
uint64_t naturalOf(const nlohmann::ordered_json &number);

/// A length of time, from zero to kMaxSeconds.
double secondsOf(const nlohmann::ordered_json &number);

} // namespace shapefuzz
