#include "core/report.h"
#include "process/messages.h"
#include "process/watchdog.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

TEST(Watchdog, BlamesTheCompilerOnlyWhileItRuns) {
  auto verdictOf = [](Phase phase, const Death &death) {
    ChildRecord record = WatchedChild(std::chrono::seconds(60), [&](Channel) {
                           enterPhase(phase);
                         }).finish();
    record.death = death;
    record.printed = death.lastWords;
    return record.explain().verdict;
  };
  EXPECT_EQ(verdictOf(Phase::Compiling, {SIGSEGV}), Verdict::Crash);
  EXPECT_EQ(verdictOf(Phase::Compiling, {SIGKILL}), Verdict::ToolError);
  EXPECT_EQ(verdictOf(Phase::Emulating, {SIGSEGV}), Verdict::ToolError);
  EXPECT_EQ(verdictOf(Phase::Proving, {SIGPROF}), Verdict::ToolError);
  EXPECT_EQ(verdictOf(Phase::OnHardware, {SIGALRM}), Verdict::Hang);
  EXPECT_EQ(verdictOf(Phase::OnHardware,
                      {SIGABRT, 0, "Memory access fault by GPU node-1"}),
            Verdict::MemoryFault);
}

TEST(Watchdog, KeepsWhatAChildDidBeforeItsTimeRanOut) {
  ChildRecord record =
      WatchedChild(std::chrono::milliseconds(20), [](Channel parent) {
        parent.send("started");
        enterPhase(Phase::Compiling, 3);
        notePattern("Spins");
        for (volatile bool forever = true; forever;) {
        }
      }).finish();
  EXPECT_EQ(record.explain().verdict, Verdict::Hang);
  EXPECT_THAT(record.messages, testing::ElementsAre("started"));
  EXPECT_EQ(record.step, 3U);
  EXPECT_EQ(record.pattern, "Spins");
}

TEST(Messages, CarryNestedValuesWhole) {
  Tensor tensor(*ElementType::parse("f16"), {2, 1});
  tensor.elements = {7, UINT64_MAX};
  Report sent{
      {.program = std::string("a\0b", 3),
       .runs = {{tensor}, {}},
       .schedule = {.configuration =
                        Configuration{kHost, Depth::Dispatches, {"", "--x"}}}},
      {.blame = Blame{.between = {{"a", "b"}},
                      .codegen = CodegenEvidence{.cpuIsRight = false}}}};
  using Message = std::pair<Report, std::map<std::string, double>>;
  auto [report, map] =
      decode<Message>(encode(Message{sent, {{"", 0.5}, {"b", -1}}}));
  EXPECT_EQ(report.tested, sent.tested);
  EXPECT_EQ(report.judgement.blame->between, sent.judgement.blame->between);
  EXPECT_EQ(report.judgement.blame->codegen->cpuIsRight, false);
  EXPECT_EQ(report.judgement.blame->codegen->otherChipIsRight, std::nullopt);
  EXPECT_THAT(map,
              testing::ElementsAre(std::pair("", 0.5), std::pair("b", -1)));
}

} // namespace
} // namespace shapefuzz
