#pragma once

#include "reduce/draft.h"

namespace shapefuzz {

/// Tells a reduction which of the places that it could edit are to be edited.
/// A reduction asks about each in a fixed order, whatever the answers are.
class Sites {
public:
  Sites(size_t begin, size_t end) : begin(begin), end(end) {}

  /// Whether to edit the next place.
  bool take() {
    size_t site = asked++;
    return begin <= site && site < end;
  }
  /// The places to edit, among those of `places` that `fits` holds for.
  template <typename Range, typename Predicate>
  auto take(Range &&places, Predicate fits) {
    llvm::SmallVector<llvm::ValueTypeFromRangeType<Range>> chosen;
    // A filtered range would ask twice about each place.
    for (auto &&place : places)
      if (fits(place) && take())
        chosen.push_back(place);
    return chosen;
  }
  size_t count() const { return asked; }

private:
  size_t begin;
  size_t end;
  size_t asked = 0;
};

/// What a reduction changes.
enum class Aspect {
  /// The passes, their options, and a whole compiler's configuration.
  Schedule,
  Program,
  Inputs,
};

enum class Strategy {
  /// All sites at once, then halves, and so on.
  Bisect,
  /// One site at a time, since they are alternatives or seldom succeed.
  Singly,
};

struct Reduction {
  llvm::StringLiteral name;
  void (*apply)(Draft &, Sites &);
  Strategy strategy = Strategy::Bisect;
  Aspect aspect = Aspect::Program;
};

/// Every reduction, in the order in which they are tried.
llvm::ArrayRef<Reduction> allReductions();

// schedule_reductions.cpp
void stopAtDispatches(Draft &, Sites &);
void dropFlags(Draft &, Sites &);
/// Drops the lowering, or knobs of it.
void simplifyLowering(Draft &, Sites &);
void dropPasses(Draft &, Sites &);
/// Our passes run upstream's folders and patterns too. A maintainer can see one
/// of those fail only in a stock pass.
void useCanonicalizer(Draft &, Sites &);
void dropPassOptions(Draft &, Sites &);
void dropTransformOps(Draft &, Sites &);
/// Replaces the program with what all but the last step of its transform
/// schedule make of it.
void applyEarlierTransforms(Draft &, Sites &);

// op_reductions.cpp
void dropSymbols(Draft &, Sites &);
void dropResults(Draft &, Sites &);
/// Takes ops out of a function: what they gave becomes arguments, and what they
/// took is returned.
void cutOps(Draft &, Sites &);
void eraseOps(Draft &, Sites &);
/// Replaces a result with an operand.
void bypassOps(Draft &, Sites &);
void valuesToArguments(Draft &, Sites &);
void valuesToConstants(Draft &, Sites &);
/// Replaces a result with an earlier value of its type.
void reuseValues(Draft &, Sites &);
void dropArguments(Draft &, Sites &);
void dropOperands(Draft &, Sites &);

// region_reductions.cpp
void inlineCalls(Draft &, Sites &);
/// Replaces a loop, a branch or any other op with one of its bodies.
void inlineRegions(Draft &, Sites &);
void dropYieldedValues(Draft &, Sites &);
void dropGenericOperands(Draft &, Sites &);
void dropLoopDimensions(Draft &, Sites &);

// attribute_reductions.cpp
void dropAttributes(Draft &, Sites &);
void simplifyMaps(Draft &, Sites &);
void shrinkNumbers(Draft &, Sites &);
void splatConstants(Draft &, Sites &);

// shape_reductions.cpp
void dropAxes(Draft &, Sites &);
void makeStatic(Draft &, Sites &);
void dropLayouts(Draft &, Sites &);
/// Takes extents and strides to 1, and offsets and padding to 0.
void minimizeExtents(Draft &, Sites &);
void shrinkExtents(Draft &, Sites &);

// text_reductions.cpp
/// Replaces a number wherever it stands, which needs no knowledge of the ops.
void renumber(Draft &, Sites &);
void simplifyElementTypes(Draft &, Sites &);

// input_reductions.cpp
void simplifyInputs(Draft &, Sites &);

/// What to try in place of `number`, smallest first: from `least` up, and below
/// `number`.
llvm::SmallVector<int64_t> smallerNumbers(int64_t number, int64_t least);

} // namespace shapefuzz
