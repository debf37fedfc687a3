#include "reports/known_bugs.h"
#include "reports/statistics.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char *kPad =
    "%p = tensor.pad %x low[1] high[0] {\n} : tensor<3xf32> to tensor<4xf32>\n";
constexpr const char *kSlice = "%s = tensor.extract_slice %x[0] [2] [1] : "
                               "tensor<3xf32> to tensor<2xf32>\n";
constexpr const char *kRead =
    "%v = vector.transfer_read %x[%i], %z : tensor<3xf32>, vector<2xf32>\n";
constexpr const char *kLoop = "scf.for %i = %a to %b step %c {\n}\n";

Report failure(Verdict verdict, Blame blame, std::string before,
               std::string after = "", std::string message = "") {
  return {{before},
          {.verdict = verdict,
           .message = std::move(message),
           .blame = std::move(blame),
           .before = before,
           .after = std::move(after)},
          {.compiler = "IREE 3.14.0 (abc)"}};
}

Report wrong(Blame blame, std::string before, std::string after = kRead) {
  return failure(Verdict::WrongResult, std::move(blame), std::move(before),
                 std::move(after));
}

Report crash(const char *pass, std::vector<std::string> frames,
             const char *message = "Segmentation fault") {
  Report report = failure(Verdict::Crash, {.pass = pass}, kPad, "", message);
  report.judgement.frames = std::move(frames);
  return report;
}

std::string signature(const Report &report) {
  return signatureOf(report.judgement);
}

TEST(Signature, KeepsTheIdsOfFormat1) {
  EXPECT_EQ(signature(wrong({.pass = "one-shot-bufferize"}, "")),
            "2de25bfdb874");
  EXPECT_EQ(signature(crash("canonicalize", {})), "7e70fa7e3636");
  EXPECT_EQ(signature(failure(Verdict::InvalidIr,
                              {.pass = "a", .pattern = "DropUnitDims"}, "")),
            "ffda4675e279");
}

TEST(Signature, GroupsCrashesByTheirTopFrames) {
  std::string first = signature(crash("a", {"f", "g", "h", "i"}));
  EXPECT_EQ(
      first,
      signature(crash("b", {"llvm::report_bad_alloc_error", "f", "g", "h", "j"},
                      "Aborted")));
  EXPECT_NE(first, signature(crash("a", {"f", "g", "j"})));
  // A damaged heap, the verifier and the pass manager do not say where the bug
  // is.
  EXPECT_EQ(signature(crash("a", {"f", "mlir::tensor::PadOp::verify"})),
            signature(crash("a", {})));
  EXPECT_EQ(signature(crash("a", {"f"}, "Aborted: free(): invalid pointer")),
            signature(crash("a", {"g"}, "Aborted: free(): invalid pointer")));
  EXPECT_NE(signature(crash("a", {"mlir::detail::OpToOpPassAdaptor::run"})),
            signature(crash("b", {"mlir::detail::OpToOpPassAdaptor::run"})));
}

TEST(Signature, GroupsRefusalsByTheirWords) {
  auto refusal = [](const char *pass, const char *message) {
    return signature(
        failure(Verdict::CompileFailure, {.pass = pass}, "", "", message));
  };
  EXPECT_EQ(
      refusal("a",
              "x.mlir:1:2: 'func.func' op uses 70000 bytes of shared memory"),
      refusal("b", "y.mlir:9:9: 'linalg.conv_2d_nhwc_hwcf' op uses 9 bytes of "
                   "shared memory"));
  EXPECT_NE(refusal("a", "'func.func' op uses too much memory"),
            refusal("a", "'func.func' op failed to distribute"));
}

TEST(Signature, GroupsCodeGenerationByPipelineAndEvidence) {
  auto codegen = [](Verdict verdict, CodegenEvidence evidence) {
    return signature(
        failure(verdict,
                {.stage = Stage::Codegen, .codegen = std::move(evidence)}, ""));
  };
  std::string first =
      codegen(Verdict::WrongResult, {"dispatch_0", "TileAndFuse", true, false});
  EXPECT_EQ(first, codegen(Verdict::MemoryFault,
                           {"dispatch_7", "TileAndFuse", true, false}));
  EXPECT_NE(first, codegen(Verdict::WrongResult,
                           {"dispatch_0", "VectorDistribute", true, false}));
  EXPECT_NE(first, codegen(Verdict::WrongResult,
                           {"dispatch_0", "TileAndFuse", true, true}));
}

TEST(Form, IgnoresExtentsTypesNamesAndSpelling) {
  Traits named = formOf({{R"(
    func.func @main(%a: tensor<2x3xf16>) {
      %e = tensor.empty() : tensor<2x2xf16>
      %m = linalg.matmul ins(%a, %b : tensor<2x3xf16>, tensor<3x2xf16>) outs(%e : tensor<2x2xf16>)
      // tensor.pad
      return
    })"}});
  EXPECT_THAT(named, ElementsAre("linalg.generic", "reduction"));
  EXPECT_EQ(named, formOf({{R"mlir(
    %0:2 = "linalg.generic"(%x) <{iterator_types = [#linalg.iterator_type<reduction>]}> ({
      %1 = "arith.muli"(%p, %q) : (i8, i8) -> i8
      "linalg.yield"(%1) : (i8) -> ()
    }) : (tensor<9xi8>) -> (tensor<i8>, tensor<i8>))mlir"}}));
}

TEST(Form, KeepsWhatABugMayNeed) {
  EXPECT_THAT(
      formOf({{"%0 = vector.mask %m { vector.transfer_read %x[%i] : "
               "tensor<?xi8> }"}}),
      ElementsAre("dynamic shape", "vector.mask", "vector.transfer_read"));
  EXPECT_THAT(formOf({{"%0 = arith.index_cast %x : index to i8"}}),
              ElementsAre("arith.index_cast"));
  Report report =
      wrong({.pass = "a"}, std::string(kPad) + kSlice,
            std::string(kRead) + "%7 = tensor.extract_slice %v[0] [2] [1] : "
                                 "tensor<3xf32> to tensor<2xf32>");
  EXPECT_THAT(
      formOf(report),
      ElementsAre("rewrites tensor.pad", "tensor.extract_slice", "tensor.pad"));
  EXPECT_THAT(effectOf(report.judgement), ElementsAre("vector.transfer_read"));
}

TEST(Fingerprint, JoinsOneBugsFacesAndNoTwoBugs) {
  Blame folder{.pass = "canonicalize", .folder = true};
  Blame pattern{.pass = "a", .pattern = "Fold<LoadOp>"};
  auto invalid = [](Blame blame, const char *message,
                    const char *after = kRead) {
    return failure(Verdict::InvalidIr, std::move(blame), kPad, after, message);
  };
  Report disputed = wrong(pattern, kPad);
  disputed.judgement.dispute = "a map divides";
  struct Pair {
    const char *what;
    Report one;
    Report other;
    bool isSame;
  } pairs[] = {
      {"two folders", wrong(folder, kPad), wrong(folder, kSlice), false},
      {"one folder, with an op to spare", wrong(folder, kPad),
       wrong(folder, std::string(kPad) + kSlice), true},
      {"a pattern's two verdicts", wrong(pattern, kPad),
       invalid(pattern, "bad"), true},
      {"a pattern's instances", wrong(pattern, kPad),
       wrong({.pass = "b", .pattern = "Fold<StoreOp>"}, kPad), true},
      {"a pattern on two ops", wrong(pattern, kPad), wrong(pattern, kSlice),
       false},
      {"a legal and a disputed input", wrong(pattern, kPad), disputed, false},
      {"a pass's two messages", invalid({.pass = "a"}, "bad"),
       invalid({.pass = "a"}, "worse"), true},
      {"two messages, of which one needs a dynamic shape",
       invalid({.pass = "a"}, "bad"),
       failure(Verdict::InvalidIr, {.pass = "a"},
               std::string(kPad) + "%e = tensor.empty(%n) : tensor<?xf32>",
               kRead, "worse"),
       false},
      {"a pass's two crashes", crash("a", {"f"}), crash("a", {"g"}), false},
      {"one transform in two passes", wrong({.pass = "a"}, kPad),
       wrong({.pass = "b"}, kPad), true},
      {"two transforms of one op", wrong({.pass = "a"}, kPad),
       wrong({.pass = "b"}, kPad, kLoop), false},
      {"two transforms with one message", invalid({.pass = "a"}, "bad"),
       invalid({.pass = "b"}, "bad", kLoop), false},
  };
  for (const auto &[what, one, other, isSame] : pairs) {
    EXPECT_EQ(isSameBug(fingerprintOf(one), fingerprintOf(other),
                        Strictness::Duplicate),
              isSame)
        << what;
    EXPECT_EQ(isSameBug(fingerprintOf(other), fingerprintOf(one),
                        Strictness::Duplicate),
              isSame)
        << what;
  }
}

TEST(Fingerprint, GroupsAlikeInEveryOrderAndJoinsNoTwoByAThird) {
  Blame folder{.pass = "canonicalize", .folder = true};
  std::array prints = {
      fingerprintOf(wrong(folder, kPad)), fingerprintOf(wrong(folder, kSlice)),
      fingerprintOf(wrong(folder, std::string(kPad) + kSlice))};
  const Fingerprint *pad = prints.data();
  std::array order = {pad, pad + 1, pad + 2};
  do {
    std::map<const Fingerprint *, size_t> groupOf;
    for (auto [print, group] : llvm::zip(order, groupByBug(order)))
      groupOf[print] = group;
    EXPECT_NE(groupOf[pad], groupOf[pad + 1]);
    EXPECT_EQ(groupOf[pad + 2], groupOf[pad + 1]);
  } while (std::ranges::next_permutation(order).found);
}

Finding reduced(const Report &report) {
  return {.original = report, .reduced = report, .reductionPending = false};
}

bool isKnown(const std::string &file, const Finding &finding) {
  return findKnownBug(llvm::cantFail(parseKnownBugs(file)), finding,
                      finding.fingerprint()) != nullptr;
}

std::string fileWith(const Report &report, const std::string &file = "") {
  return llvm::cantFail(
      addKnownBug(file, reduced(report), {"", "https://example.org/1"}));
}

TEST(KnownBugs, MatchOnFormAndVersionAndNeverOnAPassAlone) {
  Report pad = wrong({.pass = "a"}, kPad);
  std::string file = fileWith(pad);
  EXPECT_TRUE(isKnown(file, reduced(pad)));
  EXPECT_TRUE(
      isKnown("\xEF\xBB\xBF" + llvm::join(llvm::split(file, '\n'), "\r\n"),
              reduced(pad)));
  EXPECT_FALSE(isKnown(file, reduced(wrong({.pass = "a"}, kSlice))));
  EXPECT_FALSE(
      isKnown(fileWith(wrong({.pass = "a"}, std::string(kPad) + kSlice)),
              reduced(pad)));
  pad.setup.compiler = "IREE 3.15.0";
  EXPECT_FALSE(isKnown(file, reduced(pad)));
  EXPECT_TRUE(KnownBug{.compilers = {"IREE 3.1"}}.holdsFor("IREE 3.1.0"));
  EXPECT_FALSE(KnownBug{.compilers = {"IREE 3.1"}}.holdsFor("IREE 3.14.0"));
}

TEST(KnownBugs, MatchAnotherMessageOfAPassOnlyOnAnEqualForm) {
  auto invalid = [](const std::string &program, const char *message) {
    return failure(Verdict::InvalidIr, {.pass = "a"}, program, "", message);
  };
  std::string file = fileWith(invalid(kPad, "bad"));
  EXPECT_TRUE(isKnown(file, reduced(invalid(kPad, "worse"))));
  EXPECT_FALSE(
      isKnown(file, reduced(invalid(std::string(kPad) + kSlice, "worse"))));
}

TEST(KnownBugs, MatchAnUnreducedFindingOnlyByMoreThanItsPass) {
  std::string large = std::string(kPad) + kSlice + kLoop;
  Blame pattern{.pass = "a", .pattern = "P"};
  EXPECT_TRUE(isKnown(fileWith(wrong(pattern, kPad)),
                      {.original = wrong(pattern, large)}));
  EXPECT_FALSE(
      isKnown(fileWith(wrong(pattern, kPad)), reduced(wrong(pattern, large))));
  EXPECT_FALSE(isKnown(fileWith(wrong({.pass = "a"}, kPad)),
                       {.original = wrong({.pass = "a"}, large)}));
}

TEST(KnownBugs, MatchAFinerBlameOnlyFromALaterRevision) {
  Report finer = wrong({.pass = "a", .pattern = "P"}, kPad);
  Report coarse = wrong({.pass = "a"}, kPad, kLoop);
  EXPECT_FALSE(isKnown(fileWith(coarse), reduced(finer)));
  finer.setup.blameRevision = 2;
  EXPECT_TRUE(isKnown(fileWith(coarse), reduced(finer)));
  coarse.setup.blameRevision = 2;
  EXPECT_FALSE(isKnown(fileWith(coarse), reduced(finer)));
}

TEST(KnownBugs, GrowByLinkAndKeepWhatAUserWrote) {
  auto json = nlohmann::json::parse(fileWith(wrong({.pass = "a"}, kPad)));
  json["bugs"][0]["owner"] = "me";
  std::string file =
      fileWith(crash("a", {"f"}), fileWith(crash("a", {"f"}), json.dump()));
  json = nlohmann::json::parse(file);
  ASSERT_EQ(json["bugs"].size(), 1U);
  EXPECT_EQ(json["bugs"][0]["cases"].size(), 2U);
  EXPECT_EQ(json["bugs"][0]["owner"], "me");
  EXPECT_TRUE(isKnown(file, reduced(crash("b", {"f"}))));
}

TEST(KnownBugs, NameTheFaultOfABadFile) {
  std::pair<const char *, const char *> files[] = {
      {"{", "parse error at line 1"},
      {"[]", "no list \"bugs\""},
      {R"({"format_version": 9, "bugs": []})", "format version is 9"},
      {R"({"bugs": [3]})", "bug 1 is not an object"},
      {R"({"bugs": [{"name": "n"}]})", "bug 1 (n): \"link\" must be"},
      {R"({"bugs": [{"name": "n", "link": "l", "compilers": "IREE"}]})",
       "\"compilers\" must be a list"},
      {R"({"bugs": [{"name": "n", "link": "l", "compilers": ["c"], "cases": [{"verdict": "pass"}]}]})",
       "case 1: \"verdict\" must be"},
      {R"({"bugs": [{"name": "n", "link": "l", "compilers": ["c"], "cases": [{"verdict": "crash", "culprit": "cse"}]}]})",
       "case 1: \"form\" must be"},
  };
  for (auto [text, cause] : files)
    EXPECT_THAT(toString(parseKnownBugs(text).takeError()), HasSubstr(cause));
}

TEST(Statistics, KeepABoundedHistoryOfFeaturesAcrossResumes) {
  Statistics statistics;
  for (uint16_t feature = 0; feature < 2000; ++feature) {
    statistics.seconds = feature;
    statistics.reach({feature, 0});
  }
  statistics = llvm::cantFail(parseStatistics(toJson(statistics).dump()));
  statistics.reach({5, 1999});
  const std::vector<FeatureSample> &history = statistics.featureHistory;
  ASSERT_EQ(history.size(), kMaxFeatureSamples);
  EXPECT_EQ(history.front().features, 1U);
  for (auto [earlier, later] : llvm::zip(history, llvm::drop_begin(history)))
    EXPECT_LE(later.seconds - earlier.seconds, 3 * 2000 / kMaxFeatureSamples);
  statistics.reach({60000});
  EXPECT_EQ(history.back().features, 2001U);
}

} // namespace
} // namespace shapefuzz
