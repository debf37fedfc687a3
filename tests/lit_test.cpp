// Lit tests as they are, and what they are wrapped in.

#include "targets/iree/installation.h"
#include "tests/campaign_test.h"

#include <regex>

namespace shapefuzz {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;
using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<StringRef>;

constexpr const char *kStock = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";
constexpr const char *kIree = SHAPEFUZZ_IREE_DIR "/3.14.0/bin";

constexpr StringRef kParts =
    R"(// RUN: mlir-opt %s -split-input-file -verify-diagnostics \
// RUN:   -canonicalize | FileCheck %s
func.func @zero(%a: i32) -> i32 {
  %r = arith.subi %a, %a : i32
  return %r : i32
}
func.func @same(%a: i32) -> i32 {
  return %a : i32
}
// -----
func.func @bad() {
  // expected-error @+1 {{unknown}}
  my.op
}
// -----
func.func @larger(%a: i32, %b: i32) -> i32 {
  %c = arith.subi %a, %a : i32
  %d = arith.addi %b, %c : i32
  %m = arith.maxsi %a, %d : i32
  return %m : i32
}
)";

constexpr StringRef kKernel = R"(
#layout = #hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>
func.func @kernel(%a: i32, %b: i32) {
  %size = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %out = hal.interface.binding.subspan layout(#layout) binding(0) : memref<?xi32>{%size}
  %id = gpu.thread_id x
  %c = arith.subi %a, %a : i32
  %d = arith.addi %b, %c : i32
  %m = arith.maxsi %a, %d : i32
  memref.store %m, %out[%id] : memref<?xi32>
  return
}
)";

class Lit : public CampaignTest {
protected:
  /// A tool whose output for a pass that has `word` goes through sed.
  static void plant(StringRef tool, StringRef word, StringRef edit) {
    write("patched",
          llvm::formatv("#!/bin/bash\n[[ $* = *{1}* ]] || exec {0} \"$@\"\n"
                        "set -o pipefail\n{0} \"$@\" | sed '{2}'\n",
                        tool, word, edit)
              .str());
    fs::permissions("patched", fs::perms::owner_all);
  }
  static std::string ireeOpt() {
    return llvm::cantFail(iree::findInstallation(kIree)).optTool;
  }

  /// "function line verdict", with a `*` if it was changed.
  static std::vector<std::string> linesOf(const Json &report) {
    std::vector<std::string> lines;
    for (const Json &entry : report["results"])
      lines.push_back(llvm::formatv(
          "{0} {1} {2}{3}", entry["function"].get<std::string>(),
          entry["line"].get<int>(), entry["verdict"].get<std::string>(),
          entry["changed"] ? "*" : ""));
    return lines;
  }
  static std::vector<std::string> lit(int status, Words words) {
    words.insert(words.begin(), {"lit", "--no-known-bugs"});
    return linesOf(json(status, words));
  }
  static Json underPatch(int status, StringRef program, StringRef edit) {
    write("a.mlir", program);
    plant(kStock, "cse", edit);
    return json(status, {"check", "a.mlir", "--target=opt", "--tool=./patched",
                         "--passes=--cse", "--no-known-bugs"});
  }
};

TEST_F(Lit, GivesEachFunctionALineOnAnyCompiler) {
  fs::create_directories("my tests/deeper");
  write("my tests/deeper/a.mlir",
        "\xEF\xBB\xBF" + llvm::join(llvm::split(kParts, '\n'), "\r\n"));
  write("my tests/script.mlir", "module {}");
  auto expected = ElementsAre("zero 3 pass*", "same 7 pass", "larger 16 pass*");
  EXPECT_THAT(lit(0, {"my tests"}), expected);
  EXPECT_THAT(lit(0, {"my tests", "--tool", kStock, "-j2"}), expected);
  EXPECT_THAT(lit(0, {"my tests", "--iree", kIree}), expected);
  EXPECT_THAT(
      run({"lit", "my tests"}).output,
      testing::AllOf(HasSubstr("a.mlir:11: skipped: the part expects an error"),
                     HasSubstr("1  it has no RUN line")));
  expectRefusal({"lit", "absent"}, "No such file");
  EXPECT_THAT(lit(3, {"my tests/script.mlir"}), testing::IsEmpty());
}

TEST_F(Lit, WritesAFindingThatReplaysAndKnowsTheBaseline) {
  write("a.mlir", kParts);
  plant(kStock, "canonicalize", "s/maxsi/maxui/");
  Json report = json(1, {"lit", "a.mlir", "--tool=./patched", "--out=out",
                         "--baseline", kStock});
  EXPECT_THAT(linesOf(report), ElementsAre("zero 3 pass*", "same 7 pass",
                                           testing::StartsWith("larger 16 ")));
  EXPECT_EQ(report["blame"]["pass"], "canonicalize");
  EXPECT_EQ(report["baseline"], "passes");
  EXPECT_THAT(run({"replay", "out"}).output, HasSubstr("1 still fails"));
  lit(0, {"a.mlir", "--tool=./patched", "--baseline=./patched"});
  EXPECT_THAT(
      run({"lit", "a.mlir", "--tool=./patched", "--format=junit"}).output,
      HasSubstr(R"(tests="4" failures="1" errors="0" skipped="1")"));
  expectRefusal({"lit", "a.mlir", "--out=out"}, "is no empty folder");
}

TEST_F(Lit, RunsNoShellAndNoOtherPasses) {
  write("a.mlir", R"(
    // RUN: touch a; mlir-opt %s -no-such-pass -cse $(touch b) `touch c` > d
    // RUN: not mlir-opt %s -cse
    // RUN: mlir-opt %s -canonicalize -o e && touch f
    func.func @f(%a: i32) -> i32 {
      %r = arith.subi %a, %a : i32
      return %r : i32
    })");
  for (const Words &words :
       {Words{"lit", "a.mlir"}, Words{"lit", "a.mlir", "--tool", kStock}}) {
    Json report = json(3, words);
    EXPECT_THAT(linesOf(report), ElementsAre("f 5 unsupported", "f 5 pass*"));
    EXPECT_THAT(report["message"].get<std::string>(),
                HasSubstr("no-such-pass"));
    EXPECT_EQ(report["skipped"].size(), 3U);
  }
  for (const char *name : {"a", "b", "c", "d", "e", "f"})
    EXPECT_FALSE(fs::exists(name)) << name;
}

TEST_F(Lit, FollowsAPreloadedScheduleAndAPipe) {
  fs::create_directories("my tests");
  write("my tests/script.txt",
        R"(module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op) {
      %0 = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
      %1:2 = transform.structured.tile_using_for %0 tile_sizes [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
      transform.yield
    }
  })");
  write("my tests/a.mlir", R"(
    // DEFINE: %{load} = -transform-preload-library='transform-library-paths=%p/script.txt'
    // RUN: mlir-opt %s %{load} -transform-interpreter | mlir-opt -cse | FileCheck %s
    func.func @f(%a: tensor<5xi32>) -> tensor<5xi32> {
      %r = linalg.add ins(%a, %a : tensor<5xi32>, tensor<5xi32>) outs(%a : tensor<5xi32>) -> tensor<5xi32>
      return %r : tensor<5xi32>
    })");
  Json report = json(0, {"lit", "my tests/a.mlir"});
  EXPECT_THAT(linesOf(report), ElementsAre("f 4 pass*"));
  EXPECT_EQ(report["results"][0]["passes"],
            "builtin.module(transform-interpreter,cse)");
}

TEST_F(Lit, AFindingUnderATestPassIsDisputed) {
  write("a.mlir",
        llvm::join(llvm::split(kParts, "-canonicalize"), "-test-single-fold"));
  plant(kStock, "test-single-fold", "s/maxsi/maxui/");
  EXPECT_THAT(json(1, {"lit", "a.mlir", "--tool=./patched"})["disputed"]
                  .get<std::string>(),
              HasSubstr("test pass"));
}

TEST_F(Lit, AKernelGetsBindingsAndIdsAndOutlivesANeighbour) {
  write("a.mlir",
        "// RUN: iree-opt %s --iree-gpu-test-target=gfx942 --canonicalize" +
            kKernel.str() + R"(
    func.func @odd(%a: vector<[4]xi32>) -> vector<[4]xi32> {
      %r = arith.subi %a, %a : vector<[4]xi32>
      return %r : vector<[4]xi32>
    })");
  EXPECT_THAT(lit(3, {"a.mlir", "--iree", kIree}),
              ElementsAre("kernel 3 pass*", "odd 14 unsupported*"));
  plant(ireeOpt(), "canonicalize", "s/maxsi/minsi/");
  EXPECT_EQ(
      json(1, {"lit", "a.mlir", "--tool=./patched", "--out=out"})["function"],
      "kernel");
  EXPECT_THAT(run({"replay", "out"}).output, HasSubstr("1 still fails"));
}

TEST_F(Lit, ALayoutRunsWithTheThreadsThatItNames) {
  write(
      "a.mlir",
      R"(// RUN: iree-opt %s --iree-transform-dialect-interpreter --canonicalize
    #layout = #iree_vector_ext.nested_layout<subgroup_tile = [2, 1], batch_tile = [1, 2], outer_tile = [1, 1],
      thread_tile = [4, 16], element_tile = [2, 1], subgroup_strides = [1, 0], thread_strides = [1, 4]>
    func.func @read(%m: memref<16x32xi32>) -> vector<16x32xi32> {
      %c0 = arith.constant 0 : index
      %pad = arith.constant 0 : i32
      %v = vector.transfer_read %m[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x32xi32>, vector<16x32xi32>
      %r = iree_vector_ext.to_layout %v to layout(#layout) : vector<16x32xi32>
      return %r : vector<16x32xi32>
    }
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.iree.test_gpu_vector_distribution %f : !transform.any_op
        transform.yield
      }
    })");
  EXPECT_THAT(lit(0, {"a.mlir", "--iree", kIree}), ElementsAre("read 4 pass*"));
  plant(ireeOpt(), "dialect-interpreter",
        "s/gpu.thread_id *x.*/arith.constant 1 : index/");
  lit(1, {"a.mlir", "--tool=./patched"});
}

TEST_F(Lit, SomeWorkgroupsStandForAKernelThatIsTooLargeToRun) {
  write("a.mlir", R"(// RUN: iree-opt %s --iree-gpu-test-target=gfx942 \
    // RUN: --pass-pipeline='builtin.module(func.func(iree-llvmgpu-lower-executable-target))'
    #layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
    !all = tensor<32768x32768xi32>
    !from = !iree_tensor_ext.dispatch.tensor<readonly:!all>
    !to = !iree_tensor_ext.dispatch.tensor<writeonly:!all>
    func.func @flip() attributes {translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [64, 1, 1] subgroup_size = 64>} {
      %from = hal.interface.binding.subspan layout(#layout) binding(0) : !from
      %to = hal.interface.binding.subspan layout(#layout) binding(1) : !to
      %x = iree_tensor_ext.dispatch.tensor.load %from, offsets = [0, 0], sizes = [32768, 32768], strides = [1, 1] : !from -> !all
      %empty = tensor.empty() : !all
      %y = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
          ins(%x : !all) outs(%empty : !all) attrs = {lowering_config = #iree_gpu.lowering_config<{workgroup = [16, 16], thread = [1, 4]}>} {
      ^bb0(%in: i32, %out: i32):
        %one = arith.constant 1 : i32
        %most = arith.maxsi %in, %one : i32
        linalg.yield %most : i32
      } -> !all
      iree_tensor_ext.dispatch.tensor.store %y, %to, offsets = [0, 0], sizes = [32768, 32768], strides = [1, 1] : !all -> !to
      return
    })");
  EXPECT_THAT(
      json(0, {"lit", "a.mlir", "--iree", kIree})["results"][0]["message"],
      HasSubstr("sampled elements agreed"));
  plant(ireeOpt(), "lower-executable", "s/maxsi/maxui/");
  EXPECT_THAT(lit(1, {"a.mlir", "--tool=./patched"}),
              ElementsAre("flip 7 wrong-result*"));
  // A load whose sizes contradict its type has no meaning to keep.
  write("b.mlir",
        std::regex_replace(read("a.mlir"),
                           std::regex("32768\\], strides = \\[1, 1\\] : !from"),
                           "16384], strides = [1, 1] : !from"));
  lit(3, {"b.mlir", "--iree", kIree});
  // Workgroups that store nothing are no evidence.
  plant(ireeOpt(), "lower-executable", "/vector.transfer_write/d");
  EXPECT_THAT(lit(3, {"a.mlir", "--tool=./patched"}),
              ElementsAre("flip 7 unsupported*"));
}

TEST_F(Lit, EncodedValuesAreComparedThroughTheLayoutThatThePassChooses) {
  write(
      "a.mlir",
      R"(// RUN: iree-opt %s --pass-pipeline='builtin.module(func.func(iree-codegen-materialize-device-encoding))'
    #encoding = #iree_encoding.encoding<operand_index = 0, op_type = matmul, element_types = [f32, f32, f32], iteration_sizes = [?, ?, ?],
      user_indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]>
    !encoded = tensor<?x?xf32, #encoding>
    #same = affine_map<(i, j) -> (i, j)>
    func.func @twice(%x: !encoded) -> !encoded attributes {hal.executable.target = #hal.executable.target<"llvm-cpu", "xyz",
        {target_triple = "x86_64-xyz-xyz", cpu_features = "+avx512f", iree.encoding.resolver = #iree_cpu.cpu_encoding_resolver<>}>} {
      %y = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]} ins(%x : !encoded) outs(%x : !encoded) {
      ^bb0(%in: f32, %out: f32):
        %sum = arith.addf %in, %in : f32
        linalg.yield %sum : f32
      } -> !encoded
      return %y : !encoded
    })");
  EXPECT_THAT(lit(0, {"a.mlir", "--iree", kIree}),
              ElementsAre("twice 6 pass*"));
  plant(ireeOpt(), "device-encoding", "s/addf/mulf/");
  EXPECT_THAT(lit(1, {"a.mlir", "--tool=./patched"}),
              ElementsAre("twice 6 wrong-result*"));
}

TEST_F(Lit, OurShufflesAndBuffersForWarpsKeepTheResult) {
  write("a.mlir", R"(
    func.func @main(%in: memref<32xi32>, %out: memref<32xi32>) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c32 = arith.constant 32 : index
      %pad = arith.constant 0 : i32
      gpu.launch blocks(%i, %j, %k) in (%a = %c1, %b = %c1, %c = %c1) threads(%lane, %y, %z) in (%d = %c32, %e = %c1, %f = %c1) {
        %r:2 = gpu.warp_execute_on_lane_0(%lane)[32] -> (i32, i32) {
          %v = vector.transfer_read %in[%c0], %pad : memref<32xi32>, vector<32xi32>
          %sum = vector.reduction <add>, %v : vector<32xi32> into i32
          %one = vector.extract %v[5] : i32 from vector<32xi32>
          gpu.yield %sum, %one : i32, i32
        }
        %rest = arith.subi %r#0, %r#1 : i32
        memref.store %rest, %out[%lane] : memref<32xi32>
        gpu.terminator
      }
      return
    })");
  for (StringRef pass : {"sf-distribute-warps", "sf-lower-warps",
                         "gpu-kernel-outlining,sf-lower-warps"})
    EXPECT_EQ(json(0, {"check", "a.mlir", "--target=transforms", "--passes",
                       pass})["changed"],
              true);
}

TEST_F(Lit, TheLanesOfAWarpEachGiveTheirResult) {
  constexpr StringRef kWarp = R"(
    func.func @main(%lane: index, %v: vector<64xi32>) -> vector<2xi32> {
      %r = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<2xi32>) {
        %s = arith.addi %v, %v : vector<64xi32>
        %t = arith.addi %v, %v : vector<64xi32>
        %u = arith.muli %s, %t : vector<64xi32>
        gpu.yield %u : vector<64xi32>
      }
      return %r : vector<2xi32>
    })";
  EXPECT_EQ(underPatch(0, kWarp, "")["changed"], true);
  underPatch(1, kWarp, "s/muli/addi/");
}

TEST_F(Lit, UnknownOpsAreComparedByTheirOperandsAndOrder) {
  constexpr StringRef kCalls = R"(
    func.func private @source() -> i32
    func.func private @other() -> i32
    func.func @main(%a: i32) {
      %v = call @source() : () -> i32
      %w = call @source() : () -> i32
      %x = arith.subi %v, %w : i32
      %y = arith.subi %v, %w : i32
      "my.first"(%x) : (i32) -> ()
      "my.second"(%y) : (i32) -> ()
      return
    })";
  EXPECT_EQ(underPatch(0, kCalls, "")["changed"], true);
  json(0, {"check", "a.mlir", "--target=transforms", "--passes=--cse"});
  Json operand = underPatch(1, kCalls, "s/subi/addi/");
  EXPECT_THAT(operand["message"].get<std::string>(),
              HasSubstr("operand 0 of my.first"));
  EXPECT_FALSE(operand.contains("disputed"));
  EXPECT_TRUE(underPatch(1, kCalls,
                         "s/first/swapped/; s/second/first/; s/swapped/second/")
                  .contains("disputed"));
  underPatch(1, kCalls, "/my.second/d");
  // A pass that brings in a call means something by it.
  underPatch(3, kCalls, "s/call @source/call @other/");
}

TEST_F(Lit, WhatIsPrintedIsAResult) {
  constexpr StringRef kPrints = R"(
    func.func private @printMemrefI32(tensor<*xi32>)
    func.func @entry() {
      %v = arith.constant dense<[[1.5, -2.0]]> : vector<1x2xf32>
      %w = arith.constant dense<[[1.5, -2.0]]> : vector<1x2xf32>
      vector.print %w : vector<1x2xf32>
      vector.print str "so\n"
      %t = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
      %u = tensor.cast %t : tensor<2x2xi32> to tensor<*xi32>
      call @printMemrefI32(%u) : (tensor<*xi32>) -> ()
      return
    })";
  underPatch(1, kPrints, "s/1.5/2.5/");
  EXPECT_EQ(
      run({"eval", "a.mlir"}).output,
      "( ( 1.5, -2 ) )\nso\nUnranked Memref base@ = 0x0 rank = 2 offset = 0 "
      "sizes = [2, 2] strides = [2, 1] data = \n[[1,   2], \n [3,   4]]\n");
  EXPECT_EQ(json(0, {"check", "a.mlir", "--target=transforms",
                     "--passes=--convert-vector-to-scf"})["changed"],
            true);
}

TEST_F(Lit, IreesChecksAreResultsAndOneMoreOracle) {
  constexpr const char *kTest = R"(
    func.func @sum() {{
      %a = util.unfoldable_constant dense<[1, 2]> : tensor<2xi32>
      %r = stablehlo.add %a, %a : tensor<2xi32>
      check.expect_eq_const(%r, dense<[2, {0}]> : tensor<2xi32>) : tensor<2xi32>
      return
    })";
  Words words = {"check",      "a.mlir", "--target=iree",
                 "--chip=cpu", "--iree", kIree};
  write("a.mlir", llvm::formatv(kTest, 4).str());
  EXPECT_THAT(json(0, words)["message"].get<std::string>(),
              HasSubstr("agreed"));
  write("a.mlir", llvm::formatv(kTest, 5).str());
  EXPECT_THAT(json(3, words)["message"].get<std::string>(),
              HasSubstr("one of the two is wrong"));
}

TEST_F(Lit, FencesAreNoArguments) {
  write("a.mlir", R"(
    util.func public @main(%view: !hal.buffer_view, %wait: !hal.fence, %signal: !hal.fence) -> !hal.buffer_view
        attributes {iree.abi.model = "coarse-fences", iree.abi.stub} {
      %a = hal.tensor.import wait(%wait) => %view : !hal.buffer_view -> tensor<4xi32>
      %r = arith.muli %a, %a : tensor<4xi32>
      %done = hal.tensor.barrier join(%r : tensor<4xi32>) => %signal : !hal.fence
      %out = hal.tensor.export %done : tensor<4xi32> -> !hal.buffer_view
      util.return %out : !hal.buffer_view
    })");
  EXPECT_THAT(json(0, {"check", "a.mlir", "--target=iree", "--chip=cpu",
                       "--iree", kIree})["message"]
                  .get<std::string>(),
              HasSubstr("agreed"));
}

TEST_F(Lit, SeedsAreReadByTheToolAndMutatedUnderTheirOwnPasses) {
  write("a.mlir", R"(// RUN: iree-opt %s --cse
    // RUN: iree-opt %s --no-such-pass
    util.func public @f(%a: tensor<6xi32>) -> tensor<6xi32> {
      %r = arith.addi %a, %a : tensor<6xi32>
      %s = arith.addi %a, %a : tensor<6xi32>
      %t = arith.maxsi %r, %s : tensor<6xi32>
      util.return %t : tensor<6xi32>
    })");
  // Only a mutant shows this.
  plant(ireeOpt(), "--cse", "/util.func/!{/6xi32/!s/arith.addi/arith.subi/}");
  ToolRun result = run({"fuzz", "--target=opt", "--tool=./patched",
                        "--seeds=a.mlir", "--runs=16", "--no-known-bugs",
                        "--seed=1", "--no-reduce", "--out=out"});
  EXPECT_THAT(result.errors, HasSubstr("RUN lines that get other passes: 1"));
  EXPECT_TRUE(llvm::any_of(
      fs::directory_iterator("out/findings"), [](const fs::path &folder) {
        return StringRef(read(folder / "original.mlir")).contains("util.func");
      }));
}

} // namespace
} // namespace shapefuzz
