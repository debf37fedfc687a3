#pragma once

namespace shapefuzz {

/// A set of the kinds of ops that a program holds. Schedules are drawn without
/// running a pass, so after the first step it is an estimate.
using Contents = unsigned;

namespace holds {
enum : Contents {
  Anything = 1 << 0,
  /// Any op on tensors.
  Tensors = 1 << 1,
  TensorLinalg = 1 << 2,
  BufferLinalg = 1 << 3,
  Contraction = 1 << 4,
  Convolution = 1 << 5,
  Pack = 1 << 6,
  Slices = 1 << 7,
  Memrefs = 1 << 8,
  Vectors = 1 << 9,
  Forall = 1 << 10,
  For = 1 << 11,
  Parallel = 1 << 12,
  /// `scf.if`, `scf.index_switch` and `scf.while`.
  Branches = 1 << 13,
  AffineLoops = 1 << 14,
  AffineIndices = 1 << 15,
  /// Arithmetic outside the bodies of linalg ops.
  Scalars = 1 << 16,
  Blocks = 1 << 17,
  /// `bufferization.dealloc`, or what it lowers to.
  Deallocs = 1 << 18,
  /// `scf.parallel` with a mapping to GPU ids.
  MappedLoops = 1 << 19,
  /// A `linalg.pack` that moves an outer dim which it does not tile.
  PermutingPack = 1 << 20,
  Calls = 1 << 21,
  AllReduce = 1 << 22,
  /// `affine.vector_load` or `affine.vector_store`.
  AffineVectors = 1 << 23,
  /// `gpu.warp_execute_on_lane_0`.
  Warps = 1 << 24,
  Launches = 1 << 25,
  Barriers = 1 << 26,
  /// A shuffle, or an id that follows from the thread's and the block's.
  LaneOps = 1 << 27,
  /// `gpu.subgroup_reduce`, and each is run by whole subgroups of kWaveLanes.
  WaveReductions = 1 << 28,
  /// Any op of the `amdgpu` dialect.
  AmdOps = 1 << 29,

  Linalg = TensorLinalg | BufferLinalg,
  Scf = Forall | For | Parallel | Branches,
  Loops = Forall | For | Parallel | AffineLoops,
};

inline constexpr int32_t kWaveLanes = 64;
} // namespace holds

} // namespace shapefuzz
