#include "oracle/prover/facts.h"

#include "llvm/ADT/STLExtras.h"

namespace shapefuzz {
namespace {

using namespace logic;

llvm::SmallVector<unsigned> symbolsOf(Term term) {
  llvm::SmallVector<unsigned> symbols;
  for (Term node : nodesOf(term))
    if (node->kind == Kind::Variable || node->kind == Kind::Apply)
      symbols.push_back(node->symbol);
  return symbols;
}

} // namespace

void Facts::add(Term fact) {
  for (Term part : conjunctsOf(fact))
    if (ids.insert(part->id).second)
      facts.push_back({part, symbolsOf(part)});
}

bool Facts::contains(Term condition) const {
  return llvm::all_of(conjunctsOf(condition),
                      [&](Term part) { return ids.contains(part->id); });
}

void Facts::truncate(size_t count) {
  for (; facts.size() > count; facts.pop_back())
    ids.erase(facts.back().condition->id);
}

Term Facts::withAll(Term formula) const {
  Terms parts{formula};
  for (const Fact &fact : facts)
    parts.push_back(fact.condition);
  return allOf(*formula->arena, parts);
}

Term Facts::withRelevant(Term formula) const {
  Terms parts{formula};
  llvm::DenseSet<unsigned> reached(llvm::from_range, symbolsOf(formula));
  std::vector<bool> isTaken(facts.size());
  auto isReached = [&](unsigned symbol) { return reached.contains(symbol); };
  for (size_t known = 0; known != parts.size();) {
    known = parts.size();
    for (auto [position, fact] : llvm::enumerate(facts)) {
      if (isTaken[position] ||
          (fact.condition->hasApply && !formula->hasApply) ||
          (!fact.symbols.empty() && llvm::none_of(fact.symbols, isReached)))
        continue;
      isTaken[position] = true;
      parts.push_back(fact.condition);
      reached.insert_range(fact.symbols);
    }
  }
  return allOf(*formula->arena, parts);
}

} // namespace shapefuzz
