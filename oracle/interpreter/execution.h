#pragma once

#include "core/verdict.h"
#include "oracle/interpreter/call_log.h"
#include "oracle/interpreter/instruction.h"
#include "oracle/interpreter/interpreter.h"
#include "oracle/interpreter/shaped.h"

namespace shapefuzz::interpreter {

class GpuThread;

/// Keeps recursion within the stack of a GPU thread.
inline constexpr unsigned kMaxDepth = 400;

inline constexpr const char *kOutOfMemory =
    "the interpreter ran out of memory; see ulimit -d and -v";

/// Any value: `shaped` if that has a buffer, else `scalar`.
struct Datum {
  Scalar scalar;
  Shaped shaped;
};
using Data = llvm::SmallVector<Datum, 2>;

/// The state of one evaluation.
struct Machine {
  explicit Machine(const EvaluationOptions &options) : options(options) {}

  uint32_t identityOf(Buffer &buffer) {
    return buffer.identity ? buffer.identity : buffer.identity = ++identities;
  }

  const EvaluationOptions &options;
  uint64_t steps = 0;
  /// The time of race detection.
  uint32_t clock = 0;
  /// See Evaluation::metSpecialFloat.
  bool metSpecialFloat = false;
  /// Once it is set, no further op runs.
  std::optional<VerdictError> failure;
  /// Set for a function with kWaveSizeAttribute.
  std::optional<int64_t> waveSize;
  /// There: the first read that gave poison because it raced, and whether a
  /// write raced with an earlier read. A mirrored run, in which all that is
  /// parallel goes in the opposite order, has such a read after the write.
  std::string racingRead;
  bool hasOvertakenRead = false;
  bool isMirrored = false;
  /// How many workgroups a run that samples them has chosen, and of how many.
  int64_t sampledWorkgroups = 0;
  int64_t allWorkgroups = 0;
  /// The failure stops a real program, whether or not a result is used.
  bool hasTrapped = false;
  /// See Evaluation::narrowings.
  uint64_t narrowings = 0;
  /// How much noise a Widening has drawn.
  uint64_t draws = 0;
  /// The last Buffer::identity that was given out.
  uint32_t identities = 0;
  /// The op that took each buffer, from each offset, as a `restrict` tensor.
  llvm::DenseMap<std::pair<uint32_t, int64_t>, mlir::Operation *> restricted;
  /// By their declarations.
  llvm::DenseMap<mlir::Operation *, Shaped> globals;
  /// See workgroupMemRef.
  llvm::DenseMap<const void *, Shaped> workgroupMemory;
  CallLog calls;
  /// What the device said of uninitialised elements, by number.
  std::vector<std::string> origins = {""};
};

/// The values of one call of a function, in one GPU thread.
struct Frame {
  Frame(const Function &function, Strand &strand)
      : scalars(function.scalarCount), shaped(function.shapedCount),
        strand(&strand) {}

  std::vector<Scalar> scalars;
  std::vector<Shaped> shaped;
  Strand *strand;
  /// Null on the host.
  GpuThread *thread = nullptr;
  /// Regions and calls that are open.
  unsigned depth = 0;
  /// What `memref.alloca` made, which dies with its scope.
  std::vector<BufferRef> stack;
  /// Results that a speculated op could not compute, with its message.
  llvm::DenseMap<mlir::Value, std::string> uncomputed;

  // What an op tells the ops in its region, or a branch the op that holds it.
  const Shape *loopIndices = nullptr;
  const Shaped *mask = nullptr;
  const Data *sharedOutputs = nullptr;
  mlir::Block *successor = nullptr;
  Slots successorOperands;
};

/// One run of one op, and all that its handler can do.
///
/// A method that meets undefined behaviour or a limit records the failure, and
/// returns something that is safe to pass to the others: zero, poison, or a
/// value with no elements. So a handler tests `failed` only before it relies on
/// a size or loops by itself. The first failure is the one reported.
class Execution {
public:
  Execution(Machine &machine, Frame &frame, const Instruction &instruction)
      : machine(machine), frame(frame), instruction(instruction) {}

  /// Runs the op's handler.
  void perform() {
    unsigned depth = frame.depth;
    if (frame.uncomputed.empty() || hasComputedOperands())
      instruction.run(*this);
    if (failed() && deferFailure())
      frame.depth = depth;
    for (uint32_t number : instruction.dying)
      frame.shaped[number].buffer.reset();
  }

  void undefined(const llvm::Twine &cause) const;
  /// The same where it does harm even if nothing uses the op's results.
  void trap(const llvm::Twine &cause) const;
  /// The same by a rule that MLIR's documentation does not state.
  void undefinedInPractice(const llvm::Twine &cause,
                           llvm::StringRef dispute) const;
  void unsupported(const llvm::Twine &cause) const;
  /// Counts a trip of a loop without bounds; false after any failure.
  bool goRound(uint64_t &trips) const;
  void fail(llvm::Error error) const;
  bool failed() const { return machine.failure.has_value(); }
  /// Counts steps; false after any failure.
  bool spend(uint64_t steps) const {
    machine.steps = llvm::SaturatingAdd(machine.steps, steps);
    if (machine.steps > machine.options.stepLimit)
      reportStepLimit();
    return !failed();
  }

  /// What `compute` gives, which must depend on the IR alone. It runs once for
  /// the instruction, and a handler has one such value at most.
  template <typename Compute>
  const auto &cached(Compute compute) const {
    using T = decltype(compute());
    if (!instruction.cache)
      instruction.cache = std::make_shared<T>(compute());
    return *static_cast<const T *>(instruction.cache.get());
  }

  // Operands. A Value must be an operand of this op.

  const Slot &slot(mlir::Value operand) const;
  Slots slots(mlir::OperandRange operands) const;
  Scalar &scalar(const Slot &slot) const { return frame.scalars[slot.number]; }
  Shaped &shaped(const Slot &slot) const { return frame.shaped[slot.number]; }
  const Scalar &scalar(mlir::Value value) const { return scalar(slot(value)); }
  const Shaped &shaped(mlir::Value value) const { return shaped(slot(value)); }
  /// A scalar as a value of rank 0, and anything else as it is.
  Shaped asShaped(mlir::Value value) const;
  /// The signed value of an integer that decides an address, a size or a
  /// branch, and so must be defined.
  int64_t known(const Scalar &value, unsigned width = 64) const {
    return value.isDefined() ? value.signedValue(width) : reportUnknown(value);
  }
  int64_t index(mlir::Value value) const;
  Shape indices(mlir::OperandRange values) const;
  Shape indices(Slots values) const {
    Shape numbers;
    for (const Slot &from : values)
      numbers.push_back(known(scalar(from), from.type.width));
    return numbers;
  }
  /// `sizes` with each ShapedType::kDynamic replaced by the next of `values`.
  Shape mixed(Indices sizes, mlir::OperandRange values) const {
    return mixed(sizes, slots(values));
  }
  Shape mixed(Indices sizes, Slots dynamic) const;
  /// The operand, moved out of the frame if this is its last use.
  Datum take(const Slot &slot) const;
  Data take(Slots slots) const;
  /// An operand that the op may write to: a memref itself, or a tensor or
  /// vector that nothing else holds.
  Shaped destination(mlir::Value value) const;

  // Results. A size or stride that contradicts the type is undefined behaviour.

  const Slot &result(unsigned number = 0) const {
    return instruction.results[number];
  }
  void set(const Scalar &value) const { scalar(result()) = value; }
  /// A value of rank 0 may stand for a scalar.
  void set(Shaped value, unsigned number = 0) const;
  void setIndex(int64_t value) const { set(Scalar::ofInteger(value)); }
  /// Sets the result to the destination, unless that is a memref.
  void setUpdated(Shaped destination) const;
  /// Binds block arguments or results to values of their own types.
  void bind(Slots slots, Data values) const;
  /// Sets the result to `element(indices)` at each of its indices.
  template <typename Element>
  void generate(Indices sizes, Element element) const {
    Shaped value = create(result().type, sizes);
    int64_t position = 0;
    forEachIndex(value.sizes, [&](const Shape &indices) {
      value[position++] = element(indices);
    });
    set(std::move(value));
  }

  // Elements.

  Shaped create(ElementType type, Indices sizes,
                const Scalar &fill = Scalar::uninitialised()) const;
  /// The elements of a view, as a new tensor or vector.
  Shaped materialize(const Shaped &view) const;
  /// Whether reading the element needs no check and no record.
  bool isPlain(const Buffer &buffer, int64_t position) const {
    return buffer.status == Buffer::Status::Live &&
           static_cast<uint64_t>(position) < buffer.elements.size() &&
           !(buffer.isMemory && frame.strand->isParallel());
  }
  const Scalar &load(Buffer &buffer, int64_t position) const {
    return isPlain(buffer, position) ? buffer.elements[position]
                                     : loadWithChecks(buffer, position);
  }
  void store(Buffer &buffer, int64_t position, const Scalar &value) const {
    if ((isPlain(buffer, position) && !buffer.isConstant) ||
        prepareStore(buffer, position, value)) {
      buffer.elements[position] = value;
      buffer.deviceIsCurrent = false;
    }
  }
  /// Brings a buffer's elements up to date; false if they cannot be used.
  bool makeLive(Buffer &buffer) const;
  /// Takes leading indices too.
  bool checkBounds(const Shaped &view, Indices indices) const {
    return view.contains(indices) || reportOutOfBounds(view, indices);
  }
  const Scalar &read(const Shaped &view, Indices indices) const {
    return checkBounds(view, indices)
               ? load(*view.buffer, view.positionOf(indices))
               : kUnreadable;
  }
  void write(const Shaped &view, Indices indices, const Scalar &value) const {
    if (checkBounds(view, indices))
      store(*view.buffer, view.positionOf(indices), value);
  }
  /// The sizes must be equal, unless both are empty.
  void copy(const Shaped &from, const Shaped &to) const;

  /// Visits all indices in row-major order, until a failure.
  template <typename Visit>
  void forEachIndex(Indices sizes, Visit visit) const {
    if (!spendOn(sizes))
      return;
    Shape indices(sizes.size(), 0);
    do
      visit(std::as_const(indices));
    while (!failed() && advance(indices, sizes));
  }

  // Regions.

  Slots arguments(unsigned region = 0) const {
    return instruction.regions[region].front().arguments;
  }
  /// Runs a region whose arguments are set, and gives the terminator that left
  /// it; null after a failure.
  const Instruction *run(unsigned region = 0) const;
  /// Runs it and takes what it yields; nothing after a failure.
  Data runAndYield(unsigned region = 0) const;
  /// Runs a region that maps scalars to one scalar.
  Scalar apply(llvm::ArrayRef<Scalar> values, unsigned region = 0) const;
  /// Runs a function in a new frame.
  Data call(const Function &function, Data arguments) const;
  /// Frees what `memref.alloca` has made beyond the first `kept` buffers.
  void unwindStack(size_t kept) const;

  Machine &machine;
  Frame &frame;
  const Instruction &instruction;

private:
  static constexpr Scalar kUnreadable = {.state = ElementState::Poison};

  /// If it has not, the failure is that of the op that left one uncomputed.
  bool hasComputedOperands() const;
  /// Moves the failure to the op's results, if the op may be speculated.
  bool deferFailure() const;
  void reportStepLimit() const;
  /// Returns zero.
  int64_t reportUnknown(const Scalar &value) const;
  /// Returns false.
  bool reportOutOfBounds(const Shaped &view, Indices indices) const;
  const Scalar &loadWithChecks(Buffer &buffer, int64_t position) const;
  /// Whether the value is left to be put in `buffer.elements`.
  bool prepareStore(Buffer &buffer, int64_t position,
                    const Scalar &value) const;
  /// False when there is nothing to visit.
  bool spendOn(Indices sizes) const;
  void checkLayout(Shaped &view, const Slot &slot) const;
};

} // namespace shapefuzz::interpreter
