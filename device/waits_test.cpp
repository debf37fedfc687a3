// Operations that are in flight, and the bindings that a kernel is held to.

#include "core/memory_file.h"
#include "device/bindings.h"
#include "device/trial/kernel_runner.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>
#include <numeric>

namespace shapefuzz::trial {
namespace {

using ::testing::HasSubstr;

/// Two waves run `text`, whose lines end in semicolons, and each thread stores
/// `$0`. `$1` points to its dword of the input, and `$2` to that of a thread of
/// the other wave. `$3` and `$4` are the same in LDS. `$5` is the input.
Outcome runAssembly(Chip chip, llvm::StringRef text) {
  std::vector<int32_t> input(128);
  std::iota(input.begin(), input.end(), 1000);
  std::string body =
      "%partner = xor i32 %tid, " + std::to_string(waveSize(chip)) + R"(
    %own = getelementptr i32, ptr %in, i32 %tid
    %other = getelementptr i32, ptr %in, i32 %partner
    %slot = getelementptr i32, ptr addrspace(3) @lds, i32 %tid
    %across = getelementptr i32, ptr addrspace(3) @lds, i32 %partner
    %result = call i32 asm sideeffect ")" +
      llvm::join(llvm::split(text, ';'), "\\0A") +
      R"(", "=&v,v,v,v,v,s,~{v20},~{v21},~{s20},~{s21},~{memory}"(ptr %own, ptr %other, ptr addrspace(3) %slot, ptr addrspace(3) %across, ptr %in)
    store i32 %result, ptr %mine)";
  return runModule(kernelModule(body), chip,
                   {2 * waveSize(chip), 1, bytesOf(input), 512});
}

/// It is right as it stands, and a race without what is in braces.
struct Needed {
  Chip chip;
  llvm::StringRef text;
  const char *message;
};

TEST(Waits, AreNeededBeforeAUseAndBeforeABarrier) {
  const char *early = "a register is used with no wait";
  const char *crossing = "no wait before the barrier";
  const Needed all[] = {
      {kGfx942, "global_load_dword $0, $1, off;{s_waitcnt vmcnt(0)}", early},
      {kGfx942,
       "global_load_dword v20, $1, off;global_load_dword v21, $2, off;"
       "s_waitcnt vmcnt(1);{s_waitcnt vmcnt(0)};v_add_u32 $0, v20, v21",
       early},
      // The load would land on the move.
      {kGfx942,
       "global_load_dword $0, $1, off;{s_waitcnt vmcnt(0)};v_mov_b32 $0, 1;"
       "s_waitcnt vmcnt(0)",
       early},
      // Scalar loads return in any order.
      {kGfx942,
       "s_load_dword s20, $5, 0;s_load_dword s21, $5, 4;s_waitcnt lgkmcnt(1);"
       "{s_waitcnt lgkmcnt(0)};v_mov_b32 $0, s20",
       early},
      // RDNA counts stores apart.
      {kGfx1100,
       "global_load_b32 $0, $1, off;global_store_b32 $1, $3, off;"
       "s_waitcnt vmcnt(1);{s_waitcnt vmcnt(0)}",
       early},
      {kGfx1201,
       "s_load_b32 s20, $5, 0;s_wait_dscnt 0;{s_wait_kmcnt 0};v_mov_b32 $0, "
       "s20",
       early},
      {kGfx1201,
       "global_load_b32 $0, $1, off;s_wait_loadcnt_dscnt 0x100;"
       "{s_wait_loadcnt_dscnt 1}",
       early},
      {kGfx942,
       "ds_write_b32 $3, $3;{s_waitcnt lgkmcnt(0)};s_barrier;ds_read_b32 $0, "
       "$4;"
       "s_waitcnt lgkmcnt(0)",
       crossing},
      {kGfx1100,
       "global_load_b32 $0, $2, off;{s_waitcnt vmcnt(0)};s_barrier;"
       "s_waitcnt vmcnt(0);global_store_b32 $1, $3, off",
       crossing},
      {kGfx1100,
       "global_store_b32 $1, $3, off;{s_waitcnt_vscnt null, 0};s_barrier;"
       "global_load_b32 $0, $2, off;s_waitcnt vmcnt(0)",
       crossing},
      // A wait between the halves of a barrier comes too late.
      {kGfx1201,
       "ds_store_b32 $3, $3;{s_wait_dscnt 0};s_barrier_signal -1;s_wait_dscnt "
       "0;"
       "s_barrier_wait -1;ds_load_b32 $0, $4;s_wait_dscnt 0",
       crossing},
      {kGfx950,
       "v_readfirstlane_b32 s20, $3;s_mov_b32 m0, s20;"
       "global_load_lds_dword $1, off;{s_waitcnt vmcnt(0)};ds_read_b32 $0, $3;"
       "s_waitcnt lgkmcnt(0)",
       "LDS is used with no wait"},
      {kGfx950,
       "v_readfirstlane_b32 s20, $3;s_mov_b32 m0, s20;"
       "global_load_lds_dword $1, off;{s_waitcnt vmcnt(0)};s_barrier;"
       "s_waitcnt vmcnt(0);ds_read_b32 $0, $4;s_waitcnt lgkmcnt(0)",
       crossing},
  };
  for (auto [chip, text, message] : all) {
    SCOPED_TRACE(text.str());
    auto [before, rest] = text.split('{');
    auto [wait, after] = rest.split('}');
    EXPECT_EQ(runAssembly(chip, (before + wait + after).str()).message, "");
    Outcome without = runAssembly(chip, (before + after).str());
    EXPECT_EQ(without.verdict, Verdict::Race);
    EXPECT_THAT(without.message, HasSubstr(message));
  }
}

TEST(Waits, AreNotNeededWhereNoResultCanChange) {
  const std::pair<Chip, const char *> all[] = {
      {kGfx942,
       "global_load_dword v20, $1, off;v_mov_b32 v21, v20;v_mov_b32 $0, 1;"
       "s_waitcnt vmcnt(0)"},
      {kGfx942, "global_load_dword $0, $1, off;global_load_dword $0, $2, off;"
                "s_waitcnt vmcnt(0)"},
      // A wave sees its own store, and so does one that shares its cache.
      {kGfx1100, "ds_store_b32 $3, $3;ds_load_b32 $0, $3;s_waitcnt lgkmcnt(0)"},
      {kGfx942, "global_store_dword $1, $3, off;s_barrier;"
                "global_load_dword $0, $2, off;s_waitcnt vmcnt(0)"},
      {kGfx1100, "global_load_b32 $0, $1, off;s_barrier;s_waitcnt vmcnt(0)"}};
  for (auto [chip, text] : all)
    EXPECT_EQ(runAssembly(chip, text).message, "") << text;
}

TEST(Waits, HangAtABarrierThatWasNotSignalled) {
  EXPECT_EQ(runAssembly(kGfx1201, "s_barrier_wait -1;v_mov_b32 $0, 0").verdict,
            Verdict::Hang);
}

TEST(Bindings, HoldAKernelWhereStrayingCanChangeAResult) {
  MemoryFile file(toJson(KernelBindings{"k", {}, {{0, 4, 12}, {1, 0, 16}}}));
  setenv(bindingsFileVariable, file.path().c_str(), /*replace=*/1);
  llvm::scope_exit unset([] { unsetenv(bindingsFileVariable); });
  auto run = [](uint32_t threads, const std::string &value) {
    return runModule(kernelModule(R"(
      %from = getelementptr i32, ptr %in, i32 %tid
      %read = load volatile i32, ptr %from
      %first = icmp eq i32 %tid, 0
      %selected = select i1 %first, i32 0, i32 %read
      store i32 )" + value + ", ptr %mine"),
                     kGfx942, {threads, 1, std::vector<uint8_t>(32), 32});
  };
  EXPECT_EQ(run(4, "%selected").uninitialised.at(0).begin, 16U);
  UninitialisedRange used = run(4, "%read").uninitialised.at(0);
  EXPECT_EQ(used.end, 4U);
  EXPECT_THAT(used.origin, HasSubstr("outside the kernel's bindings"));
  Outcome stored = run(5, "0");
  EXPECT_EQ(stored.verdict, Verdict::MemoryFault);
  EXPECT_THAT(stored.message, HasSubstr("outside the kernel's bindings"));
}

} // namespace
} // namespace shapefuzz::trial
