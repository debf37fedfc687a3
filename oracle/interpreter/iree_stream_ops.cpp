// IREE's host code once its buffers are allocated, as readHostProgram leaves
// it: a resource is a memref of bytes, and a timepoint an index. Commands run
// at once and in order, as on the devices that we use.

#include "oracle/interpreter/iree_attributes.h"
#include "oracle/interpreter/op_table.h"
#include "oracle/interpreter/views.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// What new memory holds: no small number in any type, and no NaN.
constexpr uint64_t kGarbage = 0x54;

Value operand(const Execution &at, unsigned number) {
  return at.instruction.op->getOperand(number);
}

Shaped newResource(const Execution &at, int64_t size) {
  Shaped bytes = at.create({ElementType::Kind::Integer, 8}, size,
                           Scalar::ofInteger(kGarbage));
  bytes.buffer->isMemory = true;
  return bytes;
}

Shaped rangeOf(const Execution &at, Value resource, int64_t offset,
               int64_t length) {
  Shaped range = slice(at, at.shaped(resource), offset, length);
  range.base = range.offset;
  return range;
}

/// By the numbers of the operands.
Shaped rangeAt(const Execution &at, unsigned resource, unsigned offset,
               unsigned length) {
  return rangeOf(at, operand(at, resource), at.index(operand(at, offset)),
                 at.index(operand(at, length)));
}

int64_t bytesOf(const Execution &at, int64_t count, ElementType type) {
  if (type.width != 1 && type.width != type.packedWidth())
    at.unsupported("its elements have an odd width");
  return llvm::divideCeilSigned(count * type.packedWidth(), 8);
}

/// Repeats the elements until `bytes` is full.
void encode(const Execution &at, const Shaped &elements, const Shaped &bytes) {
  Tensor tensor{elements.type()};
  for (int64_t i = 0; i < elements.count(); ++i)
    tensor.elements.push_back(elements[i].encode(tensor.type));
  std::string packed = packElements(tensor);
  at.forEachIndex(bytes.sizes, [&](const Shape &i) {
    bytes.at(i) = Scalar::ofInteger(packed[i[0] % packed.size()], 8);
  });
}

std::string contentsOf(const Shaped &bytes) {
  std::string contents;
  for (int64_t i = 0, count = bytes.count(); i < count; ++i)
    contents += static_cast<char>(bytes.at(i).bits);
  return contents;
}

void setDecoded(const Execution &at, Value resource, int64_t offset,
                Indices sizes) {
  ElementType type = at.result().type;
  std::string bytes =
      contentsOf(rangeOf(at, resource, offset,
                         bytesOf(at, countElements(sizes).value_or(-8), type)));
  if (at.failed())
    return;
  int64_t position = 0;
  at.generate(sizes, [&](const Shape &) {
    return Scalar::decode(loadPacked(bytes.data(), position++, type), type);
  });
}

void importTensor(Execution &at) {
  const Shaped &tensor = at.shaped(operand(at, 0));
  Shaped bytes = newResource(at, bytesOf(at, tensor.count(), tensor.type()));
  encode(at, tensor, bytes);
  at.set(std::move(bytes));
}

void exportTensor(Execution &at) {
  setDecoded(at, operand(at, 0), 0,
             at.mixed(*at.result().staticSizes,
                      at.instruction.op->getOperands().drop_front()));
}

void allocate(Execution &at) {
  at.set(newResource(at, at.index(operand(at, 0))));
}

void subview(Execution &at) { at.set(rangeAt(at, 0, 2, 3)); }

void tryMap(Execution &at) {
  at.setIndex(1);
  at.set(rangeAt(at, 0, 1, 2), 1);
}

void size(Execution &at) { at.setIndex(at.shaped(operand(at, 0)).count()); }

void load(Execution &at) {
  setDecoded(at, operand(at, 0), at.index(operand(at, 2)), {});
}

void store(Execution &at) {
  Shaped value = at.asShaped(operand(at, 3));
  encode(at, value,
         rangeOf(at, operand(at, 0), at.index(operand(at, 2)),
                 bytesOf(at, value.count(), value.type())));
}

void fill(Execution &at) {
  encode(at, at.asShaped(operand(at, 4)), rangeAt(at, 0, 2, 3));
}

void copy(Execution &at) {
  Shaped from = rangeAt(at, 0, 2, 6);
  Shaped to = rangeAt(at, 3, 5, 6);
  if (from.buffer == to.buffer &&
      std::abs(from.offset - to.offset) < to.count())
    at.undefined("the source and the target overlap");
  at.copy(from, to);
}

void dispatch(Execution &at) {
  if (!at.machine.options.dispatcher)
    return at.unsupported("its kernel is not in the program");
  auto entry = cast<SymbolRefAttr>(
      at.instruction.op->getAttrOfType<ArrayAttr>("entry_points")[0]);
  DispatchRequest request{entry.getRootReference(), entry.getLeafReference(),
                          at.indices(segment(at, 0)),
                          at.indices(segment(at, 1))};
  llvm::SmallVector<Shaped, 4> ranges;
  for (auto [resource, offset, length] :
       llvm::zip(segment(at, 2), segment(at, 4), segment(at, 5))) {
    ranges.push_back(rangeOf(at, resource, at.index(offset), at.index(length)));
    request.bindings.push_back(contentsOf(ranges.back()));
  }
  if (at.failed())
    return;
  std::vector<std::string> given = request.bindings;
  if (llvm::Error error = at.machine.options.dispatcher(request))
    return at.fail(std::move(error));
  // Bindings may overlap, so only what changed goes back.
  for (auto [range, before, after] : llvm::zip(ranges, given, request.bindings))
    for (int64_t i = 0; i < std::ssize(after); ++i)
      if (after[i] != before[i])
        range.at(i) = Scalar::ofInteger(after[i], 8);
}

void runCommands(Execution &at) {
  for (auto [argument, resource] :
       llvm::zip(at.arguments(), at.instruction.operands))
    at.shaped(argument) = at.shaped(resource);
  at.run();
}

void await(Execution &at) {
  at.bind(at.instruction.results, at.take(at.instruction.operands));
}

void align(Execution &at) {
  int64_t alignment = at.index(operand(at, 1));
  if (alignment <= 0)
    return at.undefined("the alignment is not positive");
  at.setIndex(llvm::alignTo(at.index(operand(at, 0)), alignment));
}

/// `try_map` always succeeds here, so nothing should read a file.
void readFile(Execution &at) { at.unsupported("it reads a file"); }

const std::pair<StringRef, Handler> kOps[] = {
    {"stream.cmd.concurrent", runCommands},
    {"stream.cmd.copy", copy},
    {"stream.cmd.dispatch", dispatch},
    {"stream.cmd.execute", runCommands},
    {"stream.cmd.fill", fill},
    {"stream.cmd.serial", runCommands},
    {"stream.file.constant", subview},
    {"stream.file.read", readFile},
    {"stream.resource.alloc", allocate},
    {"stream.resource.alloca", allocate},
    {"stream.resource.load", load},
    {"stream.resource.size", size},
    {"stream.resource.store", store},
    {"stream.resource.subview", subview},
    {"stream.resource.try_map", tryMap},
    {"stream.tensor.export", exportTensor},
    {"stream.tensor.import", importTensor},
    {"stream.timepoint.await", await},
    {"util.align", align},
};

} // namespace

void addIreeStreamOps(OpTable &table) {
  for (auto [name, handler] : kOps)
    table.add(name, handler);
  table.addInert({"hal.buffer_view.assert", "hal.element_type",
                  "hal.encoding_type", "stream.cmd.discard", "stream.cmd.flush",
                  "stream.cmd.invalidate", "stream.resource.dealloca",
                  "stream.timepoint.immediate", "stream.timepoint.join",
                  "stream.yield"});
}

} // namespace shapefuzz::interpreter
