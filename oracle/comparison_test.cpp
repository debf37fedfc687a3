#include "oracle/comparison.h"

#include "core/tensor_text.h"

#include <gtest/gtest.h>

namespace shapefuzz {
namespace {

using enum ElementState;

/// `state` and `bound` are those of the first element.
Output output(llvm::StringRef text, ElementState state = Defined,
              double bound = 0) {
  Output result = Output::exactly(llvm::cantFail(parseTensor(text, {})));
  result.states.front() = state;
  result.errorBounds.front() = bound;
  return result;
}

std::string summary(const Evaluation &expected, const Evaluation &actual) {
  Comparison comparison = compare(expected, actual);
  return std::to_string(comparison.differing) + "/" +
         std::to_string(comparison.judged) +
         (comparison.first ? " " + comparison.first->str() : "");
}

TEST(Comparison, IsRefinement) {
  const struct {
    Output expected;
    Output actual;
    std::string summary;
  } rows[] = {
      {output("2x2xi8=1 2 3 4"), output("2x2xi8=1 2 -3 5"),
       "2/4 result 0 at [1, 0]: expected 3, got -3"},
      {output("2x1xi8=1 2"), output("1x2xi8=1 2"),
       "1/1 result 0: expected 2x1xi8, got 1x2xi8"},
      {output("2xi8=1 2", Poison), output("2xi8=9 2"), "0/1"},
      {output("i8=1", Uninitialised), output("i8=9"), "0/0"},
      {output("i8=1"), output("i8=9", NotJudged), "0/0"},
      {output("i8=0"), output("i8=0", Poison),
       "1/1 result 0: expected 0, got poison"},
      {output("3xf32=0 nan inf"), output("3xf32=-0 -nan inf"), "0/3"},
      {output("f32=1", Defined, 0.25), output("f32=1.25"), "0/1"},
      {output("f32=1", Defined, 0.25), output("f32=1.5"),
       "1/1 result 0: expected 1, got 1.5 (the error bound is 2.50e-01)"},
      {output("f32=1"), output("f32=nan"), "1/1 result 0: expected 1, got nan"},
  };
  for (const auto &row : rows)
    EXPECT_EQ(summary({{row.expected}}, {{row.actual}}), row.summary);
}

TEST(Comparison, ABoundThatAcceptsATypicalOtherElementDoesNotCount) {
  auto counts = [](llvm::StringRef text, double bound) {
    return findUncounted(output(text, Defined, bound), output(text)).empty();
  };
  EXPECT_TRUE(counts("5xf32=100 101 110 120 130", 9));
  EXPECT_FALSE(counts("5xf32=100 101 110 120 130", 15));
  EXPECT_TRUE(counts("5xf32=3 3 3 3 4", 0.5));
  EXPECT_TRUE(counts("f32=3", 2));
  EXPECT_FALSE(counts("2xf32=3", 3));
  EXPECT_EQ(
      compare({{output("2xf32=1 2", Defined, 5)}}, {{output("2xf32=7 2")}})
          .differing,
      1U);
}

TEST(Comparison, TakesOnlyArgumentsThatWereMemRefs) {
  EXPECT_EQ(summary({{}, {std::nullopt, output("i8=1")}},
                    {{}, {output("i8=5"), output("i8=2")}}),
            "1/1 argument 1: expected 1, got 2");
}

TEST(Comparison, SeesMissingAndExtraResults) {
  EXPECT_EQ(summary({{output("i8=1")}}, {}),
            "1/1 result 0: expected i8, got nothing");
  EXPECT_EQ(summary({}, {{output("i8=1")}}),
            "1/1 result 0: expected nothing, got i8");
}

TEST(Comparison, LetsADeviceInheritBounds) {
  Evaluation onDevice = {{output("f32=1.25")}};
  inheritUncertainty(onDevice, {{output("f32=1", Defined, 0.5)}});
  EXPECT_EQ(summary({{output("f32=1")}}, onDevice), "0/1");
}

} // namespace
} // namespace shapefuzz
