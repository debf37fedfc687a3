#include "reports/json_reading.h"

#include <nlohmann/json.hpp>

namespace shapefuzz {

using Json = nlohmann::ordered_json;

namespace {

[[noreturn]] void refuse(const llvm::Twine &cause) {
  throw std::runtime_error(cause.str());
}

[[noreturn]] void refuseSize(const llvm::Twine &cause) {
  throw std::length_error(cause.str());
}

/// The library copies, compares and prints by recursion, and searches all of an
/// object for each new key.
void checkStructure(llvm::StringRef text) {
  std::vector<size_t> members;
  bool inString = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '"')
      inString = !inString;
    else if (inString)
      at += c == '\\';
    else if (c == '[' || c == '{')
      members.push_back(0);
    else if (members.empty())
      continue;
    else if (c == ']' || c == '}')
      members.pop_back();
    else if (c == ':' && ++members.back() > kMaxJsonMembers)
      refuseSize("an object has more than the limit of " +
                 llvm::Twine(kMaxJsonMembers) + " members");
    if (members.size() > kMaxNesting)
      refuseSize("it is nested deeper than the limit of " +
                 llvm::Twine(kMaxNesting) + " levels");
  }
}

} // namespace

Json parseJson(llvm::StringRef text, size_t maxBytes) {
  if (text.size() > maxBytes)
    refuseSize("it is larger than the limit of " + llvm::Twine(maxBytes >> 20) +
               " MiB");
  if (text.trim(llvm::StringRef(" \t\r\n\0", 5)).empty())
    refuse("it is empty");
  checkStructure(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error &error) {
    // The library's words begin with the name of its exception.
    refuse("it is no whole JSON: " +
           llvm::StringRef(error.what()).split("] ").second);
  }
}

uint64_t naturalOf(const Json &number) {
  if (!number.is_number_integer() ||
      (!number.is_number_unsigned() && number < 0))
    refuse(number.dump() + " is no natural number");
  return number;
}

double secondsOf(const Json &number) {
  double seconds = number;
  if (seconds < 0 || seconds > kMaxSeconds)
    refuse(number.dump() + " is no number of seconds from 0 to " +
           llvm::Twine(kMaxSeconds));
  return seconds;
}

} // namespace shapefuzz
