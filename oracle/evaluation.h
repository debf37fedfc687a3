#pragma once

#include "core/tensor.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace shapefuzz {

/// How much is known about one element. An op's result takes the last state in
/// this order that any of its operands has.
enum class ElementState : uint8_t {
  Defined,
  /// Correct compilers may differ without bound: an inexact float decided a
  /// comparison, say, or went through an integer cast.
  NotJudged,
  /// A term over the inputs, in a run without values. See Symbols.
  Symbolic,
  /// Never written, or computed from such an element.
  Uninitialised,
  Poison,
};

/// "defined", "not judged", "symbolic", "uninitialised" or "poison".
llvm::StringRef toString(ElementState state);

/// A result of a function, or the final contents of a memref argument or a
/// global.
struct Output {
  /// What the device says about the uninitialised elements from row-major
  /// position `begin` up to `end`.
  struct Origin {
    int64_t begin = 0;
    int64_t end = 0;
    std::string text;
  };

  /// An element that is uninitialised or poison holds zero, and a symbolic one
  /// the hash of its term.
  Tensor tensor;
  /// One for each element.
  std::vector<ElementState> states;
  /// One for each element: how far from it a correct compiler's float may lie.
  /// Zero where every order of evaluation gives the same value.
  std::vector<double> errorBounds;
  std::vector<Origin> origins;
  /// Of a run that samples workgroups: the row-major position of each element,
  /// in rising order.
  std::vector<int64_t> positions;

  /// Every element is defined and exact.
  static Output exactly(Tensor tensor);
};

/// The effect that has a number for each call, from its name and sizes.
inline constexpr const char *kOrderOfCalls = "the order of calls";

/// All that a call of a function lets its caller see.
struct Evaluation {
  std::vector<Output> results;
  /// One for each argument: its final contents when it is a memref.
  std::vector<std::optional<Output>> arguments;
  /// The work that it took, in the unit of EvaluationOptions::stepLimit.
  uint64_t steps = 0;
  /// Some op took or gave a NaN or a denormal, or raised a negative number to a
  /// float's power. Compilers for machine learning bend these on purpose.
  bool metSpecialFloat = false;
  /// The final contents of the program's public globals, by their symbols.
  std::map<std::string, Output> globals;
  /// How many floats an op converted to a narrower type.
  uint64_t narrowings = 0;
  /// All that it printed, checked or gave to an unknown op, in a row for each
  /// operand of each: "printed f32", "i32 operand 0 of @sink".
  std::map<std::string, Output> effects;
  /// The same with the calls in an order of their own, and whether the program
  /// leaves their order open.
  std::map<std::string, Output> sortedEffects;
  bool hasUnorderedCalls = false;
  /// As mlir-runner prints it.
  std::string printed;
  /// The ops and the functions without a body that give arbitrary values,
  /// whether or not they ran: "test.sink", "@source".
  std::set<std::string> unknowns;

  /// Of a run that samples workgroups: how many times as many there are.
  double workgroupsForEachRun = 1;

  /// The results, memref arguments, globals and effects, in that order, by
  /// their names: "result 0", "argument 1", "global @g".
  std::vector<std::pair<std::string, const Output *>> outputs() const;
  /// The output of that name, or null.
  const Output *find(llvm::StringRef name) const;
  Output *find(llvm::StringRef name) {
    return const_cast<Output *>(std::as_const(*this).find(name));
  }
};

} // namespace shapefuzz
