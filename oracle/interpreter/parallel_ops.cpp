// Loops whose iterations are not ordered.

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "oracle/interpreter/affine_program.h"
#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/gpu_threads.h"
#include "oracle/interpreter/kernel_marks.h"
#include "oracle/interpreter/parallel_loop.h"
#include "oracle/interpreter/views.h"
#include "oracle/interpreter/workgroup_sample.h"
#include "llvm/Support/SaveAndRestore.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

struct IterationSpace {
  IterationSpace(const Execution &at, Shape lowerBounds, Indices upperBounds,
                 Shape stepSizes)
      : lower(std::move(lowerBounds)), steps(std::move(stepSizes)) {
    for (auto [from, to, step] : llvm::zip(lower, upperBounds, steps)) {
      int64_t length = 0;
      if (step <= 0 || (from < to && llvm::SubOverflow(to, from, length)))
        at.undefined("a step is not positive, or a range overflows");
      trips.push_back(length > 0 ? llvm::divideCeilSigned(length, step) : 0);
    }
  }

  void setCounters(const Execution &at, Indices trip) const {
    for (size_t dim = 0; dim < trips.size(); ++dim)
      at.scalar(at.arguments()[dim]) =
          Scalar::ofInteger(lower[dim] + trip[dim] * steps[dim]);
  }

  /// Calls `iterate` for each iteration, with its counters set.
  void run(const Execution &at, llvm::function_ref<void()> iterate,
           bool samples = false) const {
    ParallelLoop loop(at);
    forEachWorkgroup(at, trips, samples, [&](const Shape &trip) {
      loop.startIteration();
      setCounters(at, trip);
      iterate();
    });
  }

  Shape lower;
  Shape steps;
  Shape trips;
};

template <typename... Mappings>
bool isMappedTo(scf::ForallOp op) {
  ArrayAttr mapping = op.getMappingAttr();
  return mapping && !mapping.empty() &&
         llvm::all_of(mapping, llvm::IsaPred<Mappings...>);
}

/// Runs the iterations as the threads that they will become, so that they can
/// meet at shuffles and matrix instructions.
void runAsThreads(const Execution &at, scf::ForallOp op,
                  const IterationSpace &space) {
  auto idOf = [&](size_t dim) {
    return cast<DeviceMappingAttrInterface>(op.getMappingAttr()[dim])
        .getMappingId();
  };
  auto fastestFirst = llvm::to_vector(llvm::seq(space.trips.size()));
  llvm::sort(fastestFirst,
             [&](size_t a, size_t b) { return idOf(a) < idOf(b); });
  Grid grid;
  grid.threads[0] = countElements(space.trips).value_or(kMaxElements);
  runGrid(at, grid, at.frame, [&](Frame &frame) {
    Shape trip(space.trips.size());
    int64_t rest = frame.thread->number;
    for (size_t dim : fastestFirst) {
      trip[dim] = rest % space.trips[dim];
      rest /= space.trips[dim];
    }
    Execution thread(at.machine, frame, at.instruction);
    space.setCounters(thread, trip);
    thread.run();
  });
}

/// Iterations read the shared outputs as they were before the loop, and insert
/// into copies that become the results.
void forall(Execution &at, scf::ForallOp op) {
  IterationSpace space(
      at, at.mixed(op.getStaticLowerBound(), op.getDynamicLowerBound()),
      at.mixed(op.getStaticUpperBound(), op.getDynamicUpperBound()),
      at.mixed(op.getStaticStep(), op.getDynamicStep()));
  Data initial = at.take(at.slots(op.getOutputs()));
  bool isBlocks = isMappedTo<gpu::GPUBlockMappingAttr>(op) ||
                  (at.machine.waveSize && op->hasAttr(kWorkgroupsAttribute));
  bool samples = maySample(at) && (isBlocks || !op.getMapping());
  Data outputs;
  for (const Datum &output : initial) {
    const Shaped &start = output.shaped;
    outputs.push_back(
        {{},
         samples ? at.create(start.type(), start.sizes, Scalar::unknownTerm())
                 : at.materialize(start)});
    outputs.back().shaped.buffer->isMemory = true;
  }
  llvm::SaveAndRestore<const Data *> shared(at.frame.sharedOutputs, &outputs);
  Slots arguments = at.arguments().take_back(initial.size());
  bool hasThreads =
      at.frame.thread && countElements(at.frame.thread->grid->threads) != 1;
  bool meets = at.instruction.waitsForSubgroup ||
               (at.instruction.waitsForWorkgroup && at.machine.waveSize);
  if (meets && !hasThreads &&
      isMappedTo<gpu::GPUThreadMappingAttr, gpu::GPULaneMappingAttr>(op)) {
    at.bind(arguments, initial);
    runAsThreads(at, op, space);
  } else {
    space.run(
        at,
        [&] {
          if (isBlocks)
            at.machine.workgroupMemory.clear();
          at.bind(arguments, initial);
          at.run();
        },
        samples);
  }
  for (Datum &output : outputs) {
    output.shaped.buffer->isMemory = false;
    output.shaped.buffer->history = std::vector<AccessHistory>();
  }
  at.bind(at.instruction.results, std::move(outputs));
}

/// Its inserts are not ordered among themselves either.
void inParallel(Execution &at, scf::InParallelOp) {
  ParallelLoop inserts(at);
  for (const Instruction &insert :
       at.instruction.regions.front().front().instructions) {
    inserts.startIteration();
    if (!at.failed())
      Execution(at.machine, at.frame, insert).perform();
  }
}

void parallelInsertSlice(Execution &at, tensor::ParallelInsertSliceOp op) {
  auto loop = dyn_cast<scf::ForallOp>(op->getParentOp()->getParentOp());
  auto argument = dyn_cast<BlockArgument>(op.getDest());
  if (!loop || !argument || argument.getOwner() != loop.getBody())
    return at.unsupported("its destination is no shared output of its loop");
  const Shaped &output =
      (*at.frame.sharedOutputs)[argument.getArgNumber() - loop.getRank()]
          .shaped;
  const Shaped &source = at.shaped(op.getSource());
  Shaped target = sliceOf(at, output, op, op.getSourceType());
  if (!at.machine.waveSize || !op->hasAttr(kInPlaceAttribute) ||
      source.sizes != target.sizes)
    return at.copy(source, target);
  const Shaped &initial = at.shaped(op.getDest());
  at.forEachIndex(source.sizes, [&](const Shape &indices) {
    int64_t position = target.positionOf(indices);
    if (!isSameValue(source.at(indices), initial[position]))
      at.store(*target.buffer, position, source.at(indices));
  });
}

void parallel(Execution &at, scf::ParallelOp op) {
  IterationSpace space(at, at.indices(op.getLowerBound()),
                       at.indices(op.getUpperBound()),
                       at.indices(op.getStep()));
  Data totals = at.take(at.slots(op.getInitVals()));
  space.run(at, [&] {
    const Instruction *terminator = at.run();
    for (unsigned i = 0; i < totals.size() && !at.failed(); ++i) {
      Execution reduce(at.machine, at.frame, *terminator);
      reduce.bind(reduce.arguments(i),
                  {totals[i], reduce.take(terminator->operands[i])});
      for (Datum &total : reduce.runAndYield(i))
        totals[i] = std::move(total);
    }
  });
  at.bind(at.instruction.results, std::move(totals));
}

/// The tightest bound of each group of a map's results.
template <typename Pick>
Shape groupBounds(const Execution &at, AffineMap map, OperandRange operands,
                  DenseIntElementsAttr groups, Pick pick) {
  Shape values = AffineProgram(map).evaluate(at, at.indices(operands));
  Indices rest = values;
  Shape bounds;
  for (int32_t size : groups.getValues<int32_t>()) {
    bounds.push_back(size > 0 ? pick(rest.take_front(size)) : 0);
    rest = rest.drop_front(size);
  }
  return bounds;
}

void affineParallel(Execution &at, affine::AffineParallelOp op) {
  IterationSpace space(
      at,
      groupBounds(at, op.getLowerBoundsMap(), op.getLowerBoundsOperands(),
                  op.getLowerBoundsGroups(), std::ranges::max),
      groupBounds(at, op.getUpperBoundsMap(), op.getUpperBoundsOperands(),
                  op.getUpperBoundsGroups(), std::ranges::min),
      Shape(op.getSteps()));
  llvm::SmallVector<CombiningKind> kinds;
  for (auto [attribute, result] :
       llvm::zip(op.getReductions(), at.instruction.results)) {
    std::optional<CombiningKind> kind =
        combiningKindOf(cast<arith::AtomicRMWKindAttr>(attribute).getValue());
    if (!kind || result.isShaped)
      return at.unsupported("it reduces by assignment, or reduces vectors");
    kinds.push_back(*kind);
    at.scalar(result) = identityOf(*kind, result.type);
  }
  space.run(at, [&] {
    for (auto [kind, result, value] :
         llvm::zip(kinds, at.instruction.results, at.runAndYield()))
      at.scalar(result) =
          combine(kind, at.scalar(result), value.scalar, result.type);
  });
}

} // namespace

void addParallelOps(OpTable &table) {
  table
      .add<forall, inParallel, parallelInsertSlice, parallel, affineParallel>();
  table.addInert({"scf.reduce", "scf.reduce.return"});
}

} // namespace shapefuzz::interpreter
