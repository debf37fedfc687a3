// Structured ops, named or generic, run by their indexing maps and regions.

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/affine_program.h"
#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/row_loops.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// How a structured op reaches one operand.
struct Access {
  AffineProgram map;
  /// For each dimension, the loop that alone indexes it, if one does.
  llvm::SmallVector<std::optional<unsigned>> loops;
  /// Every dimension has such a loop.
  bool isProjection = true;
  /// The block argument that gets its elements; null if nothing uses that.
  const Slot *argument = nullptr;
};

struct LoopNest {
  unsigned loopCount = 0;
  unsigned inputCount = 0;
  std::vector<Access> accesses;
  /// Set if its maps and its body allow the fast path.
  std::optional<RowProgram> rowProgram;
};

LoopNest analyse(const Execution &at) {
  auto op = cast<linalg::LinalgOp>(at.instruction.op);
  LoopNest nest = {op.getNumLoops(),
                   static_cast<unsigned>(op.getNumDpsInputs())};
  for (AffineMap map : op.getIndexingMapsArray()) {
    if (map.getNumSymbols() > 0)
      at.unsupported("an indexing map has symbols");
    Access &access = nest.accesses.emplace_back(Access{AffineProgram(map)});
    for (AffineExpr result : map.getResults()) {
      auto dim = dyn_cast<AffineDimExpr>(result);
      access.loops.push_back(dim ? std::optional(dim.getPosition())
                                 : std::nullopt);
      access.isProjection &= dim != nullptr;
    }
  }
  for (auto [access, argument] : llvm::zip(nest.accesses, at.arguments())) {
    if (argument.isShaped)
      at.unsupported("its region works on vectors");
    if (!argument.value.use_empty())
      access.argument = &argument;
  }
  if (!at.failed() && llvm::all_of(nest.accesses, [](const Access &access) {
        return access.map.isRisingLinear();
      }))
    nest.rowProgram = RowProgram::compile(at.instruction);
  return nest;
}

/// Each loop runs over the dimensions that it alone indexes, which must agree.
Shape tripCounts(const Execution &at, const LoopNest &nest,
                 llvm::ArrayRef<Shaped> operands) {
  Shape trips(nest.loopCount, -1);
  std::string mismatch;
  for (auto [access, operand] : llvm::zip(nest.accesses, operands))
    for (auto [loop, size] : llvm::zip(access.loops, operand.sizes)) {
      if (loop && trips[*loop] < 0)
        trips[*loop] = size;
      else if (loop && trips[*loop] != size)
        mismatch = llvm::formatv("its operands give loop {0} the sizes {1} "
                                 "and {2}",
                                 *loop, trips[*loop], size);
    }
  if (llvm::is_contained(trips, -1))
    at.unsupported("no operand gives the size of one of its loops");
  // Tiling leaves threads that have no work with operands that disagree.
  else if (!mismatch.empty() &&
           (at.machine.options.isOriginal || !llvm::is_contained(trips, 0)))
    at.undefined(mismatch);
  return trips;
}

int64_t positionAt(const Execution &at, const Access &access,
                   const Shaped &operand, const Shape &point) {
  if (!access.isProjection) {
    Shape indices = access.map.evaluate(at, point);
    at.checkBounds(operand, indices);
    return operand.positionOf(indices);
  }
  int64_t position = operand.offset;
  for (size_t dim = 0; dim < access.loops.size(); ++dim)
    position += point[*access.loops[dim]] * operand.strides[dim];
  return position;
}

/// The operand with one dimension for each loop. Its map must be rising and
/// linear, so that its first and last points bound all others.
Shaped loopView(const Execution &at, const Access &access,
                const Shaped &operand, const Shape &trips) {
  Shape point(trips.size(), 0);
  Shaped view = {operand.buffer, positionAt(at, access, operand, point), trips};
  int64_t position = view.offset;
  for (auto [index, count] : llvm::zip(point, trips)) {
    index = count - 1;
    int64_t last =
        std::exchange(position, positionAt(at, access, operand, point));
    view.strides.push_back(index > 0 && !at.failed() ? (position - last) / index
                                                     : 0);
  }
  return view;
}

bool runFast(const Execution &at, const LoopNest &nest,
             llvm::ArrayRef<Shaped> operands, const Shape &trips) {
  // Setting up rows costs about as much as this many points.
  constexpr int64_t fewestPoints = 24;
  return nest.rowProgram && at.frame.uncomputed.empty() &&
         countElements(trips).value_or(fewestPoints) >= fewestPoints &&
         runInRows(at, *nest.rowProgram, [&] {
           llvm::SmallVector<Shaped, 4> views;
           for (auto [access, operand] : llvm::zip(nest.accesses, operands))
             views.push_back(loopView(at, access, operand, trips));
           return views;
         });
}

void runPointByPoint(const Execution &at, const LoopNest &nest,
                     llvm::ArrayRef<Shaped> operands, const Shape &trips) {
  Shape positions(operands.size());
  llvm::SaveAndRestore outerIndices(at.frame.loopIndices);
  at.forEachIndex(trips, [&](const Shape &point) {
    for (size_t i = 0; i < operands.size(); ++i) {
      const Access &access = nest.accesses[i];
      positions[i] = positionAt(at, access, operands[i], point);
      if (access.argument)
        at.scalar(*access.argument) =
            at.load(*operands[i].buffer, positions[i]);
    }
    at.frame.loopIndices = &point;
    const Instruction *yield = at.run();
    for (size_t i = nest.inputCount; yield && i < operands.size(); ++i)
      at.store(*operands[i].buffer, positions[i],
               at.scalar(yield->operands[i - nest.inputCount]));
  });
}

void structured(Execution &at) {
  const LoopNest &nest = at.cached([&] { return analyse(at); });
  llvm::SmallVector<Shaped, 4> operands;
  for (auto [i, slot] : llvm::enumerate(at.instruction.operands))
    operands.push_back(i < nest.inputCount || !slot.isShaped
                           ? at.asShaped(slot.value)
                           : at.destination(slot.value));
  Shape trips = tripCounts(at, nest, operands);
  if (!runFast(at, nest, operands, trips))
    runPointByPoint(at, nest, operands, trips);
  unsigned result = 0;
  for (Shaped &output : llvm::drop_begin(operands, nest.inputCount))
    if (!output.buffer->isMemory && result < at.instruction.results.size())
      at.set(std::move(output), result++);
}

void index(Execution &at, linalg::IndexOp op) {
  at.setIndex((*at.frame.loopIndices)[op.getDim()]);
}

void softmaxRow(const Execution &at, const Shaped &input,
                const Shaped &output) {
  ElementType type = input.type();
  Shaped row = at.materialize(input);
  Scalar largest = identityOf(CombiningKind::MAXNUMF, type);
  for (const Scalar &x : row.buffer->elements)
    largest = combine(CombiningKind::MAXNUMF, largest, x, type);
  Scalar lowered = dependingOn(largest, [&] { return negateFloat(largest); });
  Scalar sum;
  for (Scalar &x : row.buffer->elements) {
    Scalar shifted = combine(CombiningKind::ADD, x, lowered, type);
    x = dependingOn(shifted, [&] { return approximateExp(shifted, type); });
    sum = combine(CombiningKind::ADD, sum, x, type);
  }
  for (Scalar &x : row.buffer->elements)
    x = dependingOn(worseOf(x, sum),
                    [&] { return divideFloats(x, sum, type); });
  at.copy(row, output);
}

void softmax(Execution &at, linalg::SoftmaxOp op) {
  const Shaped &input = at.shaped(op.getInput());
  Shaped output = at.destination(op.getOutput());
  if (!input.type().isFloat() || input.type() != output.type())
    return at.unsupported("its operands are not floats of one type");
  if (input.sizes != output.sizes)
    return at.undefined("the operands' sizes differ");
  auto order = llvm::to_vector<6>(llvm::seq<int64_t>(input.rank()));
  std::swap(order[op.getDimension()], order.back());
  Shaped from = input.transposed(order);
  Shaped to = output.transposed(order);
  at.forEachIndex(Indices(from.sizes).drop_back(), [&](const Shape &row) {
    softmaxRow(at, from.subscript(row), to.subscript(row));
  });
  at.setUpdated(std::move(output));
}

} // namespace

void addLinalgOps(OpTable &table) {
  table.addStructured(structured);
  table.add<index, softmax>();
  table.addInert({"linalg.yield"});
}

} // namespace shapefuzz::interpreter
