#include "oracle/interpreter/row_program.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace shapefuzz::interpreter {

using namespace mlir;

static bool canRunInRows(const Instruction &instruction) {
  return instruction.regions.empty() && !instruction.waitsForSubgroup &&
         !instruction.waitsForWorkgroup &&
         llvm::none_of(instruction.results, std::mem_fn(&Slot::isShaped)) &&
         !instruction.hasEffect;
}

std::optional<RowProgram> RowProgram::compile(const Instruction &structured) {
  const InstructionBlock &body = structured.regions.front().front();
  if (body.arguments.size() != structured.operands.size() ||
      !llvm::all_of(llvm::drop_end(body.instructions), canRunInRows))
    return std::nullopt;
  RowProgram program;
  llvm::SmallDenseMap<uint32_t, unsigned, 16> rows;
  auto define = [&](const Slot &slot) {
    return rows[slot.number] = program.rowCount++;
  };
  auto rowsOf = [&](Slots operands, llvm::SmallVectorImpl<unsigned> &numbers) {
    for (const Slot &slot : operands) {
      if (slot.isShaped)
        continue;
      if (!rows.contains(slot.number))
        program.uniform.emplace_back(define(slot), &slot);
      numbers.push_back(rows[slot.number]);
    }
  };
  llvm::for_each(body.arguments, define);
  for (const Instruction &next : llvm::drop_end(body.instructions)) {
    if (isa<arith::ConstantOp>(next.op)) {
      program.constants.push_back(&next);
    } else if (auto index = dyn_cast<linalg::IndexOp>(next.op)) {
      program.indices.emplace_back(define(next.results.front()),
                                   index.getDim());
    } else {
      Step &step = program.steps.emplace_back(&next, findRowFunction(next));
      rowsOf(next.operands, step.operands);
      step.firstResult = program.rowCount;
      llvm::for_each(next.results, define);
    }
  }
  rowsOf(body.instructions.back().operands, program.yielded);
  return program;
}

static bool runWholeRow(const RowProgram::Step &step,
                        llvm::ArrayRef<Row *> rows, unsigned lanes) {
  if (!step.function)
    return false;
  ElementType type = step.instruction->operands.front().type;
  Row &a = *rows[step.operands.front()];
  Row &b = *rows[step.operands.back()];
  return a.toColumns(type, lanes) && b.toColumns(type, lanes) &&
         step.function(a, b, *rows[step.firstResult],
                       step.instruction->results.front().type, lanes);
}

/// Through the frame and the op's own handler.
static void runEachLane(const Execution &at, const RowProgram::Step &step,
                        llvm::ArrayRef<Row *> rows, unsigned lanes) {
  const Instruction &instruction = *step.instruction;
  Execution inner(at.machine, at.frame, instruction);
  llvm::ArrayRef<Row *> results =
      rows.slice(step.firstResult, instruction.results.size());
  for (Row *result : results)
    result->form = Row::Form::Scalars;
  for (unsigned lane = 0; lane < lanes && !at.failed(); ++lane) {
    const unsigned *row = step.operands.begin();
    for (const Slot &slot : instruction.operands)
      if (!slot.isShaped)
        new (&at.scalar(slot)) Scalar(rows[*row++]->get(lane));
    instruction.run(inner);
    for (auto [slot, result] : llvm::zip(instruction.results, results))
      result->scalars[lane] = at.scalar(slot);
  }
}

void RowProgram::run(const Execution &at, llvm::ArrayRef<Row *> rows,
                     unsigned lanes) const {
  for (const Step &step : steps)
    if (!at.failed() && !runWholeRow(step, rows, lanes))
      runEachLane(at, step, rows, lanes);
}

} // namespace shapefuzz::interpreter
