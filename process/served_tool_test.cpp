#include "process/served_tool.h"

#include "core/verdict.h"
#include "process/tool_run.h"

#include <csignal>
#include <gtest/gtest.h>
#include <unistd.h>

namespace shapefuzz {
namespace {

constexpr const char *kShell = "/bin/sh";

llvm::Expected<ToolRun> shell(llvm::StringRef script, int seconds = 60) {
  return runTool({kShell, "-c", script}, "input",
                 std::chrono::seconds(seconds));
}

pid_t parentOfTool() {
  return std::stoi(llvm::cantFail(shell("echo $PPID")).output);
}

TEST(ServedTool, RunsAsAFreshProcessDoes) {
  ServedTool served(kShell);
  EXPECT_NE(parentOfTool(), getpid());
  ToolRun run =
      llvm::cantFail(shell("cat; echo \"<$LD_PRELOAD>\" >&2; exit 3"));
  EXPECT_EQ(run.status, 3);
  EXPECT_EQ(run.output, "input");
  EXPECT_EQ(run.errors, "<>\n");
  EXPECT_EQ(takeVerdict(shell("kill -SEGV $$").takeError()).verdict,
            Verdict::Crash);
  EXPECT_EQ(takeVerdict(shell("while :; do :; done", 1).takeError()).verdict,
            Verdict::Hang);
  EXPECT_NE(parentOfTool(), getpid());
}

TEST(ServedTool, ItsDeathIsNoCrashOfTheTool) {
  ServedTool served(kShell);
  pid_t server = parentOfTool();
  ASSERT_NE(server, getpid());
  kill(server, SIGKILL);
  EXPECT_EQ(parentOfTool(), getpid());
}

} // namespace
} // namespace shapefuzz
