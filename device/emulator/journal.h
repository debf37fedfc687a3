#pragma once

#include "device/emulator/region.h"

#include <algorithm>
#include <map>

namespace shapefuzz::emulator {

/// The allocations that a launch stores to, as they were before it, so that it
/// can be run again.
class Journal {
public:
  /// Call before the store.
  void noteStore(Region &region) {
    if (auto [entry, isNew] = before.try_emplace(&region); isNew)
      entry->second = region.contents();
  }

  /// Takes back every store. It remembers what those of the first run left.
  void undo() {
    for (auto &[region, contents] : before) {
      if (isFirstRun)
        undone[region] = region->contents();
      region->restore(contents);
    }
    isFirstRun = false;
  }

  /// Whether the stores since `undo` have left what the first run did.
  bool isRedone() const {
    return std::ranges::all_of(before, [&](const auto &entry) {
      auto first = undone.find(entry.first);
      return entry.first->agreesWith(first == undone.end() ? entry.second
                                                           : first->second);
    });
  }

private:
  std::map<Region *, Region::Contents> before, undone;
  bool isFirstRun = true;
};

} // namespace shapefuzz::emulator
