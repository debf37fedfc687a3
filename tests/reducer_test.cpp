// Does it shrink to exactly this? The criterion only looks at the case, so no
// compiler bug is needed.

#include "reduce/search.h"

#include "core/files.h"
#include "core/tensor_text.h"
#include "oracle/interpreter/interpreter.h"
#include "reduce/same_bug.h"
#include "llvm/Support/Regex.h"

#include "generator/generator.h"
#include "triage/fingerprint.h"
#include <csignal>
#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using llvm::StringRef;
using Predicate = std::function<bool(const Case &)>;

struct Predicates : Criterion {
  Predicates(Predicate quick, Predicate full)
      : quick(std::move(quick)), full(std::move(full)) {}
  bool screen(const Case &tested) override { return quick(tested); }
  std::optional<Report> confirm(const Case &tested) override {
    return full(tested) ? std::optional(Report{tested}) : std::nullopt;
  }
  bool mayBeFlaky() const override { return true; }

  Predicate quick;
  Predicate full;
};

Predicate matches(const std::string &pattern) {
  return [pattern](const Case &tested) {
    return llvm::Regex(pattern).match(tested.program);
  };
}

Case shrink(const Case &given, Predicates criterion,
            ReduceOptions options = {}) {
  options.makeInputs = makeInputs;
  static auto context = createContext();
  Search search(criterion, *context, ProgramLevel::Any, options);
  EXPECT_TRUE(search.start(given))
      << toString(search.measure(given).takeError());
  search.run({Aspect::Schedule, Aspect::Program, Aspect::Inputs});
  return search.result().tested;
}

Case shrink(const Case &given, const Predicate &keep,
            const ReduceOptions &options = {}) {
  return shrink(given, Predicates(keep, keep), options);
}

struct Example {
  std::string name;
  std::string pattern;
  std::string program;
  std::string expected;
};

/// Each part of the file is `// NAME: PATTERN`, a program, `// becomes`, and
/// the smallest program that the pattern still matches.
std::vector<Example> readExamples() {
  std::string text =
      llvm::cantFail(readFile(SHAPEFUZZ_SOURCE_DIR "/reduce/examples.mlir"));
  std::vector<Example> examples;
  for (StringRef part : llvm::split(text, "// -----\n")) {
    auto [title, rest] = part.split('\n');
    auto [name, pattern] = title.drop_front(3).split(": ");
    auto [program, expected] = rest.split("// becomes\n");
    examples.push_back(
        {name.str(), pattern.str(), program.str(), expected.str()});
  }
  return examples;
}

std::ostream &operator<<(std::ostream &os, const Example &example) {
  return os << example.name;
}

class ExampleTest : public testing::TestWithParam<Example> {};

TEST_P(ExampleTest, ShrinksToExactlyThis) {
  const Example &example = GetParam();
  Case given{.program = example.program,
             .schedule = {.steps = {{"transform-interpreter"}}}};
  EXPECT_EQ(shrink(given, matches(example.pattern)).program, example.expected);
}

INSTANTIATE_TEST_SUITE_P(Reducer, ExampleTest,
                         testing::ValuesIn(readExamples()),
                         [](const auto &info) { return info.param.name; });

constexpr const char *kChain = R"(
func.func @main(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.muli %0, %b : i32
  %2 = arith.xori %1, %a : i32
  %3 = arith.subi %2, %b : i32
  %4 = arith.maxsi %3, %a : i32
  return %4 : i32
})";

Tensor scalar(const char *text) {
  return llvm::cantFail(parseTensor(text, {}));
}

TEST(Reducer, GivesANewArgumentTheValueThatWasComputed) {
  // (3 + 4) * 4 ^ 3
  Case result = shrink(
      {kChain, "main", {{scalar("3"), scalar("4")}}}, [](const Case &tested) {
        bool hasValue = llvm::is_contained(tested.runs.front(), scalar("31"));
        return matches("subi")(tested) &&
               (hasValue || matches("addi.*muli.*xori")(tested));
      });
  EXPECT_THAT(result.program, testing::Not(testing::HasSubstr("xori")));
  EXPECT_THAT(result.runs.front(),
              testing::UnorderedElementsAre(scalar("0"), scalar("31")));
}

TEST(Reducer, InlinesALoopWhoseFaultNeedsALargeCounter) {
  const char *program = R"(
    func.func @main(%end: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %step = arith.constant 1000 : i32
      %r = scf.for %i = %zero to %end step %step iter_args(%s = %zero) -> i32 : i32 {
        %next = arith.xori %i, %s : i32
        scf.yield %next : i32
      }
      return %r : i32
    })";
  Case result =
      shrink({program, "main", {{scalar("5000")}}}, [](const Case &tested) {
        return matches("xori")(tested) &&
               llvm::is_contained(tested.runs.front(), scalar("5000")) &&
               matches("to %arg0 |xori %arg0")(tested);
      });
  EXPECT_THAT(result.program, testing::Not(testing::HasSubstr("scf.for")));
}

TEST(Reducer, KeepsTheProgramDefined) {
  Case result = shrink({"func.func @main(%a: i32, %b: i32) -> i32 { %0 = "
                        "arith.divsi %a, %b : i32 return %0 : i32 }",
                        "main",
                        {{scalar("90"), scalar("7")}}},
                       matches("divsi"));
  EXPECT_THAT(result.runs.front(),
              testing::ElementsAre(scalar("0"), scalar("1")));
}

TEST(Reducer, LeavesATransposeOneDim) {
  Case result = shrink({R"(
func.func @main(%x: tensor<2x3xi32>, %y: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %0 = linalg.transpose ins(%x : tensor<2x3xi32>) outs(%y : tensor<3x2xi32>) permutation = [1, 0]
  return %0 : tensor<3x2xi32>
})"},
                       matches("linalg.transpose"));
  EXPECT_THAT(result.program, testing::HasSubstr("permutation = [0]"));
}

TEST(Reducer, MakesNoCaseThatRunsFarLonger) {
  // Without its offset, the loop starts ten million trips earlier.
  Case given{
      R"(
func.func @main(%x: memref<i32>, %v: i32, %from: index) {
  %c1 = arith.constant 1 : index
  %far = arith.constant 10000000 : index
  %end = arith.constant 10000002 : index
  %begin = arith.addi %from, %far : index
  scf.for %i = %begin to %end step %c1 {
    memref.store %v, %x[] : memref<i32>
  }
  return
})",
      "main",
      {{scalar("0"), scalar("1"), scalar("index=0")}}};
  Case result = shrink(given, matches("10000002.*scf.for.*store"));
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(result.program, *context));
  EXPECT_LT(llvm::cantFail(
                evaluate(lookupFunction(*program, "main"), result.runs.front()))
                .steps,
            4'000'000U);
}

TEST(Reducer, KeepsALoopRunning) {
  Case result = shrink({R"(
func.func @main(%x: memref<8xi32>, %v: i32) {
  scf.forall (%i) in (8) {
    memref.store %v, %x[%i] : memref<8xi32>
  }
  return
})"},
                       matches("forall.*store"));
  EXPECT_THAT(result.program, testing::HasSubstr("in (1)"));
}

TEST(Reducer, TakesAnOpOutOfLoopsThatNeverRun) {
  Case result = shrink({R"(
func.func @main(%x: memref<8x8xi32>, %v: i32) {
  affine.for %i = 0 to 0 {
    affine.for %j = 0 to 0 {
      memref.store %v, %x[%i, %j] : memref<8x8xi32>
    }
  }
  return
})"},
                       matches("store %arg[0-9], %arg[0-9]\\[%"));
  EXPECT_THAT(result.program, testing::Not(testing::HasSubstr("affine.for")));
}

TEST(Reducer, KeepsAVectorSizeForEachAxisOfAnInsert) {
  Case result = shrink({R"(
func.func @main(%x: tensor<2x3xi32>, %y: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %r = tensor.insert_slice %x into %y[0, 0] [2, 3] [1, 1] : tensor<2x3xi32> into tensor<4x4xi32>
  return %r : tensor<4x4xi32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["tensor.insert_slice"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [2, 4] : !transform.any_op
    transform.yield
  }
})"},
                       matches("insert_slice %.*tensor<[0-9].*vector_sizes"));
  EXPECT_TRUE(matches("tensor<1xi32> into.*vector_sizes \\[[0-9]\\]")(result))
      << result.program;
}

TEST(Reducer, CutsPassesAndTheirOptions) {
  Case given{kChain};
  given.schedule =
      llvm::cantFail(Schedule::parse("a{x=1},b{x=1 y={p q} z=3},c,d{w=2},e"));
  Case result = shrink(given, [](const Case &tested) {
    return llvm::Regex("b\\{.*y=\\{p q\\}.*,d").match(tested.schedule.str());
  });
  EXPECT_EQ(result.schedule.str(), "builtin.module(b{y={p q}},d)");
}

TEST(Reducer, CutsFlagsAndDepth) {
  Case given{kChain};
  given.schedule.configuration = {
      Backend{kGfx1100}, Depth::Module, {"--a", "--b", "--c"}};
  Case result = shrink(given, [](const Case &tested) {
    return llvm::is_contained(tested.schedule.configuration->flags, "--b");
  });
  EXPECT_EQ(result.schedule.configuration,
            (Configuration{Backend{kGfx1100}, Depth::Dispatches, {"--b"}}));
}

TEST(Reducer, CutsALoweringToTheKnobsThatMatter) {
  Case given{kChain};
  given.schedule.configuration = {.lowering = llvm::cantFail(Lowering::parse(
                                      "tiles-m=2,pad=1,prefetch=3"))};
  auto loweringOf = [](const Case &tested) {
    return tested.schedule.configuration->lowering;
  };
  EXPECT_EQ(loweringOf(shrink(given,
                              [&](const Case &tested) {
                                return loweringOf(tested).value_or(
                                           Lowering())[Knob::Pad] == 1;
                              }))
                ->str(),
            "pad=1");
  EXPECT_EQ(loweringOf(shrink(given, [](const Case &) { return true; })),
            std::nullopt);
}

TEST(Reducer, GoesBackWhenScreeningWasWrong) {
  Predicate full = matches("muli.*subi");
  EXPECT_EQ(shrink({kChain}, Predicates(matches("muli"), full)),
            shrink({kChain}, full));
}

TEST(Reducer, GivesTheSameResultWithMoreJobs) {
  for (const Example &example :
       llvm::ArrayRef(readExamples()).take_front(3).vec())
    EXPECT_EQ(shrink({example.program}, matches(example.pattern), {.jobs = 3})
                  .program,
              example.expected);
}

TEST(Reducer, OutlivesACriterionThatCrashes) {
  Predicate keep = matches("xori");
  EXPECT_EQ(shrink({kChain},
                   [&](const Case &tested) {
                     return keep(tested) || raise(SIGKILL);
                   }),
            shrink({kChain}, keep));
}

TEST(Reducer, RetriesAFlakyTest) {
  Predicate keep = matches("xori");
  unsigned calls = 0;
  EXPECT_EQ(shrink({kChain},
                   [&](const Case &tested) {
                     return keep(tested) && calls++ % 3 == 0;
                   })
                .program,
            shrink({kChain}, keep).program);
}

TEST(Reducer, StopsWithTheBestCaseSoFar) {
  std::optional<Case> first;
  Case result = shrink(
      {readExamples().front().program}, matches(readExamples().front().pattern),
      {.shouldStop = [&] { return first.has_value(); },
       .onSmaller = [&](const Report &report) { first = report.tested; }});
  EXPECT_EQ(result, first);
  EXPECT_NE(result.program, readExamples().front().expected);
}

bool keepsBug(const Judgement &finding, const Judgement &other) {
  return isSameBug(fingerprintOf(finding), fingerprintOf(other),
                   Strictness::Reduction);
}

TEST(Reducer, LetsOurPassGiveWayOnlyForTheSameRewrite) {
  auto in = [](const char *pass, bool folder) {
    return Judgement{.verdict = Verdict::WrongResult,
                     .blame = Blame{.pass = pass, .folder = folder}};
  };
  EXPECT_TRUE(keepsBug(in("sf-merge-slices", true), in("canonicalize", true)));
  EXPECT_FALSE(
      keepsBug(in("sf-merge-slices", false), in("canonicalize", false)));
  EXPECT_FALSE(keepsBug(in("canonicalize", true), in("sf-merge-slices", true)));
  EXPECT_FALSE(keepsBug(in("sccp", true), in("canonicalize", true)));
}

TEST(Reducer, TellsBugsApart) {
  const Judgement invalid{.verdict = Verdict::InvalidIr,
                          .message = "f:3:4: expected 2 offsets",
                          .blame =
                              Blame{.pass = "canonicalize", .pattern = "Fold"},
                          .dispute = "open"};
  auto isSameWith = [&](llvm::function_ref<void(Judgement &)> change) {
    Judgement other = invalid;
    change(other);
    return keepsBug(invalid, other);
  };
  EXPECT_TRUE(isSameWith(
      [](Judgement &other) { other.message = "f:1:1: expected 1 offsets"; }));
  EXPECT_TRUE(isSameWith([](Judgement &other) { other.dispute.reset(); }));
  EXPECT_TRUE(isSameWith([](Judgement &other) { other.dispute = "another"; }));
  Judgement undisputed = invalid;
  undisputed.dispute.reset();
  EXPECT_FALSE(keepsBug(undisputed, invalid));
  EXPECT_FALSE(isSameWith(
      [](Judgement &other) { other.message = "f:3:4: null operand"; }));
  EXPECT_FALSE(
      isSameWith([](Judgement &other) { other.verdict = Verdict::Crash; }));
  EXPECT_FALSE(isSameWith([](Judgement &other) { other.blame->pass = "cse"; }));
  EXPECT_FALSE(
      isSameWith([](Judgement &other) { other.blame->pattern = "Other"; }));
  EXPECT_FALSE(isSameWith(
      [](Judgement &other) { other.plantedFault = "missing-mask"; }));
  EXPECT_FALSE(keepsBug({.verdict = Verdict::Crash, .frames = {"f"}},
                        {.verdict = Verdict::Crash, .frames = {"g"}}));
}

} // namespace
} // namespace shapefuzz
