#include "generator/mutator.h"

#include "generator/choices.h"
#include "generator/test_cases.h"

namespace shapefuzz {
namespace {

const CaseSpace kSpaces[] = {
    {.level = ProgramLevel::Any, .randomSchedules = true},
    {.pipelines = {{"plain"}, {"sums", Workload::Reduction}}},
    {.level = ProgramLevel::Model, .pipelines = {{"plain"}}}};
const CaseSpace &kAnything = kSpaces[0];

struct Drawn {
  Drawn(const Recipe &given, const CaseSpace &space)
      : tested(llvm::cantFail(
            generateCase(llvm::arrayRefFromStringRef(encodeRecipe(given)),
                         space, context(), &recipe))) {}
  Recipe recipe;
  Case tested;
};

/// Without its transform schedule.
std::string functionOf(const Case &tested) {
  std::string text;
  llvm::raw_string_ostream(text) << Parsed(tested.program).main;
  return text;
}

TEST(Recipe, SurvivesItsEncodingAndNoCutOfItDecodes) {
  Recipe recipe = Drawn({7}, kAnything).recipe;
  recipe.base = {"text\n", "f", "builtin.module(cse)"};
  recipe.isAsGiven = true;
  std::string bytes = encodeRecipe(recipe);
  EXPECT_EQ(decodeRecipe(bytes), recipe);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_EQ(decodeRecipe(bytes.substr(0, size)), std::nullopt) << size;
}

// Users keep corpus files.
TEST(Recipe, ReadsTheStoredForm) {
  constexpr char kStored[] = "\x89shapefuzz\x01\x2a\x01\x01t\x01m\x01p"
                             "\x01\x02\x05\x01\x80\x01\x04\x02rest";
  llvm::StringRef bytes = kStored;
  EXPECT_EQ(consumeRecipe(bytes),
            (Recipe{42,
                    SeedProgram{"t", "m", "p"},
                    false,
                    {{Topic::Op, 5, {{uint64_t{1} << 63, 4, 2}}}}}));
  EXPECT_EQ(bytes, "rest");
}

TEST(Recipe, TheRecordedChoicesGiveTheSameProgramAndSchedule) {
  for (const CaseSpace &space : kSpaces)
    for (uint64_t seed = 0; seed < 60; ++seed) {
      Drawn first({seed}, space);
      Recipe reseeded = first.recipe;
      ++reseeded.seed;
      Drawn second(reseeded, space);
      EXPECT_EQ(second.tested.program, first.tested.program);
      EXPECT_EQ(second.tested.schedule.str(), first.tested.schedule.str());
      EXPECT_EQ(second.recipe.passages, first.recipe.passages);
    }
}

TEST(Recipe, ATurnedChoiceTakesTheAlternativeAskedFor) {
  for (uint32_t count : {2, 3, 31, 33, 1000, 4096})
    for (uint32_t alternative : {0U, 1U, count / 2, count - 1}) {
      Passage passage{.choices = {turn({0, count}, alternative)}};
      Tape tape(passage);
      Choices choose = Choices::fromSeed(0);
      choose.tape = &tape;
      choose.begin(passage.topic);
      EXPECT_EQ(choose.below(count), alternative) << count;
    }
}

TEST(Mutator, LongLinesOfDescentStayValidAndSmall) {
  for (const CaseSpace &space : kSpaces)
    for (uint64_t line = 0; line < 6; ++line) {
      Recipe recipe = Drawn({line}, space).recipe;
      for (uint64_t step = 0; step < 25; ++step) {
        uint64_t seed = 100 * line + step;
        // The other parent may come from another target's campaign.
        Recipe child =
            step % 4 ? mutate(recipe, seed)
                     : crossOver(recipe,
                                 Drawn({seed}, kSpaces[seed % 3]).recipe, seed);
        expectValidAndDefined(llvm::arrayRefFromStringRef(encodeRecipe(child)),
                              space);
        recipe = Drawn(child, space).recipe;
        EXPECT_LE(
            std::ranges::count(recipe.passages, Topic::Op, &Passage::topic),
            10);
      }
    }
}

TEST(Mutator, MostMutantsDifferAndManyKeepTheProgramOrThePasses) {
  constexpr int kMutants = 200;
  int same = 0, sameFunction = 0, samePasses = 0;
  for (uint64_t seed = 0; seed < kMutants; ++seed) {
    Drawn parent({seed}, kAnything);
    Case child = Drawn(mutate(parent.recipe, seed), kAnything).tested;
    bool keepsPasses = child.schedule == parent.tested.schedule;
    bool keepsFunction = functionOf(child) == functionOf(parent.tested);
    same += keepsPasses && child.program == parent.tested.program;
    sameFunction += keepsFunction && !keepsPasses;
    samePasses += keepsPasses && !keepsFunction;
  }
  EXPECT_LT(same, kMutants / 8);
  EXPECT_GT(sameFunction, kMutants / 8);
  EXPECT_GT(samePasses, kMutants / 8);
}

TEST(Mutator, ACrossoverHasOnlyWholePassagesOfItsParents) {
  int borrowed = 0;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Recipe one = Drawn({seed}, kAnything).recipe;
    Recipe other = Drawn({~seed}, kAnything).recipe;
    bool borrows = false;
    for (const Passage &passage : crossOver(one, other, seed).passages)
      if (!llvm::is_contained(one.passages, passage) &&
          !passage.choices.empty()) {
        EXPECT_TRUE(llvm::is_contained(other.passages, passage));
        borrows = true;
      }
    borrowed += borrows;
  }
  EXPECT_GT(borrowed, 35);
}

} // namespace
} // namespace shapefuzz
