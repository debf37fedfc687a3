// Looking into IREE's code generation, through the command line.

#include "tests/iree_test.h"

namespace shapefuzz {
namespace {

using testing::HasSubstr;

constexpr const char *kCompiler = SHAPEFUZZ_IREE_DIR "/3.14.0/bin/iree-compile";

constexpr StringRef kMatmul = R"(
func.func @main(%a: tensor<16x32xf16>, %b: tensor<32x16xf16>) -> tensor<16x16xf32> {
  %zero = arith.constant dense<0.0> : tensor<16x16xf32>
  %r = linalg.matmul ins(%a, %b : tensor<16x32xf16>, tensor<32x16xf16>) outs(%zero : tensor<16x16xf32>) -> tensor<16x16xf32>
  return %r : tensor<16x16xf32>
})";

constexpr StringRef kRowSum = R"(
func.func @main(%a: tensor<2x128xf32>) -> tensor<2xf32> {
  %zero = arith.constant dense<0.0> : tensor<2xf32>
  %r = linalg.reduce { arith.addf } ins(%a : tensor<2x128xf32>) outs(%zero : tensor<2xf32>) dimensions = [1]
  return %r : tensor<2xf32>
})";

/// Two dispatches.
constexpr StringRef kChain = R"(
func.func @main(%a: tensor<?x6xi32>, %b: tensor<6x5xi32>, %init: tensor<?x5xi32>) -> tensor<?x5xi32> {
  %square = arith.muli %b, %b : tensor<6x5xi32>
  %kept = util.optimization_barrier %square : tensor<6x5xi32>
  %r = linalg.matmul ins(%a, %kept : tensor<?x6xi32>, tensor<6x5xi32>) outs(%init : tensor<?x5xi32>) -> tensor<?x5xi32>
  return %r : tensor<?x5xi32>
})";

constexpr StringRef kBatchReduce = R"(
func.func @main(%a: tensor<2x4x4xi32>, %init: tensor<4x4xi32>) -> tensor<4x4xi32> {
  %0 = linalg.batch_reduce_matmul ins(%a, %a : tensor<2x4x4xi32>, tensor<2x4x4xi32>) outs(%init : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %0 : tensor<4x4xi32>
})";

class IreeKernels : public Iree {
protected:
  /// The steps on kernels, by their passes.
  static std::multimap<std::string, Json> stepsOf(const Json &result) {
    std::multimap<std::string, Json> steps;
    for (const Json &step : result["steps"])
      if (step.contains("dispatch"))
        steps.emplace(step["pass"], step);
    return steps;
  }

  /// Writes the three kinds of dumps into the folder `dumps`.
  static void dump(StringRef program) {
    write("dumped.mlir", program);
    ToolRun compile =
        execute({kCompiler, "dumped.mlir", "--iree-hal-target-device=hip",
                 "--iree-rocm-target=gfx942", "--compile-to=hal",
                 "--iree-hal-dump-executable-sources-to=dumps",
                 "--iree-hal-dump-executable-configurations-to=dumps",
                 "--iree-hal-dump-executable-benchmarks-to=dumps"});
    ASSERT_EQ(compile.status, 0) << compile.errors;
  }

  /// The flag that puts an edited source in the place of a dispatch.
  static std::string substitute(const std::string &dispatch, StringRef from,
                                StringRef to) {
    std::string source = read("dumps/module_" + dispatch + ".mlir");
    EXPECT_THAT(source, HasSubstr(from.str()));
    write("edited.mlir", llvm::join(llvm::split(source, from), to));
    return "--iree-flag=--iree-hal-substitute-executable-source=" + dispatch +
           "=edited.mlir";
  }
};

TEST_F(IreeKernels, ProvesEachPassOfEachPipeline) {
  constexpr const char *kToThreads = "iree-codegen-gpu-distribute-forall";
  constexpr const char *kToLanes = "iree-llvmgpu-vector-distribute";
  for (auto [program, release, chip, distribution] :
       {std::tuple(kMatmul, kNewest, "--chip=gfx942", kToThreads),
        std::tuple(kMatmul, kMiddle, "--chip=gfx1100", kToLanes),
        std::tuple(kMatmul, kNewest, "--chip=gfx1100", kToThreads),
        std::tuple(kRowSum, kNewest, "--chip=gfx1100", kToLanes),
        std::tuple(kRowSum, kOldest, "--chip=cpu",
                   "iree-codegen-iree-comprehensive-bufferize")}) {
    SCOPED_TRACE(std::string(release) + chip + distribution);
    auto steps = stepsOf(check(0, program, {release, chip, "--every-pass"}));
    EXPECT_TRUE(steps.contains(distribution));
    for (const auto &[pass, step] : steps) {
      EXPECT_EQ(step["judged"], true) << step;
      EXPECT_EQ(step["proof"], "proved") << step;
    }
  }
}

TEST_F(IreeKernels, DoesNotCallOneSizeAProof) {
  size_t bounded = 0;
  for (const auto &[pass, step] :
       stepsOf(check(0, kChain, {kNewest, "--every-pass"}))) {
    bool isDynamic = StringRef(text(step["dispatch"])).contains("Dx");
    EXPECT_EQ(step["proof"], isDynamic ? "unknown" : "proved") << step;
    bounded += step.value("bounded", false);
  }
  EXPECT_GT(bounded, 20U);
}

TEST_F(IreeKernels, BlamesAPassAndGivesTheCommandThatShowsIt) {
  Json report = check(1, kBatchReduce, {kNewest, "--out=finding"});
  EXPECT_EQ(report["blame"]["pass"], "iree-codegen-gpu-apply-tiling-level");
  EXPECT_EQ(report["blame"]["obeys"],
            (Json{{"attribute", "lowering_config"},
                  {"attached_by", "iree-llvmgpu-select-lowering-strategy"}}));
  EXPECT_FALSE(report.value("emulator_only", false));

  Json stored = Json::parse(read("finding/report.json"));
  ToolRun pass = execute({"/bin/sh", "-c",
                          "cd finding && " + text(stored["replay_pass"]) +
                              " --mlir-print-local-scope"});
  EXPECT_EQ(StringRef(pass.output).trim().str(),
            StringRef(read("finding/after.mlir")).trim().str());
  EXPECT_EQ(execute({"/bin/sh", "finding/reproduce.sh"}).status, 1);
  EXPECT_EQ(json(1, {"replay", "finding", kNewest})["results"][0]["status"],
            "still fails");
}

TEST_F(IreeKernels, BlamesSchedulingWhereEachKernelIsRight) {
  Json report = check(1, R"(
    func.func @main(%a: tensor<2x2xi32>, %b: tensor<2x2xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>) {
      %0 = linalg.matmul ins(%a, %a : tensor<2x2xi32>, tensor<2x2xi32>) outs(%b : tensor<2x2xi32>) -> tensor<2x2xi32>
      return %b, %0 : tensor<2x2xi32>, tensor<2x2xi32>
    })",
                      {kNewest});
  EXPECT_EQ(report["blame"]["stage"], "scheduling");
  EXPECT_FALSE(report["blame"]["codegen"].contains("dispatch"));
}

TEST_F(IreeKernels, LeavesTheOrderOfLanesToTheDevice) {
  // Lane 0 fills one result, and then each lane updates its element.
  constexpr StringRef kFilledByOneLane = R"(
    #row = affine_map<(i, j) -> (i)>
    func.func @main(%a: tensor<4x8xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
      %zero = arith.constant dense<0> : tensor<4xi32>
      %0:2 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, #row, #row], iterator_types = ["parallel", "reduction"]}
          ins(%a : tensor<4x8xi32>) outs(%b, %zero : tensor<4xi32>, tensor<4xi32>) {
      ^bb0(%in: i32, %sum: i32, %most: i32):
        %1 = arith.addi %in, %sum : i32
        %2 = arith.maxsi %in, %most : i32
        linalg.yield %1, %2 : i32, i32
      } -> (tensor<4xi32>, tensor<4xi32>)
      return %0#0, %0#1 : tensor<4xi32>, tensor<4xi32>
    })";
  for (const auto &[pass, step] :
       stepsOf(check(0, kFilledByOneLane, {kNewest, "--every-pass"})))
    EXPECT_EQ(step["judged"], true) << step;

  dump(kFilledByOneLane);
  Json alone = check(1, read("dumps/module_main_dispatch_0.mlir"), {kNewest});
  EXPECT_THAT(text(alone["message"]), HasSubstr("races"));
  EXPECT_EQ(alone["blame"]["pass"], "iree-codegen-gpu-distribute-forall");
}

TEST_F(IreeKernels, NamesTheDispatchThatWasSabotaged) {
  dump(kChain);
  Json blame = check(1, kChain,
                     {kNewest, substitute("main_dispatch_0", "arith.muli",
                                          "arith.addi")})["blame"];
  EXPECT_EQ(blame["pass"], "iree-hal-substitute-executables");
  EXPECT_THAT(text(blame["codegen"]["dispatch"]), HasSubstr("dispatch_0_"));
}

TEST_F(IreeKernels, RefutesWhatTheInputsDoNotShow) {
  dump(kChain);
  // On twos, a square is a sum.
  Json report =
      check(1, kChain,
            {kNewest, substitute("main_dispatch_0", "arith.muli", "arith.addi"),
             "--input=2x6xi32=1", "--input=6x5xi32=2", "--input=2x5xi32=1",
             "--out=finding"});
  EXPECT_EQ(report["verdict"], "index-mismatch");
  EXPECT_THAT(text(report["message"]), HasSubstr("module's result is right"));
  EXPECT_EQ(report["blame"]["pass"], "iree-hal-substitute-executables");
  EXPECT_EQ(json(1, {"replay", "finding", kNewest})["results"][0]["status"],
            "still fails");
}

TEST_F(IreeKernels, JudgesEachKindOfDump) {
  for (auto [program, status, files] :
       {std::tuple(kChain, 0, 5), std::tuple(kBatchReduce, 1, 3)}) {
    std::filesystem::remove_all("dumps");
    dump(program);
    for (const auto &file : std::filesystem::directory_iterator("dumps")) {
      SCOPED_TRACE(file.path());
      Json result = check(status, read(file), {kNewest});
      if (status == 1)
        EXPECT_EQ(result["blame"]["pass"],
                  "iree-codegen-gpu-apply-tiling-level");
      --files;
    }
    EXPECT_EQ(files, 0);
  }
}

TEST_F(IreeKernels, JudgesABareDispatchFunction) {
  dump(kBatchReduce);
  std::string source = read("dumps/module_main_dispatch_0.mlir");
  StringRef function = StringRef(source)
                           .split("builtin.module {")
                           .second.split("\n      }")
                           .first;
  EXPECT_EQ(check(1, function.str() + "\n}\n", {kNewest})["blame"]["pass"],
            "iree-codegen-gpu-apply-tiling-level");
}

TEST_F(IreeKernels, ACampaignCountsThePassesOnKernels) {
  Json passes =
      Json::parse(run({"fuzz", "--target=iree", kNewest, "--device=emulator",
                       "--pipeline=matmul", "--runs=24", "--seed=1", "-j1",
                       "--no-reduce", "--json"})
                      .output)["passes"];
  EXPECT_GT(passes["iree-codegen-iree-comprehensive-bufferize"]["judged"], 0);
}

} // namespace
} // namespace shapefuzz
