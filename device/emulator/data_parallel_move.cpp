#include "device/emulator/data_parallel_move.h"

namespace shapefuzz::emulator {
namespace {

constexpr int none = DataParallelMove::noLane;

/// A row is 16 lanes.
int inRow(int lane, int position) {
  return position >= 0 && position < 16 ? (lane & ~15) | position : none;
}

struct Pattern {
  llvm::StringLiteral name;
  int (*sourceLane)(int lane, int n);
};

constexpr Pattern patterns[] = {
    {"row_shl", [](int lane, int n) { return inRow(lane, lane % 16 + n); }},
    {"row_shr", [](int lane, int n) { return inRow(lane, lane % 16 - n); }},
    {"row_ror", [](int lane, int n) { return inRow(lane, (lane - n) & 15); }},
    {"row_share", [](int lane, int n) { return inRow(lane, n); }},
    {"row_newbcast", [](int lane, int n) { return inRow(lane, n); }},
    {"row_xmask", [](int lane, int n) { return lane ^ n; }},
    {"row_mirror", [](int lane, int) { return lane ^ 15; }},
    {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
    {"row_bcast",
     [](int lane, int n) { return lane > n ? (lane & ~n) - 1 : none; }},
    {"wave_shl", [](int lane, int) { return lane < 63 ? lane + 1 : none; }},
    {"wave_shr", [](int lane, int) { return lane > 0 ? lane - 1 : none; }},
    {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
    {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
};

} // namespace

bool applyMoveModifier(llvm::StringRef name, llvm::ArrayRef<int> numbers,
                       DataParallelMove &move) {
  int n = numbers.empty() ? 0 : numbers.front();
  auto route = [&](auto sourceLane) {
    for (int lane = 0; lane < 64; ++lane)
      move.sourceLane[lane] = sourceLane(lane, n);
    return true;
  };
  for (const Pattern &pattern : patterns)
    if (name == pattern.name)
      return route(pattern.sourceLane);

  if ((name == "quad_perm" || name == "dpp8") && !numbers.empty()) {
    move.boundControl = name == "dpp8";
    return route([&](int lane, int) {
      int position = lane % numbers.size();
      return lane - position + numbers[position];
    });
  }
  if (name == "row_mask" || name == "bank_mask") {
    for (int lane = 0; lane < 64; ++lane)
      if (!(n >> (name == "row_mask" ? lane / 16 : lane / 4 % 4) & 1))
        move.enabledLanes &= ~(uint64_t{1} << lane);
  } else if (name == "bound_ctrl") {
    move.boundControl = true;
  } else if (name == "fi") {
    move.fetchInactive = true;
  } else {
    return false;
  }
  return true;
}

} // namespace shapefuzz::emulator
