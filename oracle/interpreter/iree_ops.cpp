// IREE's ops up to the end of dispatch creation, as readIreeDump leaves them: a
// buffer view is a tensor, and a dispatch tensor is a memref.
//
// These ops carry the dynamic sizes of their tensors as operands. IREE sizes
// its buffers by those, so one that is wrong is undefined behaviour.

#include "oracle/interpreter/bitcast.h"
#include "oracle/interpreter/iree_attributes.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/views.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

OperandRange operandsOf(const Execution &at) {
  return at.instruction.op->getOperands();
}

/// The sizes of `type`. It takes the dynamic ones off the front of `dims`.
Shape takeSizes(const Execution &at, Type type, OperandRange &dims) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped)
    return {};
  Shape sizes = at.mixed(shaped.getShape(), dims);
  dims = dims.drop_front(std::min(dims.size(), shaped.getNumDynamicDims()));
  return sizes;
}

Shape resultSizes(const Execution &at, OperandRange dims) {
  return takeSizes(at, at.result().value.getType(), dims);
}

void checkSizes(const Execution &at, Indices sizes, Indices stated) {
  if (sizes != stated)
    at.undefined("a tensor with the sizes " + formatIndices(sizes) +
                 " is said to have " + formatIndices(stated));
}

const Shaped &withStatedSizes(const Execution &at, Value value,
                              OperandRange dims) {
  checkSizes(at, at.shaped(value).sizes, takeSizes(at, value.getType(), dims));
  return at.shaped(value);
}

/// The first operand, whose dynamic sizes are the second group.
const Shaped &sourceOf(const Execution &at) {
  return withStatedSizes(at, operandsOf(at).front(), segment(at, 1));
}

void forward(Execution &at) {
  at.bind(at.instruction.results, at.take(at.instruction.operands));
}

/// For ops whose operands are a tensor and its dynamic sizes.
void forwardWithSizes(Execution &at) {
  withStatedSizes(at, operandsOf(at).front(), operandsOf(at).drop_front());
  forward(at);
}

void unsetEncoding(Execution &at) {
  Shape sizes = resultSizes(at, operandsOf(at).drop_front());
  if (const Shape &own = at.shaped(operandsOf(at).front()).sizes; own != sizes)
    return at.undefined("the sizes " + formatIndices(own) + " and " +
                        formatIndices(sizes) + " differ");
  setReshaped(at, sizes);
}

void reshape(Execution &at) {
  sourceOf(at);
  setReshaped(at, resultSizes(at, segment(at, 2)));
}

void bitcastTensor(Execution &at) {
  const Shaped &source = sourceOf(at);
  Shape sizes = resultSizes(at, segment(at, 2));
  ElementType to = at.result().type;
  if (countElements(sizes).value_or(-1) * to.width !=
      source.count() * source.type().width)
    return at.undefined("the result does not have as many bits as the source");
  int64_t position = 0;
  at.generate(sizes, [&](const Shape &) {
    return bitcastElement(source, position++, to);
  });
}

void empty(Execution &at) {
  at.set(at.create(at.result().type, resultSizes(at, operandsOf(at))));
}

void splat(Execution &at) {
  at.set(at.create(at.result().type,
                   resultSizes(at, operandsOf(at).drop_front()),
                   at.scalar(operandsOf(at).front())));
}

void loadElement(Execution &at) {
  at.set(at.read(sourceOf(at), at.indices(segment(at, 2))));
}

void storeElement(Execution &at) {
  Value target = segment(at, 1).front();
  withStatedSizes(at, target, segment(at, 2));
  Shaped result = at.destination(target);
  at.write(result, at.indices(segment(at, 3)),
           at.scalar(operandsOf(at).front()));
  at.set(std::move(result));
}

/// The elements of `whole` that follow `start` in memory, with these sizes.
/// IREE copies one such run whether or not a slice of those sizes is one.
Shaped runOf(const Execution &at, const Shaped &whole, Indices start,
             Indices sizes) {
  Shaped run =
      slice(at, *whole.reshaped(whole.count()), whole.positionOf(start),
            countElements(sizes).value_or(-1));
  return at.failed() ? run : *run.reshaped(sizes);
}

void sliceRun(Execution &at) {
  at.set(at.materialize(runOf(at, sourceOf(at), at.indices(segment(at, 2)),
                              resultSizes(at, segment(at, 4)))));
}

void updateRun(Execution &at) {
  sourceOf(at);
  const Shaped &update =
      withStatedSizes(at, segment(at, 3).front(), segment(at, 4));
  Shaped result = at.destination(operandsOf(at).front());
  at.copy(update, runOf(at, result, at.indices(segment(at, 2)), update.sizes));
  at.set(std::move(result));
}

void importTensor(Execution &at) {
  setReshaped(at, resultSizes(at, segment(at, 1)));
}

void exportTensor(Execution &at) {
  setReshaped(at, resultSizes(at, operandsOf(at).drop_front()));
}

void bufferViewDim(Execution &at) {
  const Shaped &view = at.shaped(operandsOf(at).front());
  uint64_t dim =
      at.instruction.op->getAttrOfType<IntegerAttr>("index").getInt();
  if (dim >= view.rank())
    return at.undefined("there is no dimension " + llvm::Twine(dim));
  at.setIndex(view.sizes[dim]);
}

void dispatchRegion(Execution &at) {
  Data results = at.runAndYield();
  OperandRange dims = segment(at, 0);
  for (auto [result, type] :
       llvm::zip(results, at.instruction.op->getResultTypes()))
    checkSizes(at, result.shaped.sizes, takeSizes(at, type, dims));
  at.bind(at.instruction.results, std::move(results));
}

/// The argument that a result of a dispatch overwrites, if any.
std::optional<unsigned> tiedArgument(const Execution &at, unsigned result) {
  auto ties = at.instruction.op->getAttrOfType<ArrayAttr>("tied_operands");
  if (!ties || result >= ties.size())
    return std::nullopt;
  int64_t argument = cast<IntegerAttr>(ties[result]).getInt();
  return argument < 0 ? std::nullopt : std::optional<unsigned>(argument);
}

/// The body takes the arguments, and then the results that are tied to none. It
/// asks for no workgroup id at this stage, so one run of it does all the work.
void dispatchWorkgroups(Execution &at) {
  OperandRange dims = segment(at, 2);
  Data bindings = at.take(at.slots(segment(at, 1)));
  for (auto [binding, type] : llvm::zip(bindings, segment(at, 1).getTypes()))
    checkSizes(at, binding.shaped.sizes, takeSizes(at, type, dims));

  dims = segment(at, 3);
  llvm::SmallVector<Shaped, 2> results;
  for (auto [number, result] : llvm::enumerate(at.instruction.results)) {
    if (!result.isShaped)
      return at.unsupported("a result is no tensor");
    Shape sizes = takeSizes(at, result.value.getType(), dims);
    std::optional<unsigned> tied = tiedArgument(at, number);
    Shaped &binding = (tied ? bindings[*tied] : bindings.emplace_back()).shaped;
    if (tied && (binding.type() != result.type ||
                 binding.count() != countElements(sizes)))
      return at.unsupported(
          "a result is tied to an argument of another size or type");
    binding = tied ? at.materialize(binding) : at.create(result.type, sizes);
    if (at.failed())
      return;
    binding.buffer->isMemory = true;
    results.push_back(*binding.reshaped(sizes));
  }
  at.bind(at.arguments(), std::move(bindings));
  at.run();
  for (auto [number, result] : llvm::enumerate(results))
    at.set(at.materialize(result), number);
}

/// The part of a dispatch tensor that a load or store names. The tensor is the
/// group `first` of the operands, and `tile` has the part's type.
Shaped tileOf(const Execution &at, unsigned first, Value tile) {
  const Shaped &whole =
      withStatedSizes(at, segment(at, first).front(), segment(at, first + 1));
  Indices sizes = integersOf(at, "static_sizes");
  return reduceRank(
      slice(at, whole,
            at.mixed(integersOf(at, "static_offsets"), segment(at, first + 2)),
            at.mixed(sizes, segment(at, first + 3)),
            at.mixed(integersOf(at, "static_strides"), segment(at, first + 4))),
      sizes, cast<ShapedType>(tile.getType()).getShape());
}

void loadTile(Execution &at) {
  at.set(at.materialize(tileOf(at, 0, at.result().value)));
}

void storeTile(Execution &at) {
  Value value = operandsOf(at).front();
  Shaped tile = tileOf(at, 1, value);
  if (!tile.buffer->isMemory)
    return at.undefined("the dispatch may only read this tensor");
  at.copy(at.shaped(value), tile);
}

void assumeIntegers(Execution &at) {
  for (auto [number, operand] : llvm::enumerate(at.instruction.operands)) {
    const Scalar &value = at.scalar(operand);
    std::vector<IntegerAssumption> choices =
        assumptionsOn(at.instruction.op, number);
    if (value.isDefined() && !choices.empty() &&
        llvm::none_of(choices, [&](const IntegerAssumption &choice) {
          return choice.admits(value.bits);
        }))
      at.undefined("the value " + llvm::Twine(value.bits) +
                   " breaks its assumption");
  }
  forward(at);
}

const std::pair<StringRef, Handler> kOps[] = {
    {"flow.dispatch.region", dispatchRegion},
    {"flow.dispatch.tie_shape", forwardWithSizes},
    {"flow.dispatch.workgroups", dispatchWorkgroups},
    {"flow.tensor.alloca", empty},
    {"flow.tensor.barrier", forwardWithSizes},
    {"flow.tensor.bitcast", bitcastTensor},
    {"flow.tensor.clone", forwardWithSizes},
    {"flow.tensor.empty", empty},
    {"flow.tensor.encode", reshape},
    {"flow.tensor.load", loadElement},
    {"flow.tensor.reshape", reshape},
    {"flow.tensor.slice", sliceRun},
    {"flow.tensor.splat", splat},
    {"flow.tensor.store", storeElement},
    {"flow.tensor.tie_shape", forwardWithSizes},
    {"flow.tensor.transfer", forwardWithSizes},
    {"flow.tensor.update", updateRun},
    {"hal.buffer_view.dim", bufferViewDim},
    {"hal.tensor.export", exportTensor},
    {"hal.tensor.import", importTensor},
    {"iree_encoding.set_encoding", forward},
    {"iree_encoding.unset_encoding", unsetEncoding},
    {"iree_tensor_ext.bitcast", bitcastTensor},
    {"iree_tensor_ext.compute_barrier.end", forwardWithSizes},
    {"iree_tensor_ext.compute_barrier.start", forwardWithSizes},
    {"iree_tensor_ext.dispatch.tensor.load", loadTile},
    {"iree_tensor_ext.dispatch.tensor.store", storeTile},
    {"iree_tensor_ext.dispatch.workload.ordinal", forward},
    {"util.assume.int", assumeIntegers},
    {"util.numeric.optional_narrow", forward},
    {"util.optimization_barrier", forward},
    // Their names up to release 3.3.
    {"flow.dispatch.tensor.load", loadTile},
    {"flow.dispatch.tensor.store", storeTile},
    {"flow.dispatch.workload.ordinal", forward},
};

} // namespace

void addIreeOps(OpTable &table) {
  for (auto [name, handler] : kOps)
    table.add(name, handler);
  table.addInert({"flow.return", "flow.tensor.trace", "util.return"});
}

} // namespace shapefuzz::interpreter
