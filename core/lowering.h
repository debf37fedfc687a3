#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>

namespace shapefuzz {

/// One choice of a lowering configuration. docs/iree.md says what each does.
enum class Knob : uint8_t {
  Pipeline,
  Instruction,
  ColumnMajor,
  SubgroupsM,
  SubgroupsN,
  SubgroupsK,
  TilesM,
  TilesN,
  TilesK,
  LanesM,
  Vector,
  LaneOrder,
  SubgroupOrder,
  Promote,
  Pad,
  Expand,
  Prefetch,
  BankConflicts,
  Reorder
};

/// The values of Knob::Pipeline and Knob::Promote.
enum class KernelPipeline : uint8_t { TileAndFuse, VectorDistribute };
enum class Promotion : uint8_t { Operands, All, Swizzled, Lhs, Rhs };

struct KnobFacts {
  Knob knob;
  llvm::StringLiteral name;
  /// The first is what a configuration without the knob has.
  std::vector<unsigned> values;
  /// For values that are not spelled as numbers.
  std::vector<llvm::StringRef> spellings;
};

llvm::ArrayRef<KnobFacts> allKnobs();

/// The wishes from which a target makes a lowering configuration for each
/// kernel. It cuts them to fit, so they hold for any program and any shape.
struct Lowering {
  std::map<Knob, unsigned> knobs;

  unsigned operator[](Knob knob) const;

  /// "pipeline=vector-distribute,tiles-m=2", or "plain" for no knob.
  static llvm::Expected<Lowering> parse(llvm::StringRef text);
  std::string str() const;
  bool operator==(const Lowering &) const = default;
};

} // namespace shapefuzz
