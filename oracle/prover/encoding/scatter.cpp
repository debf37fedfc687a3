// An element of a scatter's result comes from whichever write hits it. Saying
// so takes a quantifier, so this guesses the write from the form of the
// positions, as a function of the element, and then proves the guess right.

#include "oracle/prover/encoding/movement.h"
#include "oracle/prover/logic/polynomial.h"

namespace shapefuzz::encoding {
namespace {

using logic::Kind;

/// Up to this many writes are spelled out when no guess is right.
constexpr Int kMaxSpelledOut = 256;

/// Solves `position(counters) = element` by reading each sum as a number in a
/// mixed radix.
class Guess {
public:
  /// With `clamps`, the last of several overlapping tiles takes the remainder.
  Guess(const Scatter &writes, TermRange element, bool clamps)
      : counters(writes.counters), clamps(clamps) {
    for (Term counter : counters)
      values.push_back(counter.number(0));
    for (auto [position, coordinate] : llvm::zip(writes.position, element))
      solve(position, coordinate);
  }

  Terms values;

private:
  bool hasCounter(Term term) const {
    return llvm::any_of(counters, [&](Term counter) {
      return !counter.constant() && contains(term, counter);
    });
  }
  void solve(Term term, Term value);
  void solveSum(Term term, Term value);

  TermRange counters;
  bool clamps;
  Terms solved;
};

void Guess::solve(Term term, Term value) {
  if (llvm::is_contained(solved, term) || !term->arena->spend())
    return;
  solved.push_back(term);
  if (const Term *counter = llvm::find(counters, term);
      counter != counters.end() && !term.constant()) {
    Term &sum = values[counter - counters.begin()];
    sum = sum + value;
    // Other digits of the counter may add to it.
    solved.pop_back();
  } else if (term->kind == Kind::Mod || term->kind == Kind::Wrap) {
    solve(term->operands[0], value);
  } else if (term->kind == Kind::Div) {
    solve(term->operands[0], value * term->operands[1]);
  } else if (term->kind == Kind::Sum || term->kind == Kind::Product) {
    solveSum(term, value);
    solved.erase(llvm::find(solved, term));
  }
}

void Guess::solveSum(Term term, Term value) {
  struct Digit {
    Term term;
    Term weight;
  };
  llvm::SmallVector<Digit> digits;
  logic::Polynomial sum(term);
  value = value - sum.constant;
  for (const logic::Monomial &monomial : sum.monomials) {
    Terms factors = factorsOf(monomial.term);
    const Term *digit =
        llvm::find_if(factors, [&](Term f) { return hasCounter(f); });
    if (digit == factors.end())
      value = value - monomial.term * monomial.coefficient;
    else
      digits.push_back({*digit, cofactorOf(monomial, *digit)});
  }
  auto magnitude = [](const Digit &digit) {
    return std::pair(
        std::max(digit.weight->range.high, -digit.weight->range.low),
        digit.term->id);
  };
  llvm::sort(digits, [&](const Digit &a, const Digit &b) {
    return magnitude(a) > magnitude(b);
  });
  // A digit of negative weight counts down from its largest value.
  for (const Digit &digit : digits)
    if (digit.weight->range.high < 0)
      value = value - digit.weight * digit.term->range.high;
  for (auto [digit, weight] : digits) {
    Term largest = digit.number(digit->range.high);
    bool countsDown = weight->range.high < 0;
    Term step = countsDown ? -weight : weight;
    Term count = floorDiv(value, step);
    if (clamps)
      count = min(count, largest);
    value = clamps ? value - count * step : floorMod(value, step);
    solve(digit, countsDown ? largest - count : count);
  }
}

/// The write with the given values of the counters.
struct Write {
  /// Whether there is such a write, and it goes to the element.
  Term hits;
  Scalar value;
};

Write writeAt(const Scatter &writes, TermRange values, TermRange element) {
  logic::Substitution substitution;
  substitution.set(writes.counters, values);
  Term hits = substitution(writes.isActive);
  for (auto [counter, value] : llvm::zip(writes.counters, values)) {
    hits = hits && isWithin(value, counter->range);
    for (Term limit : counter->operands)
      hits = hits && value < substitution(limit);
  }
  for (auto [position, coordinate] : llvm::zip(writes.position, element))
    hits = hits && equal(substitution(position), coordinate);
  return {hits, writes.value.with(substitution)};
}

/// Takes the first counter's values one by one.
std::optional<Array> spellOut(Encoder &encoder, const Scatter &writes,
                              Array destination) {
  Term counter = writes.counters.front();
  for (Int step = 0; step <= counter->range.high; ++step) {
    logic::Substitution substitution;
    substitution.set(counter, counter.number(step));
    auto substitute = [&](TermRange terms) {
      return llvm::map_to_vector<4>(terms, std::ref(substitution));
    };
    Scatter one{substitute(TermRange(writes.counters).drop_front()),
                substitution(writes.isActive), substitute(writes.position),
                writes.value.with(substitution)};
    for (Term limit : counter->operands)
      one.isActive = one.isActive && counter.number(step) < limit;
    std::optional<Array> next = scatter(encoder, one, destination);
    if (!next)
      return std::nullopt;
    destination = std::move(*next);
  }
  return destination;
}

} // namespace

std::optional<Array> scatter(Encoder &encoder, const Scatter &writes,
                             const Array &destination) {
  for (bool clamps : {false, true}) {
    Terms guess = Guess(writes, destination.index, clamps).values;
    Write write = writeAt(writes, guess, destination.index);
    Array hit{destination.sizes, destination.index, Scalar::of(write.hits)};
    if (!encoder.proves(!(writes.isActive && hit.contains(writes.position)) ||
                        hit.at(writes.position).value))
      continue;
    Array result = destination;
    result.element = select(write.hits, write.value, destination.element);
    return result;
  }
  if (!writes.counters.empty() && encoder.words.arena.spend() &&
      writes.counters.front()->range.high < kMaxSpelledOut)
    return spellOut(encoder, writes, destination);
  encoder.fail("cannot tell which write reaches an element");
  return std::nullopt;
}

void forbidOverlap(Encoder &encoder, const Scatter &writes,
                   const Array &result) {
  Violation clash =
      Violation::between(writes.value, result.at(writes.position));
  encoder.forbid(clash.under(writes.isActive),
                 "two writes of different values overlap");
}

} // namespace shapefuzz::encoding
