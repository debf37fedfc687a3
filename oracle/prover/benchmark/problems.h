#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <random>
#include <string>

namespace shapefuzz {

/// Two modules, each with a function `@main`.
struct Problem {
  std::string before;
  std::string after;
};

/// Random problems whose answer is known from how they are made.
struct ProblemFamily {
  const char *name;
  bool isEquivalent;
  Problem (*draw)(std::mt19937_64 &random);
};

llvm::ArrayRef<ProblemFamily> problemFamilies();

} // namespace shapefuzz
