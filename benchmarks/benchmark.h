#pragma once

// Each function measures one part of the speed figures in docs/results.md, and
// prints its figures.

#include "targets/targets.h"

namespace shapefuzz {

struct BenchmarkOptions {
  /// The cases of each campaign. Without it, as many as suit the target.
  std::optional<uint64_t> runs;
  uint64_t seed = 1;
  /// The folder of mlir-opt and mlir-runner.
  std::string llvmBin;
  /// As in TargetOptions.
  std::string iree;
};

/// A campaign with one worker, its baseline and its limit.
llvm::Error benchmarkTarget(const TargetKind *kind,
                            const BenchmarkOptions &options,
                            llvm::raw_ostream &out);

/// Two workers against one, by the clock on the wall.
llvm::Error benchmarkWorkers(const BenchmarkOptions &options,
                             llvm::raw_ostream &out);

llvm::Error benchmarkInterpreter(const BenchmarkOptions &,
                                 llvm::raw_ostream &out);

/// It loads the emulator, so no campaign may follow in this process.
llvm::Error benchmarkEmulator(const BenchmarkOptions &, llvm::raw_ostream &out);

} // namespace shapefuzz
