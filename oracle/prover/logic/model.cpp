#include "oracle/prover/logic/model.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>
#include <random>

namespace shapefuzz::logic {
namespace {

Int nearestZero(Range range) {
  return std::clamp<Int>(0, range.low, range.high);
}

Int arbitraryValue(const Node &node, const Model::Arguments &arguments,
                   uint64_t seed) {
  uint64_t hash = seed * 64 + node.symbol;
  for (Int argument : arguments)
    hash = (hash + static_cast<uint64_t>(argument)) * 0x9e3779b97f4a7c15ULL + 1;
  hash = (hash ^ hash >> 31) * 0xbf58476d1ce4e5b9ULL;
  Int value = static_cast<Int>(hash >> 40) % 199 - (seed % 2 == 0 ? 0 : 99);
  return node.range.low +
         floorMod(value - node.range.low, node.range.high - node.range.low + 1);
}

/// A term laid out for being evaluated many times.
class Evaluator {
public:
  /// Gives a Variable or an Apply its value, from the values of its operands.
  using Chooser = llvm::function_ref<Int(size_t slot, llvm::ArrayRef<Int>)>;

  explicit Evaluator(Term root) : nodes(nodesOf(root)) {
    for (Term node : nodes)
      for (Term operand : node->operands)
        operandSlots.push_back(
            llvm::partition_point(nodes,
                                  [&](Term t) { return t->id < operand->id; }) -
            nodes.begin());
    values.resize(nodes.size());
    overflowed.resize(nodes.size());
  }

  std::optional<Int> run(Chooser choose);

  std::vector<Term> nodes;

private:
  static Int compute(const Node &node, llvm::ArrayRef<Int> in, bool &overflow);

  std::vector<unsigned> operandSlots;
  std::vector<Int> values;
  std::vector<uint8_t> overflowed;
};

Int Evaluator::compute(const Node &node, llvm::ArrayRef<Int> in,
                       bool &overflow) {
  Int result = node.kind == Kind::Sum ? node.constant : 1;
  switch (node.kind) {
  case Kind::Sum:
    for (auto [value, coefficient] : llvm::zip(in, node.coefficients)) {
      Int product = 0;
      overflow |= __builtin_mul_overflow(value, coefficient, &product);
      overflow |= __builtin_add_overflow(result, product, &result);
    }
    return result;
  case Kind::Product:
    for (Int value : in)
      overflow |= __builtin_mul_overflow(result, value, &result);
    return result;
  case Kind::Lookup: {
    llvm::ArrayRef<Int> table = node.arena->table(node.symbol);
    return table[in[0] >= 0 && in[0] < Int(table.size()) ? in[0] : 0];
  }
  case Kind::Div:
    return in[1] > 0 ? floorDiv(in[0], in[1]) : 0;
  case Kind::Mod:
    return in[1] > 0 ? floorMod(in[0], in[1]) : 0;
  case Kind::Min:
    return std::min(in[0], in[1]);
  case Kind::Wrap:
    return wrap(in[0], node.symbol);
  case Kind::BitAnd:
  case Kind::BitOr:
  case Kind::BitXor:
    return combineBits(node.kind, in[0], in[1]);
  case Kind::Select:
    return in[0] != 0 ? in[1] : in[2];
  case Kind::NonNegative:
    return in[0] >= 0;
  case Kind::Zero:
    return in[0] == 0;
  default:
    return !llvm::is_contained(in, 0);
  }
}

std::optional<Int> Evaluator::run(Chooser choose) {
  const unsigned *next = operandSlots.data();
  llvm::SmallVector<Int, 8> in;
  for (auto [slot, node] : llvm::enumerate(nodes)) {
    bool overflow = false;
    in.clear();
    for (size_t count = node->operands.size(); count > 0; --count, ++next) {
      in.push_back(values[*next]);
      overflow |= overflowed[*next] != 0;
    }
    // The low bits of a sum or product are right even when it overflowed.
    if (node->kind == Kind::Wrap)
      overflow = false;
    if (overflow && node->kind != Kind::Sum && node->kind != Kind::Product)
      return std::nullopt;
    bool isFree = node->kind == Kind::Variable || node->kind == Kind::Apply;
    values[slot] =
        isFree ? choose(slot, in) : compute(*node.get(), in, overflow);
    overflowed[slot] = overflow;
  }
  return overflowed.back() ? std::nullopt : std::optional(values.back());
}

Int valueIn(Model &model, const Node &node, llvm::ArrayRef<Int> operands) {
  if (node.kind == Kind::Variable)
    return model.variables.try_emplace(node.symbol, nearestZero(node.range))
        .first->second;
  Model::Arguments arguments = operands.vec();
  Int value = arbitraryValue(node, arguments, model.seed);
  return model.functions[node.symbol]
      .try_emplace(std::move(arguments), value)
      .first->second;
}

Range rangeUnderLimit(const Node &variable, llvm::ArrayRef<Int> limit) {
  Range range = variable.range;
  if (!limit.empty())
    range.high = std::clamp(limit[0], range.low + 1, range.high + 1) - 1;
  return range;
}

/// At most 2^bits from the value nearest zero, and often at an end.
Int drawNear(Range range, unsigned bits, std::mt19937_64 &random) {
  Int start = nearestZero(range);
  Int low = std::max(range.low, start - powerOfTwo(bits));
  Int high = std::min(range.high, start + powerOfTwo(bits));
  unsigned choice = random() % 8;
  if (choice < 2)
    return choice == 0 ? low : high;
  if (choice > 3)
    low = start;
  return low + random() % (high - low + 1);
}

} // namespace

std::optional<Int> Model::evaluate(Term term) {
  Evaluator evaluator(term);
  return evaluator.run([&](size_t slot, llvm::ArrayRef<Int> operands) {
    return valueIn(*this, *evaluator.nodes[slot].get(), operands);
  });
}

std::optional<Model> sample(Term formula, unsigned count) {
  constexpr std::array<unsigned, 12> kMagnitudes = {1, 2, 2,  3,  3,  4,
                                                    6, 9, 13, 20, 36, 64};
  Evaluator evaluator(formula);
  std::mt19937_64 random(count); // NOLINT(bugprone-random-generator-seed)
  for (unsigned point = 0; point < count; ++point) {
    Model model{.seed = point};
    unsigned bits = kMagnitudes[point * kMagnitudes.size() / count];
    auto choose = [&](size_t slot, llvm::ArrayRef<Int> operands) {
      const Node &node = *evaluator.nodes[slot].get();
      if (node.kind == Kind::Variable)
        model.variables.try_emplace(
            node.symbol,
            drawNear(rangeUnderLimit(node, operands), bits, random));
      return valueIn(model, node, operands);
    };
    if (evaluator.run(choose) == 1)
      return model;
  }
  return std::nullopt;
}

Answer enumerate(Term formula, uint64_t &steps) {
  if (formula->hasApply)
    return {};
  Evaluator evaluator(formula);
  std::vector<Int> point(evaluator.nodes.size());
  llvm::SmallVector<size_t> slots;
  Int work = evaluator.nodes.size();
  for (auto [slot, node] : llvm::enumerate(evaluator.nodes)) {
    if (node->kind != Kind::Variable)
      continue;
    Int span = node->range.high - node->range.low + 1;
    if (span > steps / work)
      return {};
    work *= span;
    slots.push_back(slot);
    point[slot] = node->range.low;
  }
  steps -= std::min<Int>(work, steps);

  auto advance = [&](size_t slot) {
    Range range = evaluator.nodes[slot]->range;
    point[slot] = point[slot] == range.high ? range.low : point[slot] + 1;
    return point[slot] != range.low;
  };
  do {
    bool withinLimits = true;
    auto value = evaluator.run([&](size_t slot, llvm::ArrayRef<Int> limit) {
      const Node &node = *evaluator.nodes[slot].get();
      withinLimits &= point[slot] <= rangeUnderLimit(node, limit).high;
      return point[slot];
    });
    if (!value)
      return {};
    if (*value != 0 && withinLimits) {
      Answer answer{Satisfiability::Satisfiable};
      for (size_t slot : slots)
        answer.model.variables[evaluator.nodes[slot]->symbol] = point[slot];
      return answer;
    }
  } while (llvm::any_of(slots, advance));
  return {Satisfiability::Unsatisfiable};
}

} // namespace shapefuzz::logic
