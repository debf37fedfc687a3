// What `pass` is worth, and what is no finding.

#include "benchmarks/transformer.h"
#include "core/npy.h"
#include "tests/campaign_test.h"

namespace shapefuzz {
namespace {

using Json = nlohmann::json;
using llvm::formatv;
using llvm::StringRef;
using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<StringRef>;

constexpr const char *kMlirOpt = SHAPEFUZZ_LLVM_BIN_DIR "/mlir-opt";

class Verdicts : public CampaignTest {
protected:
  static Json check(int status, StringRef program, Words flags) {
    write("a.mlir", program);
    flags.insert(flags.begin(), {"check", "a.mlir"});
    return json(status, flags);
  }
  static Json transform(int status, StringRef program, StringRef passes,
                        Words flags = {}) {
    llvm::append_values(flags, "--target=transforms", "--passes", passes);
    return check(status, program, flags);
  }
  /// Under a `--cse` that rewrites the text with this script of sed.
  static Json edit(int status, StringRef program, StringRef script,
                   Words flags = {}) {
    write("edit.sed", script);
    writeTool("text=$(echo \"$text\" | sed -E -f edit.sed)");
    llvm::append_values(flags, "--target=opt", "--tool=./tool",
                        "--passes=--cse");
    return check(status, program, flags);
  }
  static std::vector<std::string> column(const Json &answer,
                                         const char *field) {
    std::vector<std::string> values;
    for (const Json &result : answer["results"])
      values.push_back(result[field].is_string()
                           ? result[field].get<std::string>()
                           : result[field].dump());
    return values;
  }
  static Words writeInputs(const Transformer &model) {
    for (auto [number, input] : llvm::enumerate(model.inputs(1)))
      write(formatv("{0}.npy", number).str(), encodeNpy(input));
    return {"--input=@0.npy", "--input=@1.npy", "--input=@2.npy",
            "--input=@3.npy"};
  }
};

TEST_F(Verdicts, ATransformerFailsWhenBrokenAndPassesWhenFused) {
  for (auto [layers, type] : {std::pair(1U, "f32"), {3U, "f16"}}) {
    Transformer model{layers, *ElementType::parse(type)};
    Words inputs = writeInputs(model);
    EXPECT_EQ(edit(1, model.program(),
                   "s/" + model.scaleOf(layers - 1) + "/0.0/",
                   inputs)["verdict"],
              "wrong-result");
    EXPECT_EQ(transform(0, model.program(),
                        "--inline --linalg-generalize-named-ops "
                        "--linalg-fuse-elementwise-ops",
                        inputs)["changed"],
              true);
  }
}

TEST_F(Verdicts, ATransformerThatGivesNanFails) {
  Transformer model{1, *ElementType::parse("f32")};
  for (StringRef script : {"s/1.562500e-02/-1.0/", "s/1.562500e-02/0.0/"})
    EXPECT_EQ(edit(1, model.program(), script, writeInputs(model))["verdict"],
              "wrong-result");
}

TEST_F(Verdicts, ANarrowingThatOnlyTheOutputHasIsKept) {
  Transformer model{2, *ElementType::parse("f32")};
  edit(
      1, model.program(),
      "s/(%[0-9]+) = math.rsqrt (%[a-z0-9_]+) : f32/"
      "%short = arith.truncf \\2 : f32 to bf16\\n"
      "%long = arith.extf %short : bf16 to f32\\n\\1 = math.rsqrt %long : f32/",
      writeInputs(model));
}

/// The sum's error bound is above what `%x` adds to it.
constexpr StringRef kCancellation = R"(
func.func @main(%x: tensor<8xf16>, %big: tensor<8xf16>) -> tensor<8xf16> {
  %a = arith.constant dense<0.3> : tensor<8xf16>
  %b = arith.constant dense<0.7> : tensor<8xf16>
  %c = arith.mulf %a, %b : tensor<8xf16>
  %scaled = arith.mulf %x, %c : tensor<8xf16>
  %up = arith.addf %scaled, %big : tensor<8xf16>
  %down = arith.subf %up, %big : tensor<8xf16>
  return %down : tensor<8xf16>
})";

TEST_F(Verdicts, ConstantsMayBeFoldedInTheirDeclaredType) {
  Words inputs = {"--input=8xf16=1 2 3 4 5 6 7 8", "--input=8xf16=2000"};
  transform(0, kCancellation, "--canonicalize", inputs);
  edit(1, kCancellation, "s/dense<3.0[0-9]*e-01>/dense<0.9>/", inputs);
}

TEST_F(Verdicts, AResultThatCannotShowAFaultIsNoPass) {
  // The bit cast rules out the run in f64, and the loop a proof.
  Json answer =
      transform(3, R"(
func.func @main(%x: tensor<8xf16>, %big: tensor<8xf16>) -> tensor<8xf16> {
  %bits = arith.bitcast %x : tensor<8xf16> to tensor<8xi16>
  %c = arith.constant dense<0.21> : tensor<8xf16>
  %scaled = arith.mulf %x, %c : tensor<8xf16>
  %up = arith.addf %scaled, %big : tensor<8xf16>
  %down = arith.subf %up, %big : tensor<8xf16>
  %r = scf.while (%v = %down) : (tensor<8xf16>) -> tensor<8xf16> {
    %no = arith.constant false
    scf.condition(%no) %v : tensor<8xf16>
  } do {
  ^bb0(%w: tensor<8xf16>):
    scf.yield %w : tensor<8xf16>
  }
  return %r : tensor<8xf16>
})",
                "--canonicalize",
                {"--input=8xf16=1 2 3 4 5 6 7 8", "--input=8xf16=2000"});
  EXPECT_THAT(answer["message"].get<std::string>(),
              HasSubstr("most elements of result 0"));
}

TEST_F(Verdicts, AScalarOrASplatThatIsInexactStillCounts) {
  for (auto [type, input, half] : {std::tuple("f32", "2", "0.5"),
                                   {"tensor<4xf32>", "4xf32=2", "dense<0.5>"}})
    edit(0,
         formatv("func.func @main(%x: {0}) -> {0} {{ %r = math.sqrt %x : {0}\n"
                 "%s = math.exp %r : {0}\nreturn %s : {0} }",
                 type)
             .str(),
         "s/(%[0-9]+) = math.sqrt (%[a-z0-9]+) : (.*)/%half = arith.constant " +
             std::string(half) + " : \\3\\n\\1 = math.powf \\2, %half : \\3/",
         {"--input", input});
}

constexpr StringRef kIdentity =
    "func.func @main(%x: i32) -> i32 { return %x : i32 }";

TEST_F(Verdicts, ACrashShowsThroughAWrapper) {
  for (auto [script, words] : std::vector<std::pair<StringRef, const char *>>{
           {"sh -c 'kill -SEGV $$'; exit $?", "Segmentation fault"},
           {"exit 250", "Aborted"},
           {"echo 'LLVM ERROR: no way' >&2; exit 1", "LLVM ERROR: no way"},
           {"echo 'Stack dump:' >&2; exit 0", "its status is 0"},
           {"echo 'a.cpp:1:2: runtime error: shift' >&2",
            "runtime error: shift"},
           {"printf '==1==ERROR: AddressSanitizer: heap-use-after-free\\n"
            "    #0 0x12 in mlir::fold(int) a.cpp:1\\n' >&2; exit 1",
            "heap-use-after-free"}}) {
    writeTool(script);
    Json answer = check(
        1, kIdentity,
        {"--target=opt", "--tool=./tool", "--passes=--cse", "--git-bisect"});
    EXPECT_EQ(answer["verdict"], "crash") << words;
    EXPECT_THAT(answer["message"].get<std::string>(), HasSubstr(words));
    if (script.contains("mlir::fold"))
      EXPECT_THAT(answer["frames"], ElementsAre("mlir::fold"));
  }
}

TEST_F(Verdicts, ADiagnosticThatQuotesAlarmingWordsIsNoCrash) {
  writeTool(R"(echo 'a:1:1: error: no' >&2;
               echo '  cf.assert %c, "x: runtime error: LLVM ERROR: "' >&2; exit 1)");
  check(3, kIdentity, {"--target=opt", "--tool=./tool", "--passes=--cse"});
}

TEST_F(Verdicts, AToolMayDieOfAnEmptyProgram) {
  write(
      "tool",
      formatv(
          "#!/bin/sh\ntext=$(cat)\ncase $text in *func*) ;; *) kill -ABRT $$;; "
          "esac\necho \"$text\" | {0} \"$@\"\n",
          kMlirOpt)
          .str());
  std::filesystem::permissions("tool", std::filesystem::perms::owner_all);
  check(0, kIdentity, {"--target=opt", "--tool=./tool", "--passes=--cse"});
}

std::string narrowing(StringRef head, StringRef type = "index",
                      StringRef narrow = "i8") {
  return formatv(R"(func.func {0}(%x: {1}) -> {1} {{
  %narrow = arith.index_cast %x : {1} to {2}
  %wide = arith.index_cast %narrow : {2} to {1}
  return %wide : {1}
}
)",
                 head, type, narrow);
}

TEST_F(Verdicts, EveryPartAndEveryEntryIsJudged) {
  std::string file = kIdentity.str() + "\n" + narrowing("private @unused") +
                     "// -----\n// only a comment\n// -----\n" +
                     kIdentity.str() + "\nmodule @inner {\n" +
                     narrowing("@nested") + "}\n";
  Json all = transform(1, file, "--canonicalize");
  EXPECT_THAT(column(all, "function"),
              ElementsAre("main", "unused", "main", "nested"));
  EXPECT_THAT(column(all, "line"), ElementsAre("1", "2", "10", "12"));
  EXPECT_THAT(column(all, "changed"),
              ElementsAre("false", "true", "false", "true"));
  EXPECT_EQ(all["function"], "unused");
  EXPECT_THAT(
      column(transform(1, file, "--symbol-dce --canonicalize"), "function"),
      ElementsAre("main", "main", "nested"));
  for (StringRef flag : {"--function=@main", "--input=1"})
    EXPECT_THAT(
        column(transform(0, file, "--canonicalize", {flag}), "function"),
        ElementsAre("main", "main"));
}

TEST_F(Verdicts, ProveTakesEveryEntry) {
  write("before.mlir",
        kIdentity.str() + narrowing("@other") + narrowing("private @gone"));
  write("after.mlir",
        kIdentity.str() +
            "func.func @other(%x: index) -> index { return %x : index }");
  Json answer = json(1, {"prove", "before.mlir", "after.mlir"});
  EXPECT_THAT(column(answer, "verdict"), ElementsAre("proved", "refuted"));
  EXPECT_EQ(answer["function"], "other");
  json(0, {"prove", "before.mlir", "after.mlir", "--function=main"});
}

TEST_F(Verdicts, APublicGlobalIsAResult) {
  constexpr const char *kProgram =
      R"(memref.global {0} @g : memref<i32> = dense<0>
    func.func @main(%x: i32) -> i32 {{
      %g = memref.get_global @g : memref<i32>
      memref.store %x, %g[] : memref<i32>
      return %x : i32
    })";
  EXPECT_EQ(edit(1, formatv(kProgram, "").str(),
                 "/memref.store/d")["difference"]["output"],
            "global @g");
  edit(0, formatv(kProgram, "\"private\"").str(), "/memref.store/d");
}

TEST_F(Verdicts, MadeUpInputsHaveUnusualValues) {
  transform(1, narrowing("@main", "tensor<4xindex>", "tensor<4xi32>"),
            "--canonicalize");
  constexpr const char *kProgram = R"(!t = tensor<6xf32>
    func.func @main(%x: !t, %y: !t) -> (!t, tensor<6xi1>, !t) {
      %max = arith.maximumf %x, %y : !t
      %zero = arith.constant dense<0.0> : !t
      %less = arith.cmpf olt, %x, %zero : !t
      %same = math.absf %y : !t
      return %max, %less, %same : !t, tensor<6xi1>, !t
    })";
  for (StringRef script : {"s/maximumf/maxnumf/", "s/olt/ole/",
                           "s/(%[0-9]+) = math.absf (%arg1) : (.*)/%r = "
                           "math.round \\2 : \\3\\n\\1 = math.absf %r : \\3/"})
    edit(1, kProgram, script);
}

constexpr const char *kTwoBuffers = R"(
func.func @main(%a: memref<4xi32> {0}, %b: memref<4xi32>, %x: i32) -> i32 {{
  %c0 = arith.constant 0 : index
  %old = memref.load %a[%c0] : memref<4xi32>
  memref.store %x, %b[%c0] : memref<4xi32>
  %new = memref.load %a[%c0] : memref<4xi32>
  %sum = arith.addi %old, %new : i32
  return %sum : i32
})";

TEST_F(Verdicts, ArgumentsAliasUnderPassesThatAllowForIt) {
  constexpr StringRef kForward = "s/addi %0, %1/addi %0, %0/";
  Json answer = edit(1, formatv(kTwoBuffers, "").str(), kForward);
  Words again;
  for (const Json &input : answer["inputs"])
    llvm::append_values(again, "--input", input.get_ref<const std::string &>());
  EXPECT_THAT(again[1].str(), testing::StartsWith("alias1:4xi32="));
  edit(1, formatv(kTwoBuffers, "").str(), kForward, again);
  json(0, {"check", "a.mlir", "--target=opt", "--tool=./tool",
           "--passes=--cse --affine-loop-fusion"});
  edit(0, formatv(kTwoBuffers, "{llvm.noalias}").str(), kForward);
}

TEST_F(Verdicts, AFindingKeepsItsAliases) {
  std::filesystem::create_directory("seeds");
  write("seeds/a.mlir", formatv(kTwoBuffers, "").str());
  writeTool(
      "text=$(echo \"$text\" | sed 's/addi %0, %1 : i32$/addi %0, %0 : i32/')");
  json(1,
       {"fuzz", "--target=opt", "--tool=./tool", "--passes=--cse",
        "--seeds=seeds", "--runs=1", "--no-reduce", "--seed=1", "--out=out"});
  Json finding = findingsIn("out").front();
  EXPECT_THAT(finding["input_aliases"], ElementsAre(1, 1, 0));
  EXPECT_THAT(finding["reproduce"].get<std::string>(),
              HasSubstr("=alias1:@input-0.npy"));
  EXPECT_EQ(json(1, {"replay", "out"})["results"][0]["status"], "still fails");
}

TEST_F(Verdicts, InputsAreFoundWhereGuessesAreNeverInBounds) {
  for (
      StringRef program : {
          R"(func.func @main(%m: memref<?x?xi32>, %n: index, %k: index) -> i32 {
                %c0 = arith.constant 0 : index
                %c1 = arith.constant 1 : index
                %none = arith.constant 0 : i32
                %first = memref.load %m[%n, %k] : memref<?x?xi32>
                %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %first) -> i32 {
                  %row = affine.apply affine_map<(i)[k] -> (i * 37 + k - 211)>(%i)[%k]
                  %x = memref.load %m[%row, %i] : memref<?x?xi32>
                  %t = arith.addi %s, %x : i32
                  scf.yield %t : i32
                }
                %shifted = affine.apply affine_map<()[k] -> (k - 211)>()[%k]
                %last = memref.load %m[%shifted, %c0] : memref<?x?xi32>
                %r = arith.addi %sum, %last : i32
                return %r : i32
              })",
          R"(func.func @main(%x: tensor<7x1xi32>, %at: tensor<7x1xindex>, %t: tensor<7xi32>) -> tensor<7xi32> {
                %r = tensor.scatter %x into %t[%at] scatter_dims([0]) unique
                  : (tensor<7x1xi32>, tensor<7xi32>, tensor<7x1xindex>) -> tensor<7xi32>
                return %r : tensor<7xi32>
              })"})
    transform(0, program, "--canonicalize");
}

TEST_F(Verdicts, AHoistedDivisionTraps) {
  for (StringRef op :
       {"arith.remui %a, %b : index",
        "affine.apply affine_map<()[a, b] -> (a mod b)>()[%a, %b]"})
    EXPECT_EQ(
        transform(1,
                  formatv(R"(func.func @main(%a: index, %b: index) -> index {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %r = scf.for %i = %c0 to %b step %c1 iter_args(%s = %a) -> index {{
          %m = {0}
          %t = arith.addi %s, %m : index
          scf.yield %t : index
        }
        return %r : index
      })",
                          op)
                      .str(),
                  "--loop-invariant-code-motion",
                  {"--input=7", "--input=0"})["verdict"],
        "wrong-result");
}

TEST_F(Verdicts, CheckSaysWhetherItProved) {
  constexpr StringRef kFoldable = R"(func.func @main(%x: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %r = arith.addi %x, %zero : i32
    return %r : i32 })";
  EXPECT_EQ(transform(0, kFoldable, "--canonicalize")["proved"], true);
  Json idle = transform(0, kFoldable, "--symbol-dce");
  EXPECT_EQ(idle["changed"], false);
  EXPECT_EQ(idle["proved"], false);
  write("a.mlir", R"(func.func @main(%x: memref<300xi32>, %y: i32) {
    linalg.fill ins(%y : i32) outs(%x : memref<300xi32>)
    return })");
  EXPECT_THAT(run({"check", "a.mlir", "--target=transforms",
                   "--passes=--convert-linalg-to-loops"})
                  .output,
              HasSubstr("only run"));
}

TEST_F(Verdicts, NothingTestedIsNoConclusion) {
  transform(3, kIdentity, "--transform-interpreter");
  transform(0, kIdentity, "--transform-interpreter --cse");
  EXPECT_THAT(
      transform(3, kIdentity, "gpu.module(cse)")["message"].get<std::string>(),
      HasSubstr("no gpu.module"));
  expectRefusal(
      {"check", "a.mlir", "--target=transforms", "--passes=fnuc.func(cse)"},
      "no op 'fnuc.func'");
  expectRefusal({"check", "a.mlir", "--target=opt", "--tool", kMlirOpt,
                 "--passes=func.fnuc(cse)"},
                "no op 'func.fnuc'");
}

TEST_F(Verdicts, ACampaignCountsWhatEachPassDid) {
  auto campaign = [](int status, StringRef passes, StringRef out) {
    return json(status, {"fuzz", "--target=transforms", "--passes", passes,
                         "--runs=12", "--seed=1", "--out", out});
  };
  EXPECT_EQ(campaign(3, "--transform-interpreter", "declines")["passes"],
            Json::parse(R"({"transform-interpreter":
              {"ran": 12, "changed": 0, "declined": 12, "judged": 0, "proved": 0}})"));
  EXPECT_EQ(campaign(3, "--symbol-dce", "idle")["verdicts"]["pass"], 12);
  Json works = campaign(0, "--symbol-dce --cse", "works");
  EXPECT_GT(works["passes"]["cse"]["proved"], 0);
  EXPECT_EQ(works["passes"]["cse"]["judged"], works["tested"]);
  EXPECT_THAT(
      run({"report", "works", "--format=html"}).output,
      HasSubstr("<td><code>symbol-dce</code><td>12<td>0<td>0<td>0<td>0"));
  EXPECT_EQ(json(0, {"merge", "idle", "works",
                     "--out=both"})["passes"]["symbol-dce"]["ran"],
            24);
}

TEST_F(Verdicts, ABugThatWasFixedAndComesBackIsNew) {
  auto night = [](int status, StringRef script) {
    writeTool(script);
    return json(status,
                {"fuzz", "--target=opt", "--tool=./tool", "--passes=--cse",
                 "--runs=12", "--seed=1", "--no-reduce", "--out=out"});
  };
  constexpr StringRef kCrash = "kill -SEGV $$";
  night(1, kCrash);
  night(0, kCrash);
  json(0, {"merge", "out", "--out=all"});
  night(0, ":");
  EXPECT_EQ(findingsIn("out").front()["fixed"], true);
  EXPECT_EQ(night(1, kCrash)["findings"], 1);
  EXPECT_EQ(json(0, {"merge", "out", "--out=all"})["new_findings"], 1);
  EXPECT_FALSE(findingsIn("out").front().contains("fixed"));
  night(0, kCrash);
}

TEST_F(Verdicts, ABrokenPreconditionIsTheProgramsFault) {
  constexpr const char *kFrame = R"(!m = memref<2x3xf32>
    func.func @main(%m: !m, %v: vector<2xf32>) -> vector<2xf32> {{
      %c0 = arith.constant 0 : index
      %c2 = arith.constant 2 : index
      %on = arith.constant dense<true> : vector<2xi1>
      %f = arith.constant 1.0 : f32
      {0}
      return %v : vector<2xf32>
    })";
  for (auto [ops, cause] : std::vector<std::pair<const char *, const char *>>{
           {"%at = arith.constant dense<[0, 4]> : vector<2xi32>\n"
            "%r = vector.gather %m[%c0, %c0][%at], %on, %v : !m, "
            "vector<2xi32>, "
            "vector<2xi1>, vector<2xf32> into vector<2xf32>",
            "out of bounds"},
           {"%at = arith.constant dense<1> : vector<2xi32>\n"
            "vector.scatter %m[%c0, %c0][%at], %on, %v : !m, vector<2xi32>, "
            "vector<2xi1>, vector<2xf32>",
            "write to one element"},
           {"vector.maskedstore %m[%c0, %c2], %on, %v : !m, vector<2xi1>, "
            "vector<2xf32>",
            "out of bounds"},
           {"memref.store %f, %m[%c0, %c2] {alignment = 16} : !m",
            "not aligned"},
           {"%a, %b = memref.distinct_objects %m, %m : !m, !m", "overlap"},
           {"%c = bufferization.clone %m : !m to !m\nmemref.store %f, %m[%c0, "
            "%c0] : !m",
            "cloned"},
           {"%a = bufferization.to_tensor %m restrict : !m to tensor<2x3xf32>\n"
            "%b = bufferization.to_tensor %m restrict : !m to tensor<2x3xf32>",
            "restrict"},
           {"%t = tensor.splat %f : tensor<3xf32>\n"
            "%at = arith.constant dense<0> : tensor<2x1xindex>\n"
            "%r = tensor.gather %t[%at] gather_dims([0]) unique : "
            "(tensor<3xf32>, "
            "tensor<2x1xindex>) -> tensor<2xf32>",
            "not unique"}})
    EXPECT_THAT(transform(3, formatv(kFrame, ops).str(), "--canonicalize",
                          {"--input=2x3xf32=1", "--input=2xf32=2"})["message"]
                    .get<std::string>(),
                HasSubstr(cause));
  transform(3, R"(func.func @main(%v: vector<1xf32>, %x: f32) -> f32 {
      %r = vector.reduction <mul>, %v, %x fastmath<nnan> : vector<1xf32> into f32
      return %r : f32 })",
            "--canonicalize", {"--input=1xf32=2", "--input=nan"});
}

TEST_F(Verdicts, AVectorSizeBindsWhereverItComesFrom) {
  constexpr const char *kProgram = R"(!op = !transform.any_op
    func.func @main(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {{
      %three = arith.constant 3 : index
      %r = linalg.copy ins(%a : tensor<?xi32>) outs(%b : tensor<?xi32>) -> tensor<?xi32>
      return %r : tensor<?xi32>
    }
    module attributes {{transform.with_named_sequence} {{
      transform.named_sequence @__transform_main(%root: !op {{transform.readonly}) {{
        %copy = transform.structured.match ops{{["linalg.copy"]} in %root : (!op) -> !op
        %handle = transform.structured.match ops{{["arith.constant"]} in %root : (!op) -> !op
        %param = transform.param.constant 3 : i64 -> !transform.param<i64>
        transform.structured.vectorize %copy vector_sizes {0}
        transform.yield
      }
    })";
  for (auto [sizes, extent] :
       {std::pair("[%handle] : !op, !op", "--input=4xi32=1"),
        {"[%param] : !op, !transform.param<i64>", "--input=4xi32=1"},
        {"[3] {assume_dynamic_dims_match_vec_sizes} : !op",
         "--input=2xi32=1"}}) {
    std::string program = formatv(kProgram, sizes);
    check(0, program,
          {"--target=transforms", "--input=3xi32=1", "--input=3xi32=2"});
    EXPECT_EQ(
        check(3, program, {"--target=transforms", extent, extent})["verdict"],
        "undefined-input");
  }
}

TEST_F(Verdicts, AnEmptyValueMayHaveHugeSizes) {
  write("a.mlir", R"(func.func @main(%n: index) -> index {
    %c0 = arith.constant 0 : index
    %t = tensor.empty(%n, %n) : tensor<?x?x0xi8>
    %flat = tensor.collapse_shape %t [[0, 1], [2]] : tensor<?x?x0xi8> into tensor<?x0xi8>
    %size = tensor.dim %flat, %c0 : tensor<?x0xi8>
    return %size : index })");
  EXPECT_EQ(json(0, {"eval", "a.mlir", "--input=1000000"})["results"][0],
            "index=1000000000000");
}

TEST_F(Verdicts, ElidedWeightsAreNoFinding) {
  EXPECT_EQ(check(3, R"(func.func @main(%a: tensor<2xi32>) -> tensor<2xi32> {
      %w = arith.constant dense_resource<weights> : tensor<2xi32>
      %r = arith.addi %a, %w : tensor<2xi32>
      return %r : tensor<2xi32> })",
                  {"--device=emulator"})["verdict"],
            "unsupported");
}

TEST_F(Verdicts, AMalformedOpIsBlamedOnItsMaker) {
  write("edit.sed",
        "s/output_shape \\[%arg1, 2\\]/output_shape [%arg1, %two]/;"
        "s/.*tensor.expand_shape/%two = arith.constant 2 : index\\n&/");
  writeTool("text=$(echo \"$text\" | sed -f edit.sed)");
  Json answer = check(
      1, R"(func.func @main(%t: tensor<?xf32>, %n: index) -> tensor<?x2xf32> {
      %r = tensor.expand_shape %t [[0, 1]] output_shape [%n, 2] : tensor<?xf32> into tensor<?x2xf32>
      return %r : tensor<?x2xf32> })",
      {"--target=opt", "--tool=./tool", "--passes=--cse --one-shot-bufferize"});
  EXPECT_EQ(answer["blame"]["pass"], "cse");
  EXPECT_EQ(answer["blame"]["noticed_by"], "one-shot-bufferize");
}

TEST_F(Verdicts, TheEditBenchmarkPrintsItsShare) {
  ToolRun measured = execute({SHAPEFUZZ_BIN_DIR "/shapefuzz-edit-benchmark",
                              "--programs=10", "--model-edits=0"});
  EXPECT_EQ(measured.status, 0) << measured.errors;
  EXPECT_THAT(measured.output,
              testing::ContainsRegex("\nall( +[0-9]+){4} +[0-9.]+%"));
}

} // namespace
} // namespace shapefuzz
