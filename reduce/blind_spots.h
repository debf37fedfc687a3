#pragma once

#include "core/case.h"
#include "core/program.h"

#include <set>

namespace shapefuzz {

/// Where neither the verifier nor the interpreter would notice nonsense. An
/// edit may remove such a place, but not make or change one.
struct BlindSpots {
  size_t idleBlocks = 0;
  /// Each op in a block that never runs, as a hash of its name, attributes,
  /// types and constant operands.
  std::multiset<size_t> idleOps;
  /// Tensors and memrefs that never have an element, and so fit any bounds.
  size_t emptyValues = 0;
  /// Ops that verify with a step or stride of 0, an empty group of axes, or
  /// sizes that their own type contradicts.
  size_t illFormedOps = 0;
  /// In a function that is too large to run, each op that takes sizes as
  /// operands, as a hash of its name and of which sizes its types leave open.
  std::multiset<size_t> uncheckedSizes;
  /// See openFormsIn.
  std::multiset<llvm::StringRef> openForms;

  bool includes(const BlindSpots &other) const;
};

/// `program` is the case's program, parsed. What takes running it is left out
/// unless its first run is defined.
BlindSpots blindSpotsOf(const Case &tested, mlir::ModuleOp program);

} // namespace shapefuzz
