#pragma once

#include "oracle/prover/encoding/scalar_functions.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace shapefuzz::encoding {

/// Nothing for a type that is not encoded: unranked, scalable or sparse ones,
/// and those with other elements.
std::optional<ElementType> encodedElementOf(mlir::Type type);

/// The symbols that the encodings of two functions have in common.
class Vocabulary {
public:
  Vocabulary(uint64_t stepLimit, bool keepFloats)
      : arena(stepLimit), functions(arena, keepFloats) {}

  /// A variable from 0 up to `count`, the same one for the same role and count.
  /// That is what lets a fact about every element of one op meet a question
  /// about some element of another.
  Term counter(unsigned role, Term count);
  /// One instance of a fact that holds for every value of its counters: the one
  /// for their last values, which is what a bound on an access comes down to.
  Term atLastValues(Term fact);
  /// Like a counter, but shared with nothing.
  Term freshCounter(Term count);
  Terms indexOf(TermRange sizes);
  Array makeArray(TermRange sizes,
                  llvm::function_ref<Scalar(TermRange)> elementAt);
  Array makeUndefined(TermRange sizes) {
    return {Terms(sizes), indexOf(sizes), Scalar::undefined(arena)};
  }
  static Array makeScalar(Scalar scalar) { return {.element = scalar}; }
  /// From an integer, a float, or dense elements of either, of an encoded type.
  Array constant(mlir::Attribute attribute);

  /// The static sizes, and a new variable for each dynamic one, up to `limit`.
  Terms unknownSizes(mlir::Type type, Int limit = kMaxElements);
  /// Bounds the products of the sizes, which spares their users from wrapping
  /// around.
  void limitProducts(TermRange sizes);
  /// Any elements, none of them poison: a new function of the position when the
  /// shape is static, and else of the coordinates.
  Array unknownElements(ElementType type, TermRange sizes, unsigned symbol);
  /// Any value of any type. A memref shows a buffer of its own.
  Array unknownValue(mlir::Type type, TermRange sizes);
  /// The row-major view of a new buffer.
  Array newBuffer(TermRange sizes);
  /// A GPU id or size that no op of the function defines.
  Term namedVariable(const std::string &name, Range range);

  void noteAssumption(const char *sentence) { assumptions.insert(sentence); }

  static constexpr Int kMaxElements = Int{1} << 56;
  static constexpr const char *kSizeAssumption =
      "The nonzero sizes of a tensor or memref of dynamic shape multiply to at "
      "most 2^56.";
  /// The roles of counters for dimensions lie below this one.
  static constexpr unsigned kFirstLoopRole = 1 << 16;

  logic::Arena arena;
  ScalarFunctions functions;
  llvm::SetVector<llvm::StringRef> assumptions;
  std::map<std::string, Term> namedVariables;
  /// For each static shape: the terms over its coordinates that a reshape has
  /// made, and the terms over the row-major position that they were made from.
  std::map<std::vector<Int>, logic::Substitution> flatForms;

private:
  llvm::DenseMap<std::pair<unsigned, unsigned>, Term> counters;
  /// By the symbol of the counter.
  llvm::DenseMap<unsigned, Term> counts;
  unsigned buffers = 0;
};

} // namespace shapefuzz::encoding
