#include "oracle/interpreter/call_log.h"

#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz::interpreter {

uint64_t CallLog::begin(llvm::StringRef name) {
  calls.push_back({llvm::xxh3_64bits(name), elements.size()});
  return counts[name]++;
}

void CallLog::turnTo(const std::string &output, ElementType type) {
  stream = llvm::find(streams, std::pair(output, type)) - streams.begin();
  if (stream == streams.size())
    streams.emplace_back(output, type);
}

void CallLog::addSizes(Indices sizes) {
  for (int64_t size : sizes)
    calls.back().kind = llvm::stable_hash_combine(calls.back().kind, size);
}

std::map<std::string, Output> CallLog::outputs(bool sorted,
                                               Appender append) const {
  auto elementsOf = [&](size_t call) {
    return llvm::ArrayRef(elements)
        .take_front(call + 1 < calls.size() ? calls[call + 1].firstElement
                                            : elements.size())
        .drop_front(calls[call].firstElement);
  };
  auto valueOf = [&](const std::pair<size_t, Scalar> &element) {
    const Scalar &value = element.second;
    return !value.hasValue() ? std::pair(0.0, uint64_t{0})
           : streams[element.first].second.isFloat()
               ? std::pair(std::isnan(value.real()) ? 0 : value.real(),
                           uint64_t{std::isnan(value.real())})
               : std::pair(0.0, value.bits);
  };
  auto order = llvm::to_vector(llvm::seq(calls.size()));
  if (sorted)
    llvm::sort(order, [&](size_t one, size_t other) {
      if (calls[one].kind != calls[other].kind)
        return calls[one].kind < calls[other].kind;
      return std::ranges::lexicographical_compare(
          elementsOf(one), elementsOf(other), {}, valueOf, valueOf);
    });

  std::map<std::string, Output> all;
  auto add = [&](const std::string &name, ElementType type,
                 const Scalar &element) {
    Output &output = all[name];
    output.tensor.type = type;
    append(output, element);
    output.tensor.shape = {std::ssize(output.states)};
  };
  for (size_t call : order) {
    add(kOrderOfCalls, {}, Scalar::ofInteger(calls[call].kind, 31));
    for (const auto &[number, element] : elementsOf(call))
      add(streams[number].first, streams[number].second, element);
  }
  return all;
}

} // namespace shapefuzz::interpreter
