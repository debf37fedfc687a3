#pragma once

#include "oracle/prover/logic/term.h"

namespace shapefuzz {

/// Conditions that are taken to hold.
class Facts {
public:
  void add(logic::Term fact);
  bool contains(logic::Term condition) const;
  size_t size() const { return facts.size(); }
  /// Forgets all but the first `count`.
  void truncate(size_t count);

  /// `formula` and every fact.
  logic::Term withAll(logic::Term formula) const;
  /// `formula` and the facts that share a symbol with it, directly or through
  /// each other. Facts about data are left out unless it speaks of data too.
  logic::Term withRelevant(logic::Term formula) const;

private:
  struct Fact {
    logic::Term condition;
    llvm::SmallVector<unsigned> symbols;
  };

  std::vector<Fact> facts;
  llvm::DenseSet<unsigned> ids;
};

} // namespace shapefuzz
