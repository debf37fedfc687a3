#pragma once

#include <cstddef>

// The limits on what a user can give. docs/limits.md lists them, with
// kMaxTensorElements and the interpreter's.

namespace shapefuzz {

/// Any file. The largest tensor takes half of it.
inline constexpr size_t kMaxFileBytes = size_t{1} << 30;

/// The levels of brackets in a program, a pass pipeline or JSON.
inline constexpr size_t kMaxNesting = 1024;

/// The same with aliases written out. A location nests twice for each frame of
/// a front end's call stack.
inline constexpr size_t kMaxAliasNesting = 4096;
/// The uses of aliases that one alias comes to, when it is written out.
inline constexpr size_t kMaxAliasExpansion = size_t{1} << 20;

/// In one affine expression, whose tree may be as deep.
inline constexpr size_t kMaxAffineOperators = 1024;

/// The processor time and the memory in which MLIR must parse and verify a
/// file.
inline constexpr size_t kMaxParseSeconds = 120;
inline constexpr size_t kMaxParseBytes = size_t{6} << 30;

/// The dimensions of a shape. NumPy stops at 64.
inline constexpr size_t kMaxRank = 128;

/// The characters of one number. Written out in full, a double takes 1,077.
inline constexpr size_t kMaxNumberLength = 4096;

/// A JSON file that holds no tensors.
inline constexpr size_t kMaxJsonBytes = size_t{64} << 20;
/// In one object.
inline constexpr size_t kMaxJsonMembers = 100'000;

/// A length of time in a report, which may be a sum over many workers.
inline constexpr size_t kMaxSeconds = 1'000'000'000'000;

} // namespace shapefuzz
