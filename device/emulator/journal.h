#pragma once

#include "device/emulator/region.h"

#include <algorithm>
#include <map>

namespace shapefuzz::emulator {

/// The allocations that a launch stores to, as they were before it, so that it
/// can be run a second time.
class Journal {
public:
  /// Call before the store.
  void noteStore(Region &region) {
    if (auto [entry, isNew] = before.try_emplace(&region); isNew)
      entry->second = region.contents();
  }

  /// Takes back every store, and remembers what they left.
  void undo() {
    for (auto &[region, contents] : before) {
      undone[region] = region->contents();
      region->restore(contents);
    }
  }

  /// Whether the stores since `undo` have left what it took back.
  bool isRedone() const {
    return std::ranges::all_of(before, [&](const auto &entry) {
      auto first = undone.find(entry.first);
      return entry.first->agreesWith(first == undone.end() ? entry.second
                                                           : first->second);
    });
  }

private:
  std::map<Region *, Region::Contents> before, undone;
};

} // namespace shapefuzz::emulator
