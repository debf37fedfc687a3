#include "process/child_process.h"
#include "process/crash.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using testing::ElementsAre;

Death deathOf(llvm::function_ref<void()> body) {
  ChildProcess child([&](Channel) { body(); });
  EXPECT_FALSE(child.channel().receive());
  return child.reap();
}

TEST(Crash, AnAbortKeepsItsSignalAndNamesItsCaller) {
  Death death = deathOf([] { llvm::report_fatal_error("no way"); });
  EXPECT_EQ(death.signal, SIGABRT);
  EXPECT_EQ(death.lastWords, "LLVM ERROR: no way");
  ASSERT_FALSE(death.frames.empty());
  EXPECT_EQ(death.frames.front(), "llvm::report_fatal_error");
}

TEST(Crash, AFaultNamesTheLibrarysFunction) {
  Death death = deathOf([] {
    llvm::StringRef unmapped(reinterpret_cast<const char *>(8),
                             8); // NOLINT(performance-no-int-to-ptr)
    _exit(llvm::Regex::isLiteralERE(unmapped));
  });
  EXPECT_EQ(death.signal, SIGSEGV);
  ASSERT_FALSE(death.frames.empty());
  EXPECT_THAT(death.frames.front(), testing::StartsWith("llvm::"));
}

TEST(Crash, AnExitHasNoFrames) {
  EXPECT_THAT(deathOf([] { _exit(3); }).frames, testing::IsEmpty());
}

TEST(Crash, ASanitizersSummaryOutlivesItsLegend) {
  Death death = deathOf([] {
    llvm::errs() << "==7==ERROR: AddressSanitizer: heap-use-after-free\n"
                    "SUMMARY: AddressSanitizer: heap-use-after-free in f()\n"
                    "Shadow bytes around the buggy address:\n==7==ABORTING\n";
    _exit(1);
  });
  EXPECT_EQ(death.lastWords,
            "SUMMARY: AddressSanitizer: heap-use-after-free in f()");
}

TEST(Crash, AToolsDumpLosesItsHandlerAndAddresses) {
  EXPECT_THAT(framesOfLlvmDump(R"(Stack dump:
0.	Program arguments: opt
0  libLLVM.so 0x00007fd249ab8786 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 54
1  libLLVM.so 0x00007fd249ab94f4
2  libc.so.6  0x00007fd24465a050
3  libc.so.6  0x00007fd24465b472 abort + 211
4  libMLIR.so 0x00007fd25048d870
5  libMLIR.so 0x00007fd253d270cb bool mlir::Op<a<b>>::fold(c<d>&) const + 267
)"),
              ElementsAre("libMLIR.so+0x870", "mlir::Op::fold"));
}

} // namespace
} // namespace shapefuzz
