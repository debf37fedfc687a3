#include "oracle/prover/logic/z3_query.h"

#include "llvm/ADT/STLExtras.h"

#include <z3++.h>

namespace shapefuzz::logic {
namespace {

/// Entries of longer tables are left open, which can only lose a proof.
constexpr size_t kMaxTable = 1024;

Int parseInt(llvm::StringRef text) {
  bool negative = text.consume_front("-");
  unsigned __int128 value = 0;
  for (char digit : text)
    value = value * 10 + (digit - '0');
  return static_cast<Int>(negative ? -value : value);
}

/// What the two theories share.
class Translation {
public:
  explicit Translation(z3::context &context)
      : context(context), sideConditions(context) {}
  virtual ~Translation() = default;

  z3::expr condition(Term term);
  /// Every node's value in `model`, for the nodes that the formula leaves free.
  Model readModel(Term formula, const z3::model &model);

  z3::context &context;
  z3::expr_vector sideConditions;

protected:
  /// The whole value.
  virtual z3::expr exact(Term term) = 0;
  virtual Int read(const z3::expr &numeral) = 0;

  z3::expr numeral(Int value, const z3::sort &sort) {
    return {context, Z3_mk_numeral(context, toString(value).c_str(), sort)};
  }
  z3::expr uninterpreted(Term term, const z3::expr_vector &arguments,
                         const z3::sort &sort);
  z3::expr variable(Term term, const z3::sort &sort);
  z3::expr lookup(Term term, const z3::sort &sort);
  z3::expr truthValue(Term term, const z3::sort &sort) {
    return z3::ite(condition(term), numeral(1, sort), numeral(0, sort));
  }
  z3::expr bounded(const z3::expr &value, Range range);

private:
  z3::expr translateCondition(Term term);

  std::map<unsigned, z3::expr> conditions;
};

z3::expr Translation::condition(Term term) {
  if (auto found = conditions.find(term->id); found != conditions.end())
    return found->second;
  return conditions.emplace(term->id, translateCondition(term)).first->second;
}

z3::expr Translation::translateCondition(Term term) {
  if (std::optional<Term> opposite = negated(term))
    return !condition(*opposite);
  if (term->kind == Kind::NonNegative)
    return exact(term->operands[0]) >= 0;
  if (term->kind == Kind::Zero)
    return exact(term->operands[0]) == 0;
  if (term->kind != Kind::All)
    return exact(term) != 0;
  z3::expr_vector parts(context);
  for (Term operand : term->operands)
    parts.push_back(condition(operand));
  return z3::mk_and(parts);
}

z3::expr Translation::bounded(const z3::expr &value, Range range) {
  if (range.low > -kInfinity)
    sideConditions.push_back(value >= numeral(range.low, value.get_sort()));
  if (range.high < kInfinity)
    sideConditions.push_back(value <= numeral(range.high, value.get_sort()));
  return value;
}

z3::expr Translation::uninterpreted(Term term, const z3::expr_vector &arguments,
                                    const z3::sort &sort) {
  z3::sort_vector domain(context);
  for (const z3::expr &argument : arguments)
    domain.push_back(argument.get_sort());
  std::string name = "f" + toString(static_cast<Int>(term->kind)) + "_" +
                     toString(term->symbol);
  return bounded(context.function(name.c_str(), domain, sort)(arguments),
                 term->range);
}

z3::expr Translation::variable(Term term, const z3::sort &sort) {
  z3::expr value = uninterpreted(term, z3::expr_vector(context), sort);
  for (Term limit : term->operands) {
    z3::expr bound = exact(limit);
    z3::expr wide = value;
    if (sort.is_bv()) {
      wide = z3::sext(value, bound.get_sort().bv_size());
      bound = z3::sext(bound, sort.bv_size());
    }
    sideConditions.push_back(wide < bound ||
                             value == numeral(term->range.low, sort));
  }
  return value;
}

z3::expr Translation::lookup(Term term, const z3::sort &sort) {
  Term index = term->operands[0];
  llvm::ArrayRef<Int> table = term->arena->table(term->symbol);
  z3::expr at = exact(index);
  std::string name = "entry" + toString(term->id);
  z3::expr entry = bounded(context.constant(name.c_str(), sort), term->range);
  if (table.size() <= kMaxTable)
    for (auto [position, value] : llvm::enumerate(table))
      if (index->range.contains({Int(position), Int(position)}))
        sideConditions.push_back(
            z3::implies(at == numeral(position, at.get_sort()),
                        entry == numeral(value, sort)));
  return entry;
}

Model Translation::readModel(Term formula, const z3::model &model) {
  auto valueOf = [&](Term term) { return read(model.eval(exact(term), true)); };
  Model result;
  for (Term node : nodesOf(formula)) {
    if (node->kind == Kind::Variable)
      result.variables[node->symbol] = valueOf(node);
    if (node->kind != Kind::Apply)
      continue;
    Model::Arguments arguments;
    for (Term operand : node->operands)
      arguments.push_back(valueOf(operand));
    result.functions[node->symbol].try_emplace(arguments, valueOf(node));
  }
  return result;
}

class IntegerTranslation : public Translation {
public:
  using Translation::Translation;

private:
  z3::expr exact(Term term) override {
    if (auto found = values.find(term->id); found != values.end())
      return found->second;
    return values.emplace(term->id, translate(term)).first->second;
  }
  Int read(const z3::expr &numeral) override {
    return parseInt(Z3_get_numeral_string(context, numeral));
  }
  z3::expr translate(Term term);

  std::map<unsigned, z3::expr> values;
};

z3::expr IntegerTranslation::translate(Term term) {
  z3::sort sort = context.int_sort();
  z3::expr_vector in(context);
  for (Term operand : term->operands)
    in.push_back(exact(operand));
  z3::expr result = numeral(term->kind == Kind::Sum ? term->constant : 1, sort);
  switch (term->kind) {
  case Kind::Sum:
    for (auto [position, coefficient] : llvm::enumerate(term->coefficients))
      result = result + numeral(coefficient, sort) * in[position];
    return result;
  case Kind::Product:
    for (const z3::expr &factor : in)
      result = result * factor;
    return bounded(result, term->range);
  case Kind::Variable:
    return variable(term, sort);
  case Kind::Lookup:
    return lookup(term, sort);
  case Kind::Div:
    return z3::ite(in[1] > 0, in[0] / in[1], numeral(0, sort));
  case Kind::Mod:
    return z3::ite(in[1] > 0, z3::mod(in[0], in[1]), numeral(0, sort));
  case Kind::Min:
    return z3::ite(in[0] < in[1], in[0], in[1]);
  case Kind::Wrap: {
    z3::expr half = numeral(powerOfTwo(term->symbol - 1), sort);
    return z3::mod(in[0] + half, half * 2) - half;
  }
  case Kind::Select:
    return z3::ite(condition(term->operands[0]), in[1], in[2]);
  case Kind::NonNegative:
  case Kind::Zero:
  case Kind::All:
    return truthValue(term, sort);
  default:
    return uninterpreted(term, in, sort);
  }
}

/// The width of a signed vector that holds the range.
unsigned widthOf(Range range) {
  unsigned width = 2;
  while (!Range::ofSigned(width).contains(range))
    ++width;
  return width;
}

z3::expr resize(const z3::expr &value, unsigned width) {
  unsigned own = value.get_sort().bv_size();
  if (own == width)
    return value;
  return own < width ? z3::sext(value, width - own)
                     : value.extract(width - 1, 0);
}

/// Each value is only as wide as its range needs, or as its user looks at.
class BitVectorTranslation : public Translation {
public:
  using Translation::Translation;

private:
  z3::expr exact(Term term) override {
    if (!term->range.isFinite())
      throw z3::exception("a value is too wide for bit vectors");
    return lowBits(term, widthOf(term->range));
  }
  Int read(const z3::expr &numeral) override {
    return wrap(parseInt(Z3_get_numeral_string(context, numeral)),
                numeral.get_sort().bv_size());
  }
  std::pair<z3::expr, z3::expr> alignedOperands(Term term) {
    z3::expr a = exact(term->operands[0]);
    z3::expr b = exact(term->operands[1]);
    unsigned width = std::max(a.get_sort().bv_size(), b.get_sort().bv_size());
    return {resize(a, width), resize(b, width)};
  }
  z3::expr lowBits(Term term, unsigned width);
  z3::expr ring(Term term, unsigned width);
  z3::expr division(Term term);
  z3::expr translate(Term term, unsigned width);

  std::map<std::pair<unsigned, unsigned>, z3::expr> values;
};

z3::expr BitVectorTranslation::lowBits(Term term, unsigned width) {
  bool isRing = term->kind == Kind::Sum || term->kind == Kind::Product;
  if (!isRing && !term->range.isFinite())
    return exact(term);
  unsigned own = term->range.isFinite() ? widthOf(term->range) : width;
  if (isRing)
    own = std::min(own, width);
  auto found = values.find({term->id, own});
  if (found == values.end()) {
    z3::expr value = isRing ? ring(term, own) : translate(term, own);
    found = values.emplace(std::pair(term->id, own), resize(value, own)).first;
  }
  return resize(found->second, width);
}

z3::expr BitVectorTranslation::ring(Term term, unsigned width) {
  z3::sort sort = context.bv_sort(width);
  bool isSum = term->kind == Kind::Sum;
  z3::expr result = numeral(isSum ? term->constant : 1, sort);
  for (auto [position, operand] : llvm::enumerate(term->operands)) {
    z3::expr value = lowBits(operand, width);
    if (!isSum) {
      result = result * value;
      continue;
    }
    // A negative constant has many one bits, and each costs an adder.
    Int scale = term->coefficients[position];
    result = scale < 0 ? result - numeral(-scale, sort) * value
                       : result + numeral(scale, sort) * value;
  }
  return result;
}

z3::expr BitVectorTranslation::division(Term term) {
  auto [a, b] = alignedOperands(term);
  z3::expr zero = numeral(0, a.get_sort());
  // For negative a, floor(a / b) = ~(~a / b).
  z3::expr flip =
      term->operands[0]->range.low >= 0 ? zero : z3::ite(a < 0, ~zero, zero);
  z3::expr result = term->kind == Kind::Div
                        ? z3::udiv(a ^ flip, b) ^ flip
                        : (z3::urem(a ^ flip, b) ^ flip) + (b & flip);
  return z3::ite(b > 0, result, zero);
}

z3::expr BitVectorTranslation::translate(Term term, unsigned width) {
  z3::sort sort = context.bv_sort(width);
  auto in = [&](unsigned position) {
    return lowBits(term->operands[position], width);
  };
  switch (term->kind) {
  case Kind::Variable:
    return variable(term, sort);
  case Kind::Apply: {
    // Every use of a function must give it the same sorts.
    z3::expr_vector arguments(context);
    for (Term operand : term->operands)
      arguments.push_back(resize(exact(operand), 127));
    return uninterpreted(term, arguments, sort);
  }
  case Kind::Lookup:
    return lookup(term, sort);
  case Kind::Div:
  case Kind::Mod:
    return division(term);
  case Kind::Min: {
    auto [a, b] = alignedOperands(term);
    return z3::ite(a < b, a, b);
  }
  case Kind::Wrap:
    return lowBits(term->operands[0], term->symbol);
  case Kind::BitAnd:
    return in(0) & in(1);
  case Kind::BitOr:
    return in(0) | in(1);
  case Kind::BitXor:
    return in(0) ^ in(1);
  case Kind::Select:
    return z3::ite(condition(term->operands[0]), in(1), in(2));
  default:
    return truthValue(term, sort);
  }
}

Answer solve(Translation &translation, Term formula, z3::solver solver,
             const z3::params &parameters) {
  solver.set(parameters);
  solver.add(translation.condition(formula));
  for (const z3::expr &condition : translation.sideConditions)
    solver.add(condition);
  z3::check_result result = solver.check();
  if (result == z3::unsat)
    return {Satisfiability::Unsatisfiable};
  if (result == z3::unknown)
    return {};
  Model model = translation.readModel(formula, solver.get_model());
  if (model.evaluate(formula) != 1)
    return {};
  return {Satisfiability::Satisfiable, std::move(model)};
}

} // namespace

Answer askZ3(Term formula, Theory theory, unsigned resourceLimit) {
  try {
    z3::context context;
    z3::params parameters(context);
    parameters.set("rlimit", resourceLimit);
    parameters.set("ctrl_c", false);
    if (theory == Theory::Integers) {
      // The newer arithmetic solver can run for long without counting.
      parameters.set("arith.solver", 2U);
      parameters.set("arith.nl.grobner", false);
      IntegerTranslation translation(context);
      return solve(translation, formula, {context, z3::solver::simple()},
                   parameters);
    }
    BitVectorTranslation translation(context);
    const char *tactic = formula->hasApply ? "qfufbv" : "qfbv";
    return solve(translation, formula, z3::tactic(context, tactic).mk_solver(),
                 parameters);
  } catch (const z3::exception &) {
    return {};
  }
}

} // namespace shapefuzz::logic
