// The methods of Execution that make, read and write elements.

#include "oracle/interpreter/device_memory.h"
#include "oracle/interpreter/execution.h"
#include "oracle/interpreter/gpu_threads.h"
#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::interpreter {
namespace {

bool checkPosition(const Execution &at, Buffer &buffer, int64_t position) {
  if (buffer.status != Buffer::Status::Live && !at.makeLive(buffer))
    return false;
  if (position >= 0 && position < buffer.size())
    return true;
  at.undefined(llvm::formatv("element {0} is outside an allocation of {1}",
                             position, buffer.size()));
  return false;
}

/// Null when the access cannot race.
AccessHistory *historyOf(const Execution &at, Buffer &buffer,
                         int64_t position) {
  if (!buffer.isMemory || !at.frame.strand->isParallel())
    return nullptr;
  at.frame.strand->turnTo(buffer.isBinding);
  if (buffer.sparse)
    return &buffer.sparse->history[position];
  if (buffer.history.size() < buffer.elements.size())
    buffer.history.resize(buffer.elements.size());
  return &buffer.history[position];
}

const Scalar &elementOf(Buffer &buffer, int64_t position) {
  return buffer.sparse ? buffer.sparse->at(position)
                       : buffer.elements[position];
}

/// Gives what Execution::prepareStore does.
bool storeIfSparse(const Execution &at, Buffer &buffer, int64_t position,
                   const Scalar &value) {
  if (!buffer.sparse)
    return true;
  if (std::ssize(buffer.sparse->stored) >= kMaxElements)
    at.unsupported("it stores too many elements");
  // A term stands for what the workgroups that did not run would compute.
  else if (value.isSymbolic())
    buffer.sparse->stored.erase(position);
  else
    buffer.sparse->stored[position] = value;
  return false;
}

std::string describeRace(const Execution &at, llvm::StringRef access,
                         int64_t position, Strand::Conflict conflict) {
  std::string other = "another parallel iteration or block";
  if (conflict.thread >= Stamp::kSeveralLanes)
    other = "another thread, with no barrier between";
  else if (conflict.thread)
    other =
        llvm::formatv("thread {0}, with no barrier between", *conflict.thread);
  std::string self;
  if (at.frame.thread)
    self = llvm::formatv(" by thread {0}", at.frame.thread->number);
  return llvm::formatv("the {0} of element {1}{2} races with a {3} by {4}",
                       access, position, self,
                       conflict.isWrite ? "write" : "read", other);
}

} // namespace

Shaped Execution::create(ElementType type, Indices sizes,
                         const Scalar &fill) const {
  std::optional<int64_t> count = countElements(sizes);
  if (count.value_or(kMaxElements + 1) <= kMaxElements) {
    spend(*count);
    // A value of rank 0 has no empty form to fall back on.
    if (*count > 1 && Buffer::liveElements + *count > kMaxLiveElements)
      unsupported("too much memory is in use: the limit is " +
                  llvm::Twine(kMaxLiveElements) + " elements at one time");
    else
      try {
        return {llvm::makeIntrusiveRefCnt<Buffer>(type, *count, fill), 0,
                Shape(sizes), rowMajorStrides(sizes)};
      } catch (const std::bad_alloc &) {
        if (*count <= 1)
          throw;
        unsupported(kOutOfMemory);
      }
    return create(type, Shape(sizes.size(), 0));
  }
  if (*llvm::min_element(sizes) < 0)
    undefined("the sizes " + formatIndices(sizes) + " are negative");
  else
    unsupported("a value with sizes " + formatIndices(sizes) +
                " is too large: the limit is " + llvm::Twine(kMaxElements) +
                " elements");
  return create(type, Shape(sizes.size(), 0));
}

Shaped Execution::materialize(const Shaped &view) const {
  Shaped result = create(view.type(), view.sizes);
  copy(view, result);
  return result;
}

bool Execution::makeLive(Buffer &buffer) const {
  switch (buffer.status) {
  case Buffer::Status::Live:
    return true;
  case Buffer::Status::Freed:
    undefined("the memory has been freed");
    break;
  case Buffer::Status::Retyped:
    unsupported("the same memory is used as bytes and as another type");
    break;
  case Buffer::Status::OnDevice:
    if (llvm::Error error = download(buffer, machine.origins))
      fail(std::move(error));
  }
  return buffer.status == Buffer::Status::Live;
}

const Scalar &Execution::loadWithChecks(Buffer &buffer,
                                        int64_t position) const {
  if (!checkPosition(*this, buffer, position))
    return kUnreadable;
  AccessHistory *history = historyOf(*this, buffer, position);
  std::optional<Strand::Conflict> conflict =
      history ? frame.strand->recordRead(*history) : std::nullopt;
  if (conflict && !machine.waveSize)
    undefined(describeRace(*this, "read", position, *conflict));
  else if (conflict && machine.racingRead.empty())
    machine.racingRead = "in " + describeOp(instruction.op) + ", " +
                         describeRace(*this, "read", position, *conflict);
  return conflict ? kUnreadable : elementOf(buffer, position);
}

bool Execution::prepareStore(Buffer &buffer, int64_t position,
                             const Scalar &value) const {
  if (!checkPosition(*this, buffer, position))
    return false;
  if (buffer.isConstant)
    undefined(buffer.isGlobal ? "the memory is constant"
                              : "the memory is constant since it was cloned or "
                                "made read-only");
  AccessHistory *history = historyOf(*this, buffer, position);
  if (!history)
    return storeIfSparse(*this, buffer, position, value);
  bool changes = !isSameValue(elementOf(buffer, position), value);
  auto conflict = frame.strand->recordWrite(*history, changes);
  if (conflict && !conflict->isWrite && machine.waveSize) {
    machine.hasOvertakenRead = true;
    history->read = {};
    conflict = frame.strand->recordWrite(*history, changes);
  }
  if (conflict)
    undefined(describeRace(*this, "write", position, *conflict));
  return storeIfSparse(*this, buffer, position, value);
}

bool Execution::reportOutOfBounds(const Shaped &view, Indices indices) const {
  undefined("the index " + formatIndices(indices) +
            " is out of bounds for the sizes " + formatIndices(view.sizes));
  return false;
}

void Execution::copy(const Shaped &from, const Shaped &to) const {
  if (from.sizes != to.sizes && !(from.empty() && to.empty()))
    return undefined("the sizes " + formatIndices(from.sizes) + " and " +
                     formatIndices(to.sizes) + " differ");
  forEachIndex(from.sizes, [&](const Shape &indices) {
    store(*to.buffer, to.positionOf(indices),
          load(*from.buffer, from.positionOf(indices)));
  });
}

} // namespace shapefuzz::interpreter
