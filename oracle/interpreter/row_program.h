#pragma once

#include "oracle/interpreter/execution.h"
#include "oracle/interpreter/row.h"

namespace shapefuzz::interpreter {

/// The body of a structured op in a flat form, in which each op runs for a
/// whole row of points before the next does. Every scalar has a row, by number.
struct RowProgram {
  /// Nothing unless the body takes an argument for each operand, and all its
  /// ops are free of effects and regions, and give scalars.
  static std::optional<RowProgram> compile(const Instruction &structured);

  /// The ops, in order.
  void run(const Execution &at, llvm::ArrayRef<Row *> rows,
           unsigned lanes) const;

  struct Step {
    const Instruction *instruction;
    RowFunction function;
    /// The rows of its scalar operands.
    llvm::SmallVector<unsigned, 3> operands;
    unsigned firstResult;
  };
  std::vector<Step> steps;
  /// The block's arguments have the first rows.
  unsigned rowCount = 0;
  /// The rows that are yielded.
  llvm::SmallVector<unsigned, 2> yielded;
  /// The row of each `linalg.index`, and its loop.
  llvm::SmallVector<std::pair<unsigned, unsigned>, 2> indices;
  /// Rows that are the same at all points: those of the constants, and of
  /// values from outside.
  llvm::SmallVector<std::pair<unsigned, const Slot *>, 2> uniform;
  llvm::SmallVector<const Instruction *, 2> constants;
};

} // namespace shapefuzz::interpreter
