#include "oracle/prover/logic/solver.h"

#include "oracle/prover/logic/propagation.h"
#include "oracle/prover/logic/z3_query.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SHA256.h"

namespace shapefuzz::logic {
namespace {

constexpr size_t kMaxCacheEntries = 1 << 16;
/// A query's work is charged to its arena, which so limits a whole proof.
constexpr uint64_t kEvaluationsPerStep = 16;
constexpr uint64_t kResourcesPerStep = 4;

/// Everything but Z3. The effort is used up across the cases.
Answer search(Term formula, Effort &effort) {
  if (formula->arena->isExhausted())
    return {};
  if (std::optional<Int> value = formula.constant())
    return {*value != 0 ? Satisfiability::Satisfiable
                        : Satisfiability::Unsatisfiable};
  if (std::optional<Model> model = sample(formula, effort.samples))
    return {Satisfiability::Satisfiable, std::move(*model)};
  if (Answer answer = enumerate(formula, effort.enumerationSteps);
      !answer.isUnknown())
    return answer;
  Terms cases = effort.splits > 0 ? casesOf(formula) : Terms{};
  if (cases.empty())
    return {};
  --effort.splits;
  Answer all{Satisfiability::Unsatisfiable};
  for (Term condition : cases) {
    Propagation branch(formula && condition);
    Answer answer = branch.restore(search(branch.formula, effort));
    if (answer.status == Satisfiability::Satisfiable)
      return answer;
    if (answer.isUnknown())
      all = {};
  }
  return all;
}

std::string cacheKey(Term formula, unsigned resourceLimit) {
  llvm::SHA256 hash;
  auto add = [&](Int value) {
    hash.update({reinterpret_cast<const uint8_t *>(&value), sizeof value});
  };
  llvm::DenseMap<unsigned, unsigned> positions;
  llvm::DenseMap<unsigned, unsigned> symbols;
  add(resourceLimit);
  for (Term node : nodesOf(formula)) {
    positions.try_emplace(node->id, positions.size());
    unsigned symbol = node->symbol;
    if (node->kind == Kind::Variable || node->kind == Kind::Apply)
      symbol = symbols.try_emplace(symbol, symbols.size()).first->second;
    for (Int field : {Int(node->kind), Int(symbol), Int(node->operands.size()),
                      node->constant, node->range.low, node->range.high})
      add(field);
    for (Term operand : node->operands)
      add(positions[operand->id]);
    llvm::for_each(node->coefficients, add);
    if (node->kind == Kind::Lookup)
      llvm::for_each(node->arena->table(symbol), add);
  }
  std::array<uint8_t, 32> digest = hash.final();
  return {digest.begin(), digest.end()};
}

bool hasBitOperations(Term formula) {
  return llvm::any_of(nodesOf(formula), [](Term node) {
    return llvm::is_contained({Kind::BitAnd, Kind::BitOr, Kind::BitXor},
                              node->kind);
  });
}

} // namespace

Answer Solver::askZ3Once(Term formula, unsigned resourceLimit) {
  std::string key = cacheKey(formula, resourceLimit);
  if (auto found = cache.find(key); found != cache.end())
    return {found->second};
  std::array theories = {Theory::Integers, Theory::BitVectors};
  if (hasBitOperations(formula))
    std::swap(theories[0], theories[1]);
  ++z3Queries;
  Answer answer = askZ3(formula, theories[0], resourceLimit);
  if (answer.isUnknown())
    answer = askZ3(formula, theories[1], resourceLimit);
  if (cache.size() == kMaxCacheEntries)
    cache.clear();
  if (answer.status != Satisfiability::Satisfiable)
    cache[key] = answer.status;
  return answer;
}

Answer Solver::solve(Term formula, const Effort &effort) {
  Arena &arena = *formula->arena;
  Propagation propagation(formula);
  Effort left = effort;
  Answer answer = search(propagation.formula, left);
  arena.spend((effort.enumerationSteps - left.enumerationSteps) /
              kEvaluationsPerStep);
  // The charge does not depend on the cache, so that no answer does.
  if (answer.isUnknown() && effort.resourceLimit > 0 &&
      arena.spend(effort.resourceLimit / kResourcesPerStep))
    answer = askZ3Once(propagation.formula, effort.resourceLimit);
  return arena.isExhausted() ? Answer{} : propagation.restore(answer);
}

} // namespace shapefuzz::logic
