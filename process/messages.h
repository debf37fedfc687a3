#pragma once

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <string>

// The bytes that carry a value to a fork of this process. They are never
// stored. Any struct of numbers, containers, optionals and such structs will
// do.

namespace shapefuzz {
namespace messages {

template <typename T>
concept PlainRun = std::ranges::contiguous_range<T> &&
                   std::is_scalar_v<typename T::value_type>;

template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;

template <typename T, typename Visit>
void forEachField(T &value, Visit visit) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto &[... fields] = value;
#pragma clang diagnostic pop
  (visit(fields), ...);
}

template <typename T>
void write(std::string &bytes, const T &value) {
  auto writePart = [&](const auto &part) { write(bytes, part); };
  if constexpr (std::is_scalar_v<T>) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
  } else if constexpr (Optional<T>) {
    writePart(value.has_value());
    if (value)
      writePart(*value);
  } else if constexpr (std::ranges::range<T>) {
    writePart(value.size());
    if constexpr (PlainRun<T>)
      bytes.append(reinterpret_cast<const char *>(value.data()),
                   value.size() * sizeof *value.data());
    else
      std::ranges::for_each(value, writePart);
  } else {
    forEachField(value, writePart);
  }
}

inline void readBytes(llvm::StringRef &bytes, void *to, size_t size) {
  std::ranges::copy(bytes.take_front(size), static_cast<char *>(to));
  bytes = bytes.substr(size);
}

template <typename T>
void read(llvm::StringRef &bytes, T &value) {
  auto readPart = [&](auto &part) { read(bytes, part); };
  if constexpr (std::is_scalar_v<T>) {
    readBytes(bytes, &value, sizeof value);
  } else if constexpr (Optional<T>) {
    bool isThere = false;
    readPart(isThere);
    value.reset();
    if (isThere)
      readPart(value.emplace());
  } else if constexpr (std::ranges::range<T>) {
    size_t size = 0;
    readPart(size);
    if constexpr (requires { value.resize(size); })
      value.resize(size);
    if constexpr (PlainRun<T>)
      readBytes(bytes, value.data(), size * sizeof *value.data());
    else if constexpr (requires { typename T::mapped_type; })
      for (typename T::key_type key; size-- > 0; readPart(value[key]))
        readPart(key);
    else
      std::ranges::for_each(value, readPart);
  } else {
    forEachField(value, readPart);
  }
}

} // namespace messages

template <typename T>
std::string encode(const T &value) {
  std::string bytes;
  messages::write(bytes, value);
  return bytes;
}

template <typename T>
T decode(llvm::StringRef bytes) {
  T value{};
  messages::read(bytes, value);
  return value;
}

} // namespace shapefuzz
