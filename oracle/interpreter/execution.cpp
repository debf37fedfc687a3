#include "oracle/interpreter/execution.h"

#include "oracle/effects.h"
#include "oracle/interpreter/step_limit.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::interpreter {

using namespace mlir;

void Execution::undefined(const llvm::Twine &cause) const {
  if (!failed())
    machine.failure.emplace(
        Verdict::UndefinedInput,
        ("undefined behaviour in " + describeOp(instruction.op) + ": " + cause)
            .str());
}

void Execution::trap(const llvm::Twine &cause) const {
  machine.hasTrapped |= !failed();
  undefined(cause);
}

void Execution::undefinedInPractice(const llvm::Twine &cause,
                                    llvm::StringRef dispute) const {
  if (failed())
    return;
  undefined(cause);
  machine.failure->dispute = dispute.str();
}

bool Execution::goRound(uint64_t &trips) const {
  if (++trips > machine.options.tripLimit && !failed())
    machine.failure.emplace(Verdict::WrongResult,
                            describeOp(instruction.op) +
                                ": a loop has not ended after " +
                                std::to_string(trips - 1) + " trips");
  return !failed();
}

void Execution::unsupported(const llvm::Twine &cause) const {
  if (!failed())
    machine.failure.emplace(
        Verdict::Unsupported,
        ("cannot interpret " + describeOp(instruction.op) + ": " + cause)
            .str());
}

void Execution::fail(llvm::Error error) const {
  VerdictError failure = takeVerdict(std::move(error));
  if (!failed())
    machine.failure.emplace(failure.verdict, failure.text);
}

bool Execution::hasComputedOperands() const {
  for (const Slot &result : instruction.results)
    frame.uncomputed.erase(result.value);
  for (const Slot &operand : instruction.operands)
    if (auto found = frame.uncomputed.find(operand.value);
        found != frame.uncomputed.end()) {
      machine.failure.emplace(Verdict::UndefinedInput, found->second);
      // Whatever stands in for the divisor may be zero.
      machine.hasTrapped =
          isDivision(instruction.op) &&
          frame.uncomputed.contains(instruction.operands[1].value);
      return false;
    }
  return true;
}

bool Execution::deferFailure() const {
  // GPU threads share one failure, which may be that of another.
  if (!machine.options.maySpeculate || frame.thread ||
      machine.failure->verdict != Verdict::UndefinedInput ||
      instruction.results.empty() || instruction.hasEffect ||
      machine.hasTrapped)
    return false;
  for (const Slot &result : instruction.results)
    frame.uncomputed[result.value] = machine.failure->text;
  machine.failure.reset();
  return true;
}

void Execution::reportStepLimit() const {
  unsupported(kRunIsTooLong + llvm::Twine(machine.options.stepLimit) +
              " steps");
}

bool Execution::spendOn(Indices sizes) const {
  uint64_t count = 1;
  for (int64_t size : sizes)
    count = llvm::SaturatingMultiply<uint64_t>(count, size < 0 ? 0 : size);
  return spend(count) && count > 0;
}

const Slot &Execution::slot(Value operand) const {
  return *llvm::find_if(instruction.operands, [&](const Slot &slot) {
    return slot.value == operand;
  });
}

Slots Execution::slots(OperandRange operands) const {
  if (operands.empty())
    return {};
  return Slots(instruction.operands)
      .slice(operands.getBeginOperandIndex(), operands.size());
}

Shaped Execution::asShaped(Value value) const {
  const Slot &from = slot(value);
  return from.isShaped ? shaped(from) : create(from.type, {}, scalar(from));
}

int64_t Execution::reportUnknown(const Scalar &value) const {
  if (value.hasValue() || value.isSymbolic())
    unsupported("an index or condition depends on a value that is " +
                toString(value.state));
  else
    undefined("an index or condition is " + toString(value.state));
  return 0;
}

int64_t Execution::index(Value value) const {
  const Slot &from = slot(value);
  return known(scalar(from), from.type.width);
}

Shape Execution::indices(OperandRange values) const {
  return indices(slots(values));
}

Shape Execution::mixed(Indices sizes, Slots dynamic) const {
  Shape numbers(sizes);
  for (int64_t &number : numbers)
    if (ShapedType::isDynamic(number) && !dynamic.empty())
      number = known(scalar(dynamic.consume_front()));
  return numbers;
}

Datum Execution::take(const Slot &slot) const {
  if (!slot.isShaped)
    return {scalar(slot)};
  if (slot.isLastUse)
    return {{}, std::move(shaped(slot))};
  return {{}, shaped(slot)};
}

Data Execution::take(Slots slots) const {
  Data values;
  for (const Slot &slot : slots)
    values.push_back(take(slot));
  return values;
}

Shaped Execution::destination(Value value) const {
  Shaped taken = take(slot(value)).shaped;
  if (taken.buffer->isMemory || taken.buffer->UseCount() == 1)
    return taken;
  return materialize(taken);
}

void Execution::checkLayout(Shaped &view, const Slot &slot) const {
  const auto &[offset, strides, vectorRank] = *slot.layout;
  if (view.empty() || vectorRank)
    return;
  bool fits =
      ShapedType::isDynamic(offset) || offset == view.offset - view.base;
  for (auto [dim, stride] : llvm::enumerate(strides)) {
    if (ShapedType::isDynamic(stride))
      continue;
    // The stride of a unit dimension is a matter of convention.
    if (view.sizes[dim] == 1)
      view.strides[dim] = stride;
    fits &= view.strides[dim] == stride;
  }
  if (!fits)
    undefined(llvm::formatv("a view with offset {0} and strides {1} is no {2}",
                            view.offset - view.base,
                            formatIndices(view.strides), slot.value.getType()));
}

void Execution::set(Shaped value, unsigned number) const {
  const Slot &to = result(number);
  if (failed())
    return;
  if (!to.isShaped) {
    scalar(to) = load(*value.buffer, value.offset);
    return;
  }
  Indices sizes = value.sizes;
  if (to.layout)
    sizes = sizes.drop_back(to.layout->vectorRank.value_or(0));
  if (to.staticSizes &&
      mlir::failed(verifyCompatibleShape(*to.staticSizes, sizes)))
    return undefined(llvm::formatv("a value with sizes {0} is no {1}",
                                   formatIndices(sizes), to.value.getType()));
  if (to.layout)
    checkLayout(value, to);
  shaped(to) = std::move(value);
}

void Execution::setUpdated(Shaped destination) const {
  if (!instruction.results.empty())
    set(std::move(destination));
}

void Execution::bind(Slots slots, Data values) const {
  for (auto [slot, value] : llvm::zip(slots, values)) {
    if (slot.isShaped)
      shaped(slot) = std::move(value.shaped);
    else
      scalar(slot) = value.scalar;
  }
}

const Instruction *Execution::run(unsigned region) const {
  const InstructionRegion &blocks = instruction.regions[region];
  const InstructionBlock *block = &blocks.front();
  if (++frame.depth > kMaxDepth)
    unsupported("calls and regions nest too deeply: the limit is " +
                llvm::Twine(kMaxDepth) + " levels");
  for (uint64_t jumps = 0; spend(block->instructions.size());) {
    for (const Instruction &next : block->instructions) {
      Execution(machine, frame, next).perform();
      if (failed())
        return nullptr;
    }
    Block *successor = std::exchange(frame.successor, nullptr);
    if (!successor) {
      --frame.depth;
      return &block->instructions.back();
    }
    if (!goRound(jumps))
      return nullptr;
    block = &*llvm::find_if(blocks, [&](const InstructionBlock &candidate) {
      return candidate.block == successor;
    });
    bind(block->arguments, take(frame.successorOperands));
  }
  return nullptr;
}

Data Execution::runAndYield(unsigned region) const {
  if (instruction.regions[region].empty())
    return {};
  const Instruction *terminator = run(region);
  return terminator ? take(terminator->operands) : Data();
}

Scalar Execution::apply(llvm::ArrayRef<Scalar> values, unsigned region) const {
  for (auto [argument, value] : llvm::zip(arguments(region), values))
    scalar(argument) = value;
  const Instruction *terminator = run(region);
  return terminator ? scalar(terminator->operands.front()) : Scalar::poison();
}

Data Execution::call(const Function &function, Data arguments) const {
  Frame inner(function, *frame.strand);
  inner.thread = frame.thread;
  inner.depth = frame.depth;
  Execution callee(machine, inner, function.root);
  callee.bind(callee.arguments(), std::move(arguments));
  Data results = callee.runAndYield();
  callee.unwindStack(0);
  return results;
}

void Execution::unwindStack(size_t kept) const {
  for (; frame.stack.size() > kept; frame.stack.pop_back())
    if (frame.stack.back())
      frame.stack.back()->free();
}

} // namespace shapefuzz::interpreter
