#include "core/files.h"
#include "core/program.h"
#include "fuzz/feedback/breeder.h"
#include "fuzz/feedback/corpus_folder.h"
#include "fuzz/feedback/parent_filter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "targets/linked/pattern_log.h"
#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using namespace mlir;
using testing::ElementsAre;
using testing::IsEmpty;

class Corpus : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> made;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("shapefuzz", made));
    root = made.c_str();
  }
  void TearDown() override { std::filesystem::remove_all(root); }

  static bool keep(CorpusFolder &corpus, uint64_t seed,
                   const Features &features) {
    if (!corpus.offer(encodeRecipe({seed}), features))
      return false;
    llvm::cantFail(corpus.store(corpus.entries.back()));
    return true;
  }

  std::filesystem::path root;
};

TEST_F(Corpus, KeepsOnlyWhatReachesSomethingNew) {
  CorpusFolder corpus(root);
  EXPECT_TRUE(keep(corpus, 1, {1, 2}));
  EXPECT_FALSE(keep(corpus, 2, {2}));
  EXPECT_TRUE(keep(corpus, 3, {2, 300}));
  EXPECT_THAT(corpus.entries.back().features, ElementsAre(300));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(root), {}), 2);
}

TEST_F(Corpus, AnotherProcessTakesItsEntriesWithoutRunningThem) {
  CorpusFolder one(root), other(root);
  keep(one, 1, {1, 300});
  EXPECT_THAT(llvm::cantFail(other.refresh()), IsEmpty());
  ASSERT_EQ(other.entries.size(), 1U);
  EXPECT_EQ(other.entries.front().bytes, encodeRecipe({1}));
  EXPECT_FALSE(keep(other, 2, {300}));
}

TEST_F(Corpus, GivesForeignFilesOnceAndSkipsHalfWrittenOnes) {
  llvm::cantFail(writeFile((root / "plain").native(), "bytes"));
  llvm::cantFail(writeFile((root / "a.temp-stream-1").native(), "half"));
  CorpusFolder corpus(root);
  EXPECT_THAT(llvm::cantFail(corpus.refresh()), ElementsAre("bytes"));
  EXPECT_THAT(llvm::cantFail(corpus.refresh()), IsEmpty());
}

TEST(Breeder, MutatesItsShareOfCases) {
  auto mutants = [](unsigned percent) {
    Breeder breeder(1, percent, decodeRecipe);
    std::string parent = encodeRecipe({.base = SeedProgram{"parent"}});
    return llvm::count_if(llvm::seq(400U), [&](unsigned dice) {
      return decodeRecipe(breeder.next(parent, "", dice))->base.has_value();
    });
  };
  EXPECT_EQ(mutants(0), 0);
  EXPECT_NEAR(mutants(50), 200, 40);
}

TEST(RareRewrites, GivesTheLeastTriedRewriteItsTurns) {
  RareRewrites rare;
  EXPECT_EQ(rare.takeParent(), std::nullopt);
  for (const char *recipe : {"old", "older", "common"})
    rare.add({.patterns = {"Common"}}, recipe);
  rare.add({.patterns = {"Common", "Rare"}}, "both");
  rare.add({.patterns = {"Common"}}, "common");
  rare.add({.patterns = {"OnlyFails"}}, "");
  std::map<std::string, int> turns;
  for (int turn = 0; turn < 10; ++turn)
    ++turns[rare.takeParent().value_or("")];
  EXPECT_EQ(turns, (std::map<std::string, int>{{"both", 7}, {"common", 3}}));
}

TEST(ParentFilter, AdmitsCheapCasesThatPassed) {
  ParentFilter parents;
  EXPECT_TRUE(parents.admits({.cost = 100}));
  EXPECT_TRUE(parents.admits({.cost = 200}));
  EXPECT_FALSE(parents.admits({.cost = 1000}));
  EXPECT_FALSE(parents.admits({.judgement = {Verdict::Crash}, .cost = 1}));
}

template <typename Op>
struct Swap : OpRewritePattern<Op> {
  using OpRewritePattern<Op>::OpRewritePattern;
  LogicalResult matchAndRewrite(Op op, PatternRewriter &b) const override {
    b.modifyOpInPlace(op, [&] { op->setOperands({op.getRhs(), op.getLhs()}); });
    return success();
  }
};

struct Declines : OpRewritePattern<arith::SubIOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::SubIOp,
                                PatternRewriter &) const override {
    return failure();
  }
};

struct Replaces : OpRewritePattern<arith::SubIOp> {
  using OpRewritePattern::OpRewritePattern;
  LogicalResult matchAndRewrite(arith::SubIOp op,
                                PatternRewriter &b) const override {
    b.replaceOp(op, op.getLhs());
    return success();
  }
};

/// Says whether the log stopped the patterns.
template <typename... Patterns>
bool rewrite(FiredPatterns &fired) {
  auto context = createContext();
  Program program = llvm::cantFail(parseProgram(
      R"mlir(func.func @main(%a: i32, %b: i32) -> i32 {
        %0 = arith.subi %a, %b : i32
        return %0 : i32
      })mlir",
      *context));
  RewritePatternSet patterns(context.get());
  patterns.add<Patterns...>(context.get());
  PatternLog log(*program, fired);
  (void)applyPatternsGreedily(*program, std::move(patterns));
  return log.stoppedThePass();
}

TEST(PatternLog, NotesThePatternsThatFiredAndNotThoseThatWereTried) {
  FiredPatterns fired;
  EXPECT_FALSE((rewrite<Declines, Replaces>(fired)));
  EXPECT_THAT(fired.names, ElementsAre("shapefuzz::Replaces"));
}

TEST(PatternLog, StopsAPassThatDoesNotConverge) {
  FiredPatterns fired;
  EXPECT_TRUE(rewrite<Swap<arith::SubIOp>>(fired));
}

} // namespace
} // namespace shapefuzz
