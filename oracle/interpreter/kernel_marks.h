#pragma once

// Attributes that say what IREE means by upstream ops in its kernels.

namespace shapefuzz {

/// Marks a function as one of IREE's kernels, and gives the lanes of its waves.
/// Correct kernels read what they then discard, so there a racing read only
/// gives poison.
inline constexpr const char *kWaveSizeAttribute = "shapefuzz.wave_size";

/// On a `tensor.parallel_insert_slice` whose source is its destination with
/// some elements changed: only those are written.
inline constexpr const char *kInPlaceAttribute = "shapefuzz.in_place";

/// On an `scf.forall` whose iterations are workgroups.
inline constexpr const char *kWorkgroupsAttribute = "shapefuzz.workgroups";

/// On a `rocdl.wave.barrier` that orders the accesses of its wave's lanes.
inline constexpr const char *kOrdersLanesAttribute = "shapefuzz.orders_lanes";

/// On a `gpu.barrier` that fences only the workgroup's memory.
inline constexpr const char *kLocalBarrierAttribute = "shapefuzz.local";

/// The file in the locations of another compiler's IR. What is unregistered
/// there, that compiler may well know.
inline constexpr const char *kDumpName = "dump";

/// On an op of another compiler's IR that the compiler itself does not know.
inline constexpr const char *kUnknownOpAttribute = "shapefuzz.unknown";

} // namespace shapefuzz
