#include "tests/campaign_test.h"

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using testing::HasSubstr;

class Feedback : public CampaignTest {
protected:
  static Json generalize(std::vector<llvm::StringRef> more) {
    more.insert(more.begin(), {"fuzz", "--target=transforms",
                               "--passes=--linalg-generalize-named-ops --cse"});
    more.insert(more.end(), {"--no-reduce", "--json"});
    return Json::parse(run(more).output);
  }
  static size_t filesIn(const fs::path &path) {
    return std::distance(fs::directory_iterator(path), {});
  }
};

TEST_F(Feedback, KeepsTheCasesThatReachSomethingNew) {
  Json totals = generalize({"--runs=100", "--seed=1", "--out=a"});
  EXPECT_GT(totals["patterns"]["linalg::LinalgGeneralizationPattern"], 5);
  EXPECT_GT(filesIn("a/corpus"), 10U);
  EXPECT_LT(filesIn("a/corpus"), 100U);

  generalize({"--runs=10", "--seed=1", "--out=b", "--no-feedback"});
  EXPECT_FALSE(fs::exists("b/corpus"));
}

TEST_F(Feedback, OpcodesAreFeatures) {
  auto features = [](const char *chip) {
    return json(0, {"fuzz", "--runs=1", "--seed=1", "--no-feedback", "--chip",
                    chip, "--out", chip, "--pipeline=basic"})["feature_set"];
  };
  EXPECT_NE(features("gfx942"), features("gfx1100"));
}

TEST_F(Feedback, ASeedIsCheckedThenMutatedAndSharedThroughTheCorpus) {
  fs::create_directories("my tests/deep");
  write("my tests/deep/a.mlir",
        "\xef\xbb\xbf// RUN: sf-opt %s -split-input-file "
        "-sf-fold-reshape-unit-dims | FileCheck %s\r\n"
        "func.func @unknown() { my.op }\r\n"
        "// -----\r\n"
        "func.func @my_model(%a: tensor<1x4x1xf32>) -> tensor<2x2xf32> {\r\n"
        "  %0 = tensor.collapse_shape %a [[0, 1, 2]] : tensor<1x4x1xf32> into "
        "tensor<4xf32>\r\n"
        "  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 2] : "
        "tensor<4xf32> into tensor<2x2xf32>\r\n"
        "  return %1 : tensor<2x2xf32>\r\n"
        "}\r\n");
  ToolRun result = run({"fuzz", "--target=transforms", "--seeds=my tests",
                        "--runs=1", "--json", "--out=a"});
  EXPECT_THAT(result.errors, HasSubstr("1 from 1 file; parts left out: 1"));
  EXPECT_THAT(result.errors, HasSubstr("a.mlir:2:"));
  EXPECT_EQ(Json::parse(result.output)["op_counts"], Json({{"3", 1}}));

  auto keptMutants = [](std::vector<llvm::StringRef> more) {
    more.insert(more.begin(), {"fuzz", "--target=transforms", "--seed=1",
                               "--no-reduce", "--corpus=the corpus"});
    run(more);
    for (const fs::path &file : fs::directory_iterator("the corpus"))
      if (!llvm::StringRef(read(file)).contains("@my_model"))
        fs::remove(file);
    return filesIn("the corpus");
  };
  size_t first =
      keptMutants({"--seeds=my tests", "--mutants=50", "--runs=80", "--out=b"});
  EXPECT_GT(first, 2U);
  // This campaign can know of the seed only through the corpus.
  EXPECT_GT(keptMutants({"--mutants=100", "--runs=300", "--out=c"}), first);
}

TEST_F(Feedback, RefusesSeedsThatAreNoneAndNamesTheCause) {
  expectRefusal({"fuzz", "--seeds=absent"}, "'absent': No such file");
  expectRefusal({"fuzz", "--mutants=101"}, "--mutants");
  fs::create_directory("seeds");
  expectRefusal({"fuzz", "--seeds=seeds"}, "it has no .mlir file");
  write("seeds/a.mlir", "func.func @f(");
  expectRefusal({"fuzz", "--seeds=seeds"}, "no function parses: seeds/a.mlir:");
  EXPECT_FALSE(fs::exists("shapefuzz-out"));
}

} // namespace
} // namespace shapefuzz
