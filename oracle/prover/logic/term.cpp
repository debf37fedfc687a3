#include "oracle/prover/logic/term.h"

#include "oracle/prover/logic/polynomial.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace shapefuzz::logic {
namespace {

/// Walks over terms recurse, so this keeps them within the stack.
constexpr unsigned kMaxDepth = 600;
constexpr unsigned kMaxNesting = 100;

Int saturate(Int value) { return std::clamp(value, -kInfinity, kInfinity); }

Int saturatingProduct(Int a, Int b) {
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? kInfinity : -kInfinity;
  return saturate(product);
}

/// A lower bound that saturated upwards is still a bound, but must not read as
/// "none"; likewise an upper one.
Range makeRange(Int low, Int high) {
  return {std::clamp(low, -kInfinity, kInfinity - 1),
          std::clamp(high, 1 - kInfinity, kInfinity)};
}

bool hasOwnRange(Kind kind) {
  return kind == Kind::Variable || kind == Kind::Apply;
}

unsigned hashOf(const Node &node) {
  uint64_t hash = static_cast<uint64_t>(node.kind) + node.symbol * 32ULL;
  auto mix = [&](uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15ULL;
    hash ^= hash >> 29;
  };
  mix(1);
  mix(static_cast<uint64_t>(node.constant));
  for (Term operand : node.operands)
    mix(operand->id);
  for (Int coefficient : node.coefficients)
    mix(static_cast<uint64_t>(coefficient));
  if (node.kind == Kind::Variable)
    mix(static_cast<uint64_t>(node.range.low * 31 + node.range.high));
  return static_cast<unsigned>(hash);
}

bool hasLimit(const Node &node) {
  switch (node.kind) {
  case Kind::Variable:
    return !node.operands.empty();
  case Kind::Min:
    return true;
  case Kind::Mod:
    return !node.operands[1].constant();
  case Kind::Product:
    return !node.hasApply;
  case Kind::Sum:
  case Kind::Div:
    return llvm::any_of(node.operands, [](Term t) { return t->hasLimit; });
  default:
    return false;
  }
}

Term rebuild(const Node &node, llvm::ArrayRef<Term> operands) {
  Arena &arena = *node.arena;
  switch (node.kind) {
  case Kind::Sum: {
    Polynomial sum(arena, node.constant);
    for (auto [operand, coefficient] : llvm::zip(operands, node.coefficients))
      sum.add(operand, coefficient);
    return sum.term();
  }
  case Kind::Product:
    return productOf(arena, operands);
  case Kind::Variable:
    return arena.variable(node.symbol, node.range, operands[0]);
  case Kind::Apply:
    return arena.apply(node.symbol, operands, node.range);
  case Kind::Lookup:
    return arena.lookup(node.symbol, operands[0]);
  case Kind::Div:
    return floorDiv(operands[0], operands[1]);
  case Kind::Mod:
    return floorMod(operands[0], operands[1]);
  case Kind::Min:
    return min(operands[0], operands[1]);
  case Kind::Wrap:
    return wrap(operands[0], node.symbol);
  case Kind::BitAnd:
  case Kind::BitOr:
  case Kind::BitXor:
    return bitwise(node.kind, operands[0], operands[1], node.symbol);
  case Kind::Select:
    return select(operands[0], operands[1], operands[2]);
  case Kind::NonNegative:
    return isNonNegative(operands[0]);
  case Kind::Zero:
    return isZero(operands[0]);
  case Kind::All:
    break;
  }
  return allOf(arena, operands);
}

} // namespace

Int gcd(Int a, Int b) {
  while (b != 0)
    a = std::exchange(b, a % b);
  return a < 0 ? -a : a;
}

std::string toString(Int value) {
  if (value < 0)
    return "-" + toString(-value);
  std::string digit(1, static_cast<char>('0' + value % 10));
  return value < 10 ? digit : toString(value / 10) + digit;
}

Range operator+(Range a, Range b) {
  bool noLow = a.low == -kInfinity || b.low == -kInfinity;
  bool noHigh = a.high == kInfinity || b.high == kInfinity;
  return makeRange(noLow ? -kInfinity : a.low + b.low,
                   noHigh ? kInfinity : a.high + b.high);
}

Range operator*(Range a, Range b) {
  auto [low, high] = std::minmax(
      {saturatingProduct(a.low, b.low), saturatingProduct(a.low, b.high),
       saturatingProduct(a.high, b.low), saturatingProduct(a.high, b.high)});
  return makeRange(low, high);
}

bool Arena::NodeInfo::isEqual(const Node *a, const Node *b) {
  if (a == b)
    return true;
  for (const Node *special : {getEmptyKey(), getTombstoneKey()})
    if (a == special || b == special)
      return false;
  return a->hash == b->hash && a->kind == b->kind && a->symbol == b->symbol &&
         a->constant == b->constant && a->operands == b->operands &&
         a->coefficients == b->coefficients &&
         (!hasOwnRange(a->kind) || a->range == b->range);
}

Arena::Arena(uint64_t stepLimit) : stepsLeft(stepLimit + 3) {
  for (Int value : {-1, 0, 1})
    smallNumbers[value + 1] =
        intern({.constant = value, .range = {value, value}});
}

bool Arena::spend(uint64_t steps) {
  if (steps > stepsLeft)
    exhausted = true;
  else
    stepsLeft -= steps;
  return !exhausted;
}

Term Arena::intern(Node node) {
  if (!spend(1 + node.operands.size() / 4))
    return number(0);
  bool isConstant = node.kind == Kind::Sum && node.operands.empty();
  if (!isConstant && node.range.low >= node.range.high)
    return number(node.range.low);
  node.hash = hashOf(node);
  if (auto found = interned.find(&node); found != interned.end())
    return Term(*found);

  node.arena = this;
  node.id = nodes.size();
  node.hasApply = node.kind == Kind::Apply;
  for (Term operand : node.operands) {
    node.depth = std::max(node.depth, operand->depth + 1);
    node.hasApply |= operand->hasApply;
  }
  node.hasLimit = hasLimit(node);
  if (node.depth > kMaxDepth)
    exhaust();
  Node *stored = &nodes.emplace_back(std::move(node));
  interned.insert(stored);
  return Term(stored);
}

Term Arena::intern(Kind kind, llvm::ArrayRef<Term> operands, Range range,
                   unsigned symbol) {
  return intern({.kind = kind,
                 .symbol = symbol,
                 .operands = Terms(operands),
                 .range = range});
}

std::pair<Term, Term>
Arena::remember(Term a, Term b,
                llvm::function_ref<std::pair<Term, Term>()> compute) {
  if (auto found = remembered.find({a->id, b->id}); found != remembered.end())
    return found->second;
  if (nesting > kMaxNesting)
    exhaust();
  if (!spend())
    return {number(0), number(0)};
  ++nesting;
  std::pair<Term, Term> result = compute();
  --nesting;
  remembered[{a->id, b->id}] = result;
  return result;
}

Term Arena::number(Int value) {
  if (value >= -1 && value <= 1)
    return smallNumbers[value + 1];
  if (value <= -kInfinity || value >= kInfinity)
    exhaust();
  return intern({.constant = value, .range = {value, value}});
}

Term Arena::variable(unsigned symbol, Range range) {
  return intern(Kind::Variable, {}, range, symbol);
}

Term Arena::variable(unsigned symbol, Range range, Term limit) {
  range.high = std::min(range.high, limit->range.high - 1);
  if (limit->range.low > range.high)
    return variable(symbol, range);
  return intern(Kind::Variable, limit, range, symbol);
}

Term Arena::apply(unsigned symbol, llvm::ArrayRef<Term> arguments,
                  Range range) {
  Terms ordered(arguments);
  if (commutative.contains(symbol) && ordered[0]->id > ordered[1]->id)
    std::swap(ordered[0], ordered[1]);
  Term applied = intern(Kind::Apply, ordered, range, symbol);
  if (fold && applied->kind == Kind::Apply)
    return fold(applied).value_or(applied);
  return applied;
}

Term Arena::lookup(std::vector<Int> entries, Term index) {
  unsigned symbol = llvm::find(tables, entries) - tables.begin();
  if (symbol == tables.size()) {
    auto [low, high] = std::ranges::minmax(entries);
    tableRanges.push_back({low, high});
    tables.push_back(std::move(entries));
  }
  return lookup(symbol, index);
}

Term Arena::lookup(unsigned table, Term index) {
  llvm::ArrayRef<Int> entries = tables[table];
  if (std::optional<Int> at = index.constant())
    return number(entries[*at >= 0 && *at < Int(entries.size()) ? *at : 0]);
  return intern(Kind::Lookup, index, tableRanges[table], table);
}

void Arena::assumeAtMost(Term term, Int high) {
  if (!hasOwnRange(term->kind) && high > term->range.low)
    nodes[term->id].range.high = std::min(term->range.high, high);
}

void Substitution::set(Term from, Term to) {
  if (!from.constant())
    results[from.get()] = to;
}

void Substitution::set(llvm::ArrayRef<Term> from, llvm::ArrayRef<Term> to) {
  for (auto [variable, value] : llvm::zip(from, to))
    set(variable, value);
}

void Substitution::undo(const Substitution &other) {
  // Where two nodes became one, the oldest wins, whatever the map's order.
  for (auto [from, to] : other.results) {
    if (to.constant() || to.get() == from)
      continue;
    Term &known = results.try_emplace(to.get(), from).first->second;
    if (from->id < known->id)
      known = Term(from);
  }
}

Term Substitution::operator()(Term term) {
  if (auto found = results.find(term.get()); found != results.end())
    return found->second;
  if (term->operands.empty() || !term->arena->spend())
    return term;
  Terms operands;
  for (Term operand : term->operands)
    operands.push_back((*this)(operand));
  Term result =
      operands == term->operands ? term : rebuild(*term.get(), operands);
  results[term.get()] = result;
  return result;
}

std::vector<Term> nodesOf(llvm::ArrayRef<Term> roots) {
  std::vector<Term> nodes;
  llvm::SmallDenseSet<const Node *, 64> seen;
  auto visit = [&](llvm::ArrayRef<Term> terms) {
    for (Term term : terms)
      if (seen.insert(term.get()).second)
        nodes.push_back(term);
  };
  visit(roots);
  for (size_t next = 0; next < nodes.size();)
    visit(nodes[next++]->operands);
  llvm::sort(nodes, [](Term a, Term b) { return a->id < b->id; });
  return nodes;
}

bool contains(Term term, Term part) {
  return part->id <= term->id && llvm::is_contained(nodesOf(term), part);
}

} // namespace shapefuzz::logic
