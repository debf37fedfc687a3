#pragma once

#include "oracle/interpreter/shaped.h"
#include "llvm/ADT/StringMap.h"

namespace shapefuzz::interpreter {

/// What a run has shown to the world outside its function.
class CallLog {
public:
  /// Starts a call, and gives how many of that name came before.
  uint64_t begin(llvm::StringRef name);
  /// The elements that `add` gets next belong to this output.
  void turnTo(const std::string &output, ElementType type);
  void add(const Scalar &element) { elements.emplace_back(stream, element); }
  /// Makes the sizes of an operand a part of what the call is.
  void addSizes(Indices sizes);

  size_t size() const { return calls.size() + elements.size(); }

  using Appender = llvm::function_ref<void(Output &, const Scalar &)>;
  /// See Evaluation::effects. Sorted, they are the same in any order of calls.
  std::map<std::string, Output> outputs(bool sorted, Appender append) const;

  /// The program leaves the order of some calls open.
  bool isUnordered = false;
  /// As mlir-runner prints it.
  std::string text;

private:
  struct Call {
    uint64_t kind;
    size_t firstElement;
  };

  std::vector<Call> calls;
  std::vector<std::pair<size_t, Scalar>> elements;
  std::vector<std::pair<std::string, ElementType>> streams;
  size_t stream = 0;
  llvm::StringMap<uint64_t> counts;
};

} // namespace shapefuzz::interpreter
