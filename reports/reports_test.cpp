#include "reports/report.h"
#include "reports/statistics.h"
#include "triage/signature.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace shapefuzz {
namespace {

using testing::HasSubstr;

Judgement finding(Verdict verdict, Blame blame, std::string message = "") {
  return {verdict, std::move(message), std::move(blame)};
}

TEST(Signature, IgnoresPlacesNumbersAndTypes) {
  auto invalid = [](const char *message) {
    return signatureOf(finding(Verdict::InvalidIr, {.pass = "a"}, message));
  };
  EXPECT_EQ(invalid("program:3:5: 'tensor.cast' op 'tensor<3x1xi32>' is not "
                    "[1, 2], dim #1"),
            invalid("program:40:1: 'tensor.cast' op 'tensor<?xf16>' is not "
                    "[7], dim #12"));
  EXPECT_NE(invalid("'tensor.cast' op is wrong"),
            invalid("'tensor.pad' op is wrong"));
}

TEST(Signature, FollowsTheFinestBlame) {
  auto wrong = [](Blame blame) {
    return signatureOf(finding(Verdict::WrongResult, std::move(blame)));
  };
  EXPECT_EQ(wrong({.pass = "a", .pattern = "P"}),
            wrong({.pass = "b", .pattern = "P"}));
  EXPECT_NE(wrong({.pass = "a", .pattern = "P"}),
            wrong({.pass = "a", .pattern = "Q"}));
  EXPECT_NE(wrong({.pass = "a"}), wrong({.pass = "b"}));
  EXPECT_EQ(wrong({.pass = "a", .scheduleStep = {{1, "tile"}}}),
            wrong({.pass = "a", .scheduleStep = {{4, "tile"}}}));
  EXPECT_NE(wrong({.pass = "a", .scheduleStep = {{1, "tile"}}}),
            wrong({.pass = "a", .scheduleStep = {{1, "pad"}}}));
}

TEST(Signature, JoinsTheOraclesButNotCrashesAndIgnoresPlantedFaults) {
  Judgement wrong = finding(Verdict::WrongResult, {.pass = "a"});
  EXPECT_EQ(signatureOf(wrong),
            signatureOf(finding(Verdict::IndexMismatch, {.pass = "a"})));
  EXPECT_NE(signatureOf(wrong),
            signatureOf(finding(Verdict::Crash, {.pass = "a"})));
  Judgement planted = wrong;
  planted.plantedFault = "fault";
  EXPECT_EQ(signatureOf(wrong), signatureOf(planted));
}

TEST(Report, LeavesOutWhatWasNotDemonstrated) {
  auto json = toJson(Report{{},
                            finding(Verdict::Race, {.stage = Stage::Backend,
                                                    .between = {{"a", "b"}}})});
  EXPECT_EQ(json["blame"].dump(), R"({"stage":"backend","between":["a","b"]})");
  EXPECT_FALSE(json.contains("planted_fault"));
  EXPECT_FALSE(json.contains("emulator_only"));
}

TEST(Report, KeepsOutsideTextAsText) {
  Report report{{},
                finding(Verdict::Crash, {.pass = "a"}, "bad \xFF byte"),
                {.flags = {"--tool=it's `x` $y"}}};
  std::string text = formatJson(toStoredJson(report));
  auto json = nlohmann::json::parse(text);
  EXPECT_EQ(json["message"], "bad \uFFFD byte");
  EXPECT_THAT(json["reproduce"].get<std::string>(),
              HasSubstr(R"( '--tool=it'\''s `x` $y' )"));
}

TEST(Statistics, SurviveBeingStored) {
  Statistics statistics;
  statistics.add({Verdict::Pass}, {.ops = 10,
                                   .runnable = true,
                                   .onDevice = true,
                                   .proofs = {3, 0, 1, 0.5}});
  statistics.add({Verdict::Crash}, {.ops = 99});
  statistics.add({Verdict::Pass}, {.ops = 20, .runnable = true});
  auto json = toJson(statistics);
  EXPECT_EQ(json["median_ops"], 20);
  EXPECT_EQ(json["runnable"], 2);
  EXPECT_EQ(json["on_device"], 1);
  EXPECT_EQ(statistics.formatVerdicts(), "2 pass, 1 crash");
  EXPECT_EQ(toJson(llvm::cantFail(parseStatistics(json.dump()))), json);
}

TEST(Statistics, RefuseWhatTheyCannotRead) {
  EXPECT_THAT(
      toString(parseStatistics(R"({"format_version": 99})").takeError()),
      HasSubstr("format version is 99"));
  EXPECT_THAT(toString(parseStatistics("{").takeError()),
              HasSubstr("parse error"));
}

} // namespace
} // namespace shapefuzz
