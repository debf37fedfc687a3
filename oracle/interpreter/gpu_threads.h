#pragma once

#include "oracle/interpreter/op_table.h"

#include <array>

namespace shapefuzz::interpreter {

/// x, y and z.
using Dim3 = std::array<int64_t, 3>;

struct Grid {
  Dim3 blocks = {1, 1, 1};
  Dim3 threads = {1, 1, 1};
  int64_t dynamicSharedBytes = 0;
};

/// Where a GPU thread stands in its launch.
class GpuThread {
public:
  virtual ~GpuThread() = default;
  /// Returns once the threads of the op's scope have met and it has run.
  virtual void waitAt(const Execution &at) = 0;

  int64_t lane() const { return number % subgroupSize; }

  const Grid *grid = nullptr;
  int64_t subgroupSize = 0;
  Dim3 blockId = {};
  Dim3 threadId = {};
  /// In its block, with x varying fastest.
  int64_t number = 0;
};

/// Runs `body` in each thread of the grid, one block after another. Each thread
/// has a frame of its own, which starts as a copy of `start`. Threads run in
/// turn, each until it waits for others; races are found whatever the order.
void runGrid(const Execution &launch, const Grid &grid, const Frame &start,
             llvm::function_ref<void(Frame &)> body);

/// The handler of every op with a scope wider than one thread.
void runCollectively(Execution &at);

} // namespace shapefuzz::interpreter
