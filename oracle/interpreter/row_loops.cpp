#include "oracle/interpreter/row_loops.h"

namespace shapefuzz::interpreter {
namespace {

/// Shorter rows cost more than they save.
constexpr int64_t kFewestLanes = 4;

/// Whether its elements can be read with no check and no record.
bool isPlain(const Execution &at, const Shaped &view) {
  auto extent = view.extent();
  return extent && at.isPlain(*view.buffer, extent->first) &&
         at.isPlain(*view.buffer, extent->second);
}

/// Whether different indices of `view` are sure to be different elements.
bool isOneToOne(const Shaped &view) {
  llvm::SmallVector<std::pair<int64_t, int64_t>, 6> dims;
  for (auto [stride, size] : llvm::zip(view.strides, view.sizes))
    if (size > 1)
      dims.emplace_back(std::abs(stride), size);
  llvm::sort(dims);
  int64_t span = 0;
  for (auto [stride, size] : dims) {
    if (stride <= span)
      return false;
    span += stride * (size - 1);
  }
  return true;
}

/// An operand or a `linalg.index`, which is the position in a view of nothing.
class Stream {
public:
  Stream(Shaped loopView, unsigned row) : view(std::move(loopView)), row(row) {}

  /// Copies the bits of a buffer that is read over and over, if they are all
  /// there is to it. They take a quarter of the cache.
  void pack() {
    llvm::ArrayRef<Scalar> elements = view.buffer->elements;
    if (view.count() < 2 * std::ssize(elements) ||
        !llvm::all_of(elements,
                      [&](const Scalar &x) { return isExact(x, view.type()); }))
      return;
    packed.reserve(elements.size());
    for (const Scalar &element : elements)
      packed.push_back(element.bits);
  }

  void placeLane(unsigned lane, Indices point) {
    positions[lane] = view.positionOf(point);
    areEqual = lane == 0 || (areEqual && positions[lane] == positions[0]);
    areAdjacent =
        lane == 0 || (areAdjacent && positions[lane] == positions[0] + lane);
  }

  /// Reads each lane's element, `shift` positions on.
  void load(Row &to, int64_t shift, unsigned lanes) const {
    to.form =
        view.buffer && packed.empty() ? Row::Form::Scalars : Row::Form::Exact;
    auto gather = [&](auto &column, auto element) {
      for (unsigned lane = 0; lane < lanes; ++lane)
        column[lane] = element(positions[lane] + shift);
    };
    if (!view.buffer)
      gather(to.bits, [](int64_t position) { return position; });
    else if (packed.empty())
      gather(to.scalars, [&](int64_t position) { return view[position]; });
    else if (areEqual)
      to.bits.fill(packed[positions[0] + shift]);
    else if (areAdjacent)
      std::copy_n(&packed[positions[0] + shift], lanes, to.bits.begin());
    else
      gather(to.bits, [&](int64_t position) { return packed[position]; });
  }

  Shaped view;
  unsigned row;

private:
  std::vector<uint64_t> packed;
  Row::Column<int64_t> positions;
  bool areEqual = false;
  bool areAdjacent = false;
};

class RowLoops {
public:
  RowLoops(const Execution &at, const RowProgram &program,
           llvm::ArrayRef<Shaped> views)
      : at(at), program(program), views(views),
        firstOutput(views.size() - program.yielded.size()),
        parallel(views.front().sizes), reduction(parallel.size(), 1) {
    for (size_t loop = 0; loop < parallel.size(); ++loop)
      if (llvm::all_of(views.drop_front(firstOutput), [&](const Shaped &view) {
            return view.strides[loop] == 0;
          }))
        std::swap(parallel[loop], reduction[loop]);
  }

  bool isOrderFree() const {
    if (!llvm::all_of(views, [&](auto &view) { return isPlain(at, view); }))
      return false;
    for (size_t i = firstOutput; i < views.size(); ++i) {
      Shaped output = elementsOf(i);
      if (output.buffer->isConstant || output.count() < kFewestLanes ||
          !isOneToOne(output))
        return false;
      // An input may be the output itself, if each point has its own element.
      for (const Shaped &other : views.take_front(i))
        if (other.buffer == output.buffer &&
            (other.offset != output.offset || other.strides != output.strides ||
             other.sizes != parallel))
          return false;
    }
    return true;
  }

  /// The outputs change only if nothing fails.
  void run() {
    prepareRows();
    Shape point(parallel.size(), 0);
    for (bool more = true; more && !at.failed();) {
      unsigned lanes = 0;
      for (; more && lanes < Row::kLanes; more = advance(point, parallel)) {
        for (Stream &stream : streams)
          stream.placeLane(lanes, point);
        ++lanes;
      }
      reduce(lanes);
    }
    if (!at.failed())
      storeResults();
  }

private:
  Shaped elementsOf(size_t output) const {
    Shaped view = views[output];
    view.sizes = parallel;
    return view;
  }

  void prepareRows() {
    // Each output has a spare row, for its next value.
    size_t count = program.rowCount + program.yielded.size();
    storage = std::make_unique_for_overwrite<Row[]>(count);
    for (size_t i = 0; i < count; ++i)
      rows.push_back(&storage[i]);
    for (auto [row, slot] : program.uniform)
      rows[row]->scalars.fill(at.scalar(*slot));
    streams.reserve(views.size() + program.indices.size());
    for (auto [row, argument] : llvm::enumerate(at.arguments()))
      if (!argument.value.use_empty()) {
        streams.emplace_back(views[row], row);
        if (row < firstOutput)
          streams.back().pack();
      }
    for (auto [row, loop] : program.indices) {
      Shaped index = {.strides = Shape(parallel.size(), 0)};
      index.strides[loop] = 1;
      streams.emplace_back(std::move(index), row);
    }
    results.resize(program.yielded.size());
    for (std::vector<Scalar> &elements : results)
      elements.reserve(elementsOf(firstOutput).count());
  }

  /// Takes the lanes that are placed through all of the reduction.
  void reduce(unsigned lanes) {
    Shape point(reduction.size(), 0);
    bool isFirst = true;
    do {
      for (const Stream &stream : streams) {
        int64_t shift = stream.view.positionOf(point) - stream.view.offset;
        bool isOutput = stream.row >= firstOutput && stream.view.buffer;
        if (isFirst || !isOutput)
          stream.load(*rows[stream.row], shift, lanes);
      }
      isFirst = false;
      program.run(at, rows, lanes);
      if (at.failed())
        return;
      carry(lanes);
    } while (advance(point, reduction));
    for (auto [i, elements] : llvm::enumerate(results))
      for (unsigned lane = 0; lane < lanes; ++lane)
        elements.push_back(rows[firstOutput + i]->get(lane));
  }

  /// Moves what is yielded into the outputs' rows, which may be yielded too.
  void carry(unsigned lanes) {
    if (results.size() == 1 && !program.steps.empty() &&
        program.yielded.front() == program.steps.back().firstResult)
      return std::swap(rows[firstOutput], rows[program.yielded.front()]);
    for (auto [i, row] : llvm::enumerate(program.yielded))
      rows[program.rowCount + i]->assign(*rows[row], lanes);
    for (size_t i = 0; i < results.size(); ++i)
      std::swap(rows[firstOutput + i], rows[program.rowCount + i]);
  }

  void storeResults() const {
    for (auto [i, elements] : llvm::enumerate(results)) {
      const Shaped &output = views[firstOutput + i];
      Shape point(parallel.size(), 0);
      for (const Scalar &element : elements) {
        at.store(*output.buffer, output.positionOf(point), element);
        advance(point, parallel);
      }
    }
  }

  const Execution &at;
  const RowProgram &program;
  llvm::ArrayRef<Shaped> views;
  size_t firstOutput;
  /// The trips of the loops that some output depends on, and of the others.
  /// Each has 1 for a loop of the other kind.
  Shape parallel;
  Shape reduction;

  std::unique_ptr<Row[]> storage;
  llvm::SmallVector<Row *, 16> rows;
  std::vector<Stream> streams;
  llvm::SmallVector<std::vector<Scalar>, 2> results;
};

bool tryRows(const Execution &at, const RowProgram &program,
             llvm::ArrayRef<Shaped> views) {
  if (program.yielded.empty() || at.failed())
    return false;
  RowLoops loops(at, program, views);
  if (!loops.isOrderFree())
    return false;
  // A step for each point, and one for each op at each point.
  uint64_t steps = 1 + at.instruction.regions[0][0].instructions.size();
  for (int64_t trips : views.front().sizes)
    steps = llvm::SaturatingMultiply<uint64_t>(steps, trips);
  if (at.spend(steps))
    loops.run();
  return !at.failed();
}

} // namespace

bool runInRows(const Execution &at, const RowProgram &program,
               LoopViews views) {
  for (const Instruction *constant : program.constants) {
    Execution inner(at.machine, at.frame, *constant);
    constant->run(inner);
  }
  if (at.failed() || at.frame.depth >= kMaxDepth)
    return false;
  uint64_t steps = at.machine.steps;
  if (tryRows(at, program, views()))
    return true;
  // The plain order decides which failure comes first.
  at.machine.steps = steps;
  at.machine.failure.reset();
  at.machine.hasTrapped = false;
  return false;
}

} // namespace shapefuzz::interpreter
