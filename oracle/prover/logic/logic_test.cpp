#include "oracle/prover/logic/congruence.h"
#include "oracle/prover/logic/solver.h"
#include "oracle/prover/logic/z3_query.h"

#include <gtest/gtest.h>

#include <random>

namespace shapefuzz::logic {
namespace {

/// A term, and its value at every point, computed without any normal form.
struct Tabulated {
  Term term;
  std::vector<Int> values;
};

/// Random terms over n in 1..4, i < n, x in -7..16 and y in 0..5.
class RandomTerms {
public:
  explicit RandomTerms(uint64_t seed, uint64_t steps = 10'000'000)
      : arena(steps), random(seed) {
    Term n = arena.variable(arena.newSymbol(), {1, 4});
    variables = {{n},
                 {arena.variable(arena.newSymbol(), {0, 3}, n)},
                 {arena.variable(arena.newSymbol(), {-7, 16})},
                 {arena.variable(arena.newSymbol(), {0, 5})}};
    for (Int size = 1; size <= 4; ++size)
      for (Int rest = 0; rest < size * 24 * 6; ++rest) {
        std::array<Int, 4> point = {size, rest % size, rest / size % 24 - 7,
                                    rest / size / 24};
        for (auto [variable, value] : llvm::zip(variables, point))
          variable.values.push_back(value);
      }
  }

  Tabulated number(unsigned depth);
  Tabulated condition(unsigned depth);

  Model point(size_t position) const {
    Model model;
    for (const Tabulated &variable : variables)
      model.variables[variable.term->symbol] = variable.values[position];
    return model;
  }

  Arena arena;
  std::mt19937_64 random;

private:
  Tabulated constant(Int value) {
    return {arena.number(value),
            std::vector<Int>(variables[0].values.size(), value)};
  }
  /// `op` works on terms and on numbers alike.
  template <typename Op>
  static Tabulated combine(const Tabulated &a, const Tabulated &b, Op op) {
    Tabulated result{op(a.term, b.term)};
    for (auto [x, y] : llvm::zip(a.values, b.values))
      result.values.push_back(op(x, y));
    return result;
  }
  Tabulated divisor();

  std::vector<Tabulated> variables;
};

using logic::bitwise;
using logic::equal;
using logic::min;
Int min(Int a, Int b) { return std::min(a, b); }
Int equal(Int a, Int b) { return a == b; }
Int bitwise(Kind kind, Int a, Int b, unsigned width) {
  return logic::wrap(combineBits(kind, a, b), width);
}

Tabulated RandomTerms::divisor() {
  Tabulated factor = constant(std::array{1, 2, 3, 4, 6, 8, 12}[random() % 7]);
  if (random() % 4 != 0)
    return factor;
  return random() % 3 == 0 ? combine(variables[0], factor, std::plus())
                           : combine(variables[0], factor, std::multiplies());
}

Tabulated RandomTerms::number(unsigned depth) {
  if (depth == 0)
    return random() % 4 == 0 ? constant(Int(random() % 25) - 8)
                             : variables[random() % variables.size()];
  auto quotient = [](auto x, auto y) { return floorDiv(x, y); };
  auto remainder = [](auto x, auto y) { return floorMod(x, y); };
  Tabulated a = number(depth - 1);
  Tabulated b = number(random() % depth);
  Tabulated d = divisor();
  auto kind = std::array{Kind::BitAnd, Kind::BitOr, Kind::BitXor}[random() % 3];
  unsigned width = 2 + random() % 5;
  switch (random() % 13) {
  case 0:
  case 1:
    return combine(combine(a, d, std::multiplies()), b, std::plus());
  case 2:
    return combine(a, b, std::minus());
  case 3:
    return combine(a, number(0), std::multiplies());
  case 4:
  case 5:
    return combine(a, d, quotient);
  case 6:
  case 7:
    return combine(a, d, remainder);
  case 8: {
    // Two neighbouring digits, for the rules that join them.
    Tabulated high = combine(combine(a, d, quotient), b, std::plus());
    high = combine(combine(high, divisor(), remainder), d, std::multiplies());
    return combine(high, combine(a, d, remainder), std::plus());
  }
  case 9:
    return combine(a, b, [](auto x, auto y) { return min(x, y); });
  case 10:
    return combine(a, b, [&](auto x, auto y) { return wrap(x + y, width); });
  case 11:
    return combine(a, b,
                   [&](auto x, auto y) { return bitwise(kind, x, y, width); });
  default:
    break;
  }
  Tabulated test =
      random() % 2 == 0 ? condition(depth - 1) : combine(a, b, std::less());
  a.term = select(test.term, a.term, b.term);
  for (auto [value, holds, other] : llvm::zip(a.values, test.values, b.values))
    value = holds != 0 ? value : other;
  return a;
}

Tabulated RandomTerms::condition(unsigned depth) {
  unsigned choice = random() % (depth == 0 ? 2 : 4);
  Tabulated a = choice < 2 ? number(depth) : condition(depth - 1);
  Tabulated b =
      choice < 2 ? number(random() % (depth + 1)) : condition(depth - 1);
  if (choice == 0)
    return combine(a, b, [](auto x, auto y) { return x <= y; });
  if (choice == 1)
    return combine(a, b, [](auto x, auto y) { return equal(x, y); });
  if (choice == 2)
    return combine(a, b, [](auto x, auto y) { return x && !y; });
  return combine(a, b, [](auto x, auto y) { return x || y; });
}

TEST(NormalForms, KeepTheValueAndBoundIt) {
  for (uint64_t seed = 0; seed < 4000; ++seed) {
    RandomTerms terms(seed);
    unsigned depth = 1 + seed % 5;
    auto [term, values] =
        seed % 3 == 0 ? terms.condition(depth) : terms.number(depth);
    ASSERT_FALSE(terms.arena.isExhausted()) << "seed " << seed;
    for (size_t at = seed % 13; at < values.size(); at += 13) {
      ASSERT_TRUE(terms.point(at).evaluate(term) == values[at])
          << "seed " << seed;
      ASSERT_TRUE(term->range.contains({values[at], values[at]}))
          << "seed " << seed;
    }
  }
}

// A spent arena gives zero for every new term, a divisor included.
TEST(NormalForms, TheStepsMayRunOutAtAnyPoint) {
  unsigned exhausted = 0;
  for (uint64_t seed = 0; seed < 6000; ++seed) {
    RandomTerms terms(seed / 100, 10 + 2 * (seed % 100));
    Answer answer =
        Solver().solve(terms.condition(3).term, {.samples = 4, .splits = 8});
    if (terms.arena.isExhausted()) {
      ++exhausted;
      ASSERT_TRUE(answer.isUnknown()) << "seed " << seed;
    }
  }
  EXPECT_GT(exhausted, 1000U);
}

/// Each answer must agree with the table, and few may be missing.
void checkAnswers(unsigned count, llvm::function_ref<Answer(Term)> solve) {
  std::map<Satisfiability, unsigned> answers;
  for (uint64_t seed = 0; answers[Satisfiability::Unsatisfiable] < count &&
                          answers[Satisfiability::Unknown] < count;
       ++seed) {
    RandomTerms terms(seed);
    auto [formula, values] = terms.condition(2);
    auto solutions = llvm::count(values, 1);
    if (formula.constant() || solutions > 8)
      continue;
    Answer answer = solve(formula);
    ++answers[answer.status];
    ASSERT_TRUE(!answer.isUnsatisfiable() || solutions == 0) << "seed " << seed;
    if (answer.status == Satisfiability::Satisfiable) {
      ASSERT_GT(solutions, 0) << "seed " << seed;
      ASSERT_TRUE(answer.model.evaluate(formula) == 1) << "seed " << seed;
    }
  }
  EXPECT_GE(answers[Satisfiability::Unsatisfiable], count);
  EXPECT_GT(answers[Satisfiability::Satisfiable], 0U);
}

TEST(Solving, WithoutZ3AgreesWithTheTable) {
  Solver solver;
  checkAnswers(300, [&](Term formula) {
    return solver.solve(formula,
                        {.samples = 2, .enumerationSteps = 9000, .splits = 8});
  });
}

TEST(Solving, EachTheoryAgreesWithTheTable) {
  for (Theory theory : {Theory::Integers, Theory::BitVectors})
    checkAnswers(40,
                 [&](Term formula) { return askZ3(formula, theory, 200'000); });
}

TEST(Solving, AsksZ3OnceAboutTheSameFormula) {
  Solver solver;
  for (unsigned unusedSymbols : {0, 5}) {
    Arena arena(100'000);
    while (unusedSymbols-- > 0)
      arena.newSymbol();
    Term x = arena.variable(arena.newSymbol(), Range::ofSigned(64));
    Term two = arena.number(2);
    Term halves = floorDiv(x, two) + floorDiv(x + 1, two);
    EXPECT_TRUE(solver.solve(!equal(halves, x), {.resourceLimit = 100'000})
                    .isUnsatisfiable());
  }
  EXPECT_EQ(solver.countZ3Queries(), 1U);
}

TEST(Solving, ConcludesNothingFromAnExhaustedArena) {
  Arena arena(50);
  Term x = arena.variable(arena.newSymbol(), {0, 1000});
  Term sum = x;
  for (Int divisor = 2; divisor < 60; ++divisor)
    sum = sum + floorDiv(x, arena.number(divisor));
  ASSERT_TRUE(arena.isExhausted());
  EXPECT_TRUE(Solver().solve(isPositive(sum), {.samples = 8}).isUnknown());
}

TEST(Congruence, CoversEveryPointWhereDataDiffers) {
  unsigned cleared = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    RandomTerms terms(seed);
    Terms pool = {terms.number(1).term, terms.number(1).term};
    Terms tests = {terms.condition(0).term, terms.condition(0).term};
    auto read = [&](unsigned array) {
      return terms.arena.apply(array, pool[terms.random() % 2], {0, 255});
    };
    auto build = [&] {
      Term padded = select(tests[terms.random() % 2], read(10), read(11));
      return wrap(padded * read(10) + read(11), 8);
    };
    Term a = build();
    Term b = build();
    Term possible = mayDiffer(a, b);
    ASSERT_FALSE(possible->hasApply);
    for (size_t at = seed % 31; at < 1440; at += 31) {
      Model model = terms.point(at);
      if (model.evaluate(possible) == 1)
        continue;
      cleared += a != b ? 1 : 0;
      ASSERT_TRUE(model.evaluate(a) == model.evaluate(b)) << "seed " << seed;
    }
  }
  EXPECT_GT(cleared, 100U);
}

} // namespace
} // namespace shapefuzz::logic
