#include "oracle/prover/logic/congruence.h"

#include "llvm/ADT/STLExtras.h"

namespace shapefuzz::logic {
namespace {

/// A choice that depends on indices alone.
bool isIndexChoice(Term term) {
  return term->kind == Kind::Select && !term->operands[0]->hasApply;
}

/// A condition on indices alone that steers data somewhere in the terms.
std::optional<Term> findSteering(Term a, Term b) {
  std::vector<Term> nodes = nodesOf({a, b});
  for (Term node : llvm::reverse(nodes)) {
    if (isIndexChoice(node) && node->hasApply)
      return node->operands[0];
    if (node->kind == Kind::All && node->hasApply)
      for (Term part : node->operands)
        if (!part->hasApply)
          return negated(part).value_or(part);
  }
  for (Term node : llvm::reverse(nodes))
    if (node->hasApply && node->kind != Kind::Apply)
      for (Term operand : node->operands)
        if (isIndexChoice(operand))
          return operand->operands[0];
  return std::nullopt;
}

bool isCommutative(Term term) {
  if (term->kind == Kind::Apply)
    return term->arena->commutative.contains(term->symbol);
  return llvm::is_contained({Kind::Sum, Kind::Product, Kind::Min, Kind::BitAnd,
                             Kind::BitOr, Kind::BitXor, Kind::All},
                            term->kind);
}

class Congruence {
public:
  /// Where the structures do not match, they may once the choices inside them
  /// are made.
  Term differInAnyCase(Term a, Term b);

private:
  Term differ(Term a, Term b);
  Term byStructure(Term a, Term b);
  Term byCases(Term condition, Term a, Term b,
               Term (Congruence::*compare)(Term, Term));
  Term inEveryOrder(Term a, Term b, size_t position, uint64_t taken);

  llvm::DenseMap<std::pair<unsigned, unsigned>, Term> known;
  unsigned stepsLeft = 4000;
  unsigned casesLeft = 64;
};

Term Congruence::differInAnyCase(Term a, Term b) {
  Term result = differ(a, b);
  if (result.is(1) && casesLeft > 0 && (a->hasApply || b->hasApply))
    if (std::optional<Term> condition = findSteering(a, b))
      return byCases(*condition, a, b, &Congruence::differInAnyCase);
  return result;
}

Term Congruence::differ(Term a, Term b) {
  if (a == b || (!a->hasApply && !b->hasApply))
    return !equal(a, b);
  if (auto found = known.find({a->id, b->id}); found != known.end())
    return found->second;
  Term result = byStructure(a, b);
  if (!result.is(0))
    for (Term side : {a, b})
      if (isIndexChoice(side) && casesLeft > 0) {
        result =
            result && byCases(side->operands[0], a, b, &Congruence::differ);
        break;
      }
  known[{a->id, b->id}] = result;
  return result;
}

Term Congruence::byCases(Term condition, Term a, Term b,
                         Term (Congruence::*compare)(Term, Term)) {
  --casesLeft;
  auto given = [&](Int truth) {
    Substitution substitution;
    substitution.set(condition, a.number(truth));
    return (this->*compare)(substitution(a), substitution(b));
  };
  Term ifTrue = given(1);
  return select(condition, ifTrue, given(0));
}

Term Congruence::byStructure(Term a, Term b) {
  if (a->kind != b->kind || a->symbol != b->symbol ||
      a->constant != b->constant || a->operands.size() != b->operands.size() ||
      a->operands.size() >= 64)
    return a.number(1);
  return inEveryOrder(a, b, 0, 0);
}

/// The operands of `a` from `position` on, against those of `b` not yet taken.
/// Any one matching under which all agree makes the terms equal.
Term Congruence::inEveryOrder(Term a, Term b, size_t position, uint64_t taken) {
  if (position == a->operands.size())
    return a.number(0);
  Term result = a.number(1);
  for (size_t other = 0; other < b->operands.size(); ++other) {
    if (stepsLeft == 0 || result.is(0))
      break;
    if ((taken >> other & 1) != 0 || (other != position && !isCommutative(a)) ||
        (a->kind == Kind::Sum &&
         a->coefficients[position] != b->coefficients[other]))
      continue;
    --stepsLeft;
    Term here = differ(a->operands[position], b->operands[other]);
    if (!here.is(1))
      result = result && (here || inEveryOrder(a, b, position + 1,
                                               taken | 1ULL << other));
  }
  return result;
}

} // namespace

Term mayDiffer(Term a, Term b) { return Congruence().differInAnyCase(a, b); }

} // namespace shapefuzz::logic
