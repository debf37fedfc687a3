#pragma once

#include "core/chip.h"
#include "core/tensor.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

#include <array>

namespace shapefuzz {

/// The tiles are M x K, N x K and M x N.
enum class MmaOperand : unsigned { Lhs, Rhs, Accumulator };
inline constexpr std::array kMmaOperands = {MmaOperand::Lhs, MmaOperand::Rhs,
                                            MmaOperand::Accumulator};

/// How one dim of a tile is split between lanes and a lane's own elements.
struct TileDim {
  int64_t lanes;
  /// As in LaneLayout.
  int64_t laneStride;
  int64_t elements;
  /// Neighbours along the dim are in different lanes, not in the same one.
  bool interleaved = false;

  int64_t size() const { return lanes * elements; }
  /// The two parts, the one that varies slowest along the dim first.
  template <typename T>
  std::array<T, 2> inOrder(T lane, T element) const {
    return interleaved ? std::array{element, lane} : std::array{lane, element};
  }
  std::array<int64_t, 2> factors() const { return inOrder(lanes, elements); }
};

/// Rows, then columns.
using TileLayout = std::array<TileDim, 2>;

struct MmaInstruction {
  llvm::StringLiteral name;
  Architecture architecture;
  unsigned lanes;
  ElementType input;
  ElementType accumulator;
  TileLayout inputLayout;
  TileLayout accumulatorLayout;

  const TileLayout &layout(MmaOperand operand) const {
    return operand == MmaOperand::Accumulator ? accumulatorLayout : inputLayout;
  }
};

llvm::ArrayRef<MmaInstruction> mmaInstructions();

/// The order of a tile's four factors in which lanes follow each other and each
/// lane's elements are contiguous.
std::array<int64_t, 4> swizzleOf(const TileLayout &layout);

/// A contraction that one instruction will compute. It is kept on the op.
struct MmaPlan {
  const MmaInstruction *instruction;
  /// The loops m, n and k.
  std::array<int64_t, 3> loops;
  /// Those loops count tiles, and the last four dims of each operand are one
  /// swizzled tile.
  bool packed = false;

  /// Nothing unless `op` is a static contraction of the types of an instruction
  /// of `chip`.
  static std::optional<MmaPlan> choose(mlir::linalg::GenericOp op, Chip chip);
  static std::optional<MmaPlan> readFrom(mlir::linalg::GenericOp op);
  /// Also gives `op` the tile of one wave.
  void attachTo(mlir::linalg::GenericOp op) const;

  /// The loops along the rows and the columns of an operand's tile.
  std::array<int64_t, 2> loopsOf(MmaOperand operand) const;
  /// How much of a loop one instruction covers, when it is not packed.
  int64_t tileSize(int64_t loop) const;
  /// The size of one wave's tile for each loop, or 0 for all of the loop.
  llvm::SmallVector<int64_t> waveTile(mlir::linalg::GenericOp op) const;
};

/// A packed contraction ends in this many loops over one tile: two factors of
/// m, n, and two factors of k.
inline constexpr unsigned kPackedTileLoops = 5;

} // namespace shapefuzz
