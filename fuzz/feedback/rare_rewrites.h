#pragma once

#include "core/measurements.h"

#include <optional>

namespace shapefuzz {

/// Counts the cases that each pattern and each pass has changed. One that
/// seldom changes anything is the least tested, and the mutants of a case that
/// it did change are its best chance.
class RareRewrites {
public:
  /// `recipe` is empty for a case that is not to be mutated.
  void add(const Measurements &reached, const std::string &recipe);

  /// The latest recipe of the one that has had the fewest cases and mutants.
  std::optional<std::string> takeParent();

private:
  struct Rewrite {
    uint64_t tries = 0;
    std::string recipe;
  };

  std::map<std::string, Rewrite> rewrites;
};

} // namespace shapefuzz
