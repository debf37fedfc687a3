#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

/// Formulas over the mathematical integers. Every function that builds a term
/// gives it in a normal form, and equal forms are one node, so that most
/// equivalences of index arithmetic end as a comparison of pointers.
///
/// A condition is a term that is 0 or 1. A quotient or remainder by a divisor
/// that is not positive is meaningless, and so is a variable whose limit leaves
/// it no value: whoever builds one must guard its uses.
namespace shapefuzz::logic {

using Int = __int128;
/// A bound of this magnitude stands for "no bound".
inline constexpr Int kInfinity = Int{1} << 126;

inline Int powerOfTwo(unsigned exponent) { return Int{1} << exponent; }
/// These two round down, and need a positive divisor.
inline Int floorDiv(Int a, Int b) { return a / b - (a % b < 0 ? 1 : 0); }
inline Int floorMod(Int a, Int b) { return a % b + (a % b < 0 ? b : 0); }
/// The low `width` bits, read as signed.
inline Int wrap(Int value, unsigned width) {
  unsigned unused = 128 - width;
  return static_cast<Int>(static_cast<unsigned __int128>(value) << unused) >>
         unused;
}
Int gcd(Int a, Int b);
std::string toString(Int value);

/// Both ends are included.
struct Range {
  Int low = 0;
  Int high = 0;

  static Range ofSigned(unsigned width) {
    return {-powerOfTwo(width - 1), powerOfTwo(width - 1) - 1};
  }
  bool contains(Range other) const {
    return low <= other.low && other.high <= high;
  }
  bool isFinite() const { return low > -kInfinity && high < kInfinity; }
  bool operator==(const Range &) const = default;
};
Range operator+(Range a, Range b);
Range operator*(Range a, Range b);

enum class Kind : uint8_t {
  /// `constant` plus each operand times its coefficient. No operand is a Sum.
  Sum,
  /// No operand is a Sum or a Product.
  Product,
  /// Any value of its range that is below its operand, if it has one.
  Variable,
  /// The uninterpreted function `symbol`, with values in the node's range.
  Apply,
  /// An entry of table `symbol`; the first entry, for an index outside it.
  Lookup,
  Div,
  Mod,
  Min,
  /// For these four `symbol` is a width, and the value is signed.
  Wrap,
  BitAnd,
  BitOr,
  BitXor,
  Select,
  NonNegative,
  Zero,
  All,
};

/// `kind` is BitAnd, BitOr or BitXor.
inline Int combineBits(Kind kind, Int a, Int b) {
  if (kind == Kind::BitAnd)
    return a & b;
  return kind == Kind::BitOr ? a | b : a ^ b;
}

struct Node;
class Arena;

/// `==` asks whether two terms are the same node; `equal` builds a condition.
class Term {
public:
  Term() = default;
  explicit Term(const Node *node) : node(node) {}

  const Node *operator->() const { return node; }
  const Node *get() const { return node; }
  bool operator==(const Term &) const = default;

  std::optional<Int> constant() const;
  bool is(Int value) const { return constant() == value; }
  /// A constant of the same arena.
  Term number(Int value) const;

private:
  const Node *node = nullptr;
};

using Terms = llvm::SmallVector<Term, 4>;

struct Node {
  Kind kind = Kind::Sum;
  unsigned symbol = 0;
  Int constant = 0;
  Terms operands;
  llvm::SmallVector<Int, 2> coefficients;
  Range range;

  // The arena sets the rest.
  Arena *arena = nullptr;
  /// Above that of every operand.
  unsigned id = 0;
  unsigned hash = 0;
  unsigned depth = 0;
  bool hasApply = false;
  /// Whether it may have an upper bound that is a term and not a number.
  bool hasLimit = false;
};

inline std::optional<Int> Term::constant() const {
  if (node->kind == Kind::Sum && node->operands.empty())
    return node->constant;
  return std::nullopt;
}

/// Owns terms, and counts the work spent on them.
class Arena {
public:
  explicit Arena(uint64_t stepLimit);
  Arena(const Arena &) = delete;

  Term number(Int value);
  unsigned newSymbol() { return symbols++; }
  Term variable(unsigned symbol, Range range);
  /// `limit` is exclusive.
  Term variable(unsigned symbol, Range range, Term limit);
  Term apply(unsigned symbol, llvm::ArrayRef<Term> arguments, Range range);
  /// `entries` is not empty.
  Term lookup(std::vector<Int> entries, Term index);
  Term lookup(unsigned table, Term index);
  llvm::ArrayRef<Int> table(unsigned symbol) const { return tables[symbol]; }

  /// From now on, takes `term` to be at most `high`.
  void assumeAtMost(Term term, Int high);

  /// Gives a simpler term for an Apply node, where it knows one.
  std::function<std::optional<Term>(Term)> fold;
  /// The functions whose two arguments may change places.
  llvm::DenseSet<unsigned> commutative;

  /// Once steps, depth or the width of coefficients have run out, new terms are
  /// arbitrary and nothing may be concluded from them.
  bool isExhausted() const { return exhausted; }
  void exhaust() { exhausted = true; }
  /// False once exhausted.
  bool spend(uint64_t steps = 1);

  /// For the functions below: the one node with these contents.
  Term intern(Node node);
  Term intern(Kind kind, llvm::ArrayRef<Term> operands, Range range,
              unsigned symbol = 0);
  /// For division, whose rules call each other: `compute`'s result for this
  /// pair of terms, from the first time that it was asked for.
  std::pair<Term, Term>
  remember(Term a, Term b, llvm::function_ref<std::pair<Term, Term>()> compute);

private:
  struct NodeInfo : llvm::DenseMapInfo<Node *> {
    static unsigned getHashValue(const Node *node) { return node->hash; }
    static bool isEqual(const Node *a, const Node *b);
  };

  std::deque<Node> nodes;
  llvm::DenseSet<Node *, NodeInfo> interned;
  llvm::DenseMap<std::pair<unsigned, unsigned>, std::pair<Term, Term>>
      remembered;
  unsigned nesting = 0;
  std::vector<std::vector<Int>> tables;
  std::vector<Range> tableRanges;
  std::array<Term, 3> smallNumbers;
  unsigned symbols = 0;
  uint64_t stepsLeft;
  bool exhausted = false;
};

inline Term Term::number(Int value) const { return node->arena->number(value); }

Term operator+(Term a, Term b);
Term operator-(Term a, Term b);
Term operator*(Term a, Term b);
Term operator+(Term a, Int b);
Term operator*(Term a, Int b);
inline Term operator-(Term a, Int b) { return a + -b; }
inline Term operator-(Term a) { return a * -1; }

Term productOf(Arena &arena, llvm::ArrayRef<Term> factors);
Term floorDiv(Term a, Term b);
Term floorMod(Term a, Term b);
inline Term ceilDiv(Term a, Term b) { return floorDiv(a + b - 1, b); }
Term min(Term a, Term b);
inline Term max(Term a, Term b) { return -min(-a, -b); }
Term wrap(Term a, unsigned width);
/// `kind` is BitAnd, BitOr or BitXor.
Term bitwise(Kind kind, Term a, Term b, unsigned width);

Term isNonNegative(Term a);
Term isZero(Term a);
inline Term equal(Term a, Term b) {
  return a == b ? a.number(1) : isZero(a - b);
}
inline Term operator<=(Term a, Term b) { return isNonNegative(b - a); }
inline Term operator<(Term a, Term b) { return isNonNegative(b - a - 1); }
inline Term isPositive(Term a) { return isNonNegative(a - 1); }
/// 0 <= a < size.
Term isBelow(Term a, Term size);
Term isWithin(Term a, Range range);

Term operator!(Term condition);
Term operator&&(Term a, Term b);
Term operator||(Term a, Term b);
Term allOf(Arena &arena, llvm::ArrayRef<Term> conditions);
Term select(Term condition, Term ifTrue, Term ifFalse);
/// The `c` of a condition `!c` in which `c` is no Sum.
std::optional<Term> negated(Term condition);
/// The conditions that `condition` is the conjunction of.
Terms conjunctsOf(Term condition);

/// Replaces nodes, all at once, and normalizes what is built from them.
class Substitution {
public:
  /// A constant is never replaced.
  void set(Term from, Term to);
  void set(llvm::ArrayRef<Term> from, llvm::ArrayRef<Term> to);
  Term operator()(Term term);
  /// Adds the reverse of each step that `other` has taken.
  void undo(const Substitution &other);

private:
  llvm::SmallDenseMap<const Node *, Term, 32> results;
};

/// Every node under the roots, once, operands first.
std::vector<Term> nodesOf(llvm::ArrayRef<Term> roots);
bool contains(Term term, Term part);

} // namespace shapefuzz::logic
