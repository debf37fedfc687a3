#pragma once

// The arguments and results of a function that many threads run.

#include "core/program.h"
#include "core/tensor.h"

#include <map>

namespace shapefuzz::iree {

/// A `nested_layout`: which thread holds which element of a vector.
struct VectorLayout {
  /// For each dimension, from the outside in: subgroups, batches, outer tiles,
  /// threads and elements.
  std::array<Shape, 5> tiles;
  Shape subgroupStrides;
  Shape threadStrides;

  bool operator==(const VectorLayout &) const = default;
};

/// What the `to_layout` ops of a function say, before it is distributed.
struct VectorLayouts {
  VectorLayouts() = default;
  explicit VectorLayouts(mlir::func::FuncOp function);

  /// Of those that get or have a layout directly, by their numbers.
  std::map<unsigned, VectorLayout> arguments;
  std::map<unsigned, VectorLayout> results;
  /// The most that any layout names; zero if there is none.
  int64_t subgroups = 0;
  int64_t lanes = 0;
};

/// Makes a function that has results fit for launchThreads, and then gives it
/// its results back.
class ThreadValues {
public:
  ThreadValues(mlir::func::FuncOp function, Shape threads, int64_t waveSize)
      : function(function), threads(std::move(threads)), waveSize(waveSize) {}

  /// Each thread takes its part of an argument, and gives its part of a result.
  llvm::Error distribute(const VectorLayouts &layouts);
  /// Each result gets a first dimension, for the thread that gave it.
  llvm::Error keepApart();
  /// After the launch has been made.
  void collect();

private:
  /// A result, in a buffer that is one more argument for now.
  struct Result {
    mlir::BlockArgument buffer;
    /// With it, the type that the parts make up.
    std::optional<VectorLayout> layout;
    mlir::Type type;
  };

  mlir::Value threadNumber(mlir::ImplicitLocOpBuilder &builder) const;
  llvm::SmallVector<mlir::Value> placeOf(mlir::ImplicitLocOpBuilder &builder,
                                         const VectorLayout &layout) const;
  llvm::Error store(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
                    mlir::ValueRange place, Shape places);

  mlir::func::FuncOp function;
  Shape threads;
  int64_t waveSize;
  std::vector<Result> results;
};

} // namespace shapefuzz::iree
