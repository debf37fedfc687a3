#pragma once

#include "core/tensor.h"

namespace shapefuzz {

/// A small transformer in linalg: each layer has attention and a feed-forward
/// part, with a normalization before each and a residual around it.
struct Transformer {
  /// `@main` takes the tokens and three matrices of weights.
  std::string program() const;
  /// Normally distributed, with weights that keep the values near 1.
  Inputs inputs(uint64_t seed) const;
  /// The scale of one layer's attention scores as MLIR prints it. No other
  /// constant has that value.
  static std::string scaleOf(unsigned layer);

  unsigned layers = 1;
  ElementType type;
};

} // namespace shapefuzz
