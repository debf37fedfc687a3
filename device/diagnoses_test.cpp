// What the emulator reports, and what it must not.

#include "device/trial/kernel_runner.h"

#include <gmock/gmock.h>

namespace shapefuzz::trial {
namespace {

using ::testing::ContainsRegex;

/// The input is 256 dwords of zero, and the output 256 uninitialised ones.
struct Scenario {
  const char *name;
  uint32_t threads;
  uint32_t blocks;
  std::string body;
  Verdict verdict = Verdict::Pass;
  /// Of the message; with a pass, of the origin of the output's first dword,
  /// which must otherwise be initialised.
  const char *pattern = nullptr;
};

std::string barrier() {
  return R"(
    fence syncscope("workgroup") release
    call void @llvm.amdgcn.s.barrier()
    fence syncscope("workgroup") acquire
  )";
}

/// `%slot` is this thread's dword of LDS, and `%across` that of another wave.
std::string slots() {
  return R"(
    %slot = getelementptr i32, ptr addrspace(3) @lds, i32 %tid
    %partner = xor i32 %tid, 64
    %across = getelementptr i32, ptr addrspace(3) @lds, i32 %partner
  )";
}

/// `%garbage` is read from the upper half of the output.
std::string garbage(const std::string &type) {
  return "%far = getelementptr i32, ptr %mine, i32 128\n%garbage = load " +
         type + ", ptr %far\n";
}

std::vector<Scenario> faults() {
  return {
      {"ReadPastTheEnd", 8, 1, R"(
         %index = add i32 %tid, 251
         %from = getelementptr i32, ptr %in, i32 %index
         %value = load i32, ptr %from
         store i32 %value, ptr %mine)",
       Verdict::MemoryFault,
       "read of 4 bytes at address 0x[0-9a-f]+400, at offset 1024 of an "
       "allocation of 1024 bytes: `(global|flat)_load.*` at k.0x.*, lane 5"},
      {"WriteBeforeTheStart", 2, 1, R"(
         %to = getelementptr i8, ptr %mine, i32 -1
         store i8 1, ptr %to)",
       Verdict::MemoryFault, "write of 1 bytes .* offset -1 of .* lane 0"},
      {"WildPointer", 1, 1, R"(
         %to = load ptr addrspace(1), ptr %in
         store i32 1, ptr addrspace(1) %to)",
       Verdict::MemoryFault, "address 0x0, outside every allocation"},
      {"OutsideLds", 257, 1,
       slots() + "store volatile i32 1, ptr addrspace(3) %slot",
       Verdict::MemoryFault,
       "LDS address 0x400, outside the 1024 bytes of LDS: `ds_.* lane 0"},
      {"OutsideScratch", 64, 1, R"(
         %array = alloca [4 x i32], addrspace(5)
         %index = mul i32 %tid, 100
         %to = getelementptr i32, ptr addrspace(5) %array, i32 %index
         store volatile i32 1, ptr addrspace(5) %to)",
       Verdict::MemoryFault, "scratch address .* lane 1"},
      {"WriteToArguments", 1, 1, R"(
         %arguments = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
         %address = ptrtoint ptr addrspace(4) %arguments to i64
         %zero = load i64, ptr %in
         %sum = add i64 %address, %zero
         %to = inttoptr i64 %sum to ptr addrspace(1)
         store volatile i32 1, ptr addrspace(1) %to)",
       Verdict::MemoryFault, "read-only"},
      {"WildJump", 1, 1,
       R"(call void asm sideeffect "s_setpc_b64 $0", "s"(i64 64))",
       Verdict::MemoryFault, "control goes to address 0x40"},
      {"UnknownInstruction", 1, 1,
       R"(call void asm sideeffect "v_cubeid_f32 v0, v0, v0, v0", ""())",
       Verdict::Unsupported, "does not implement v_cubeid_f32"},
      {"InvalidEncoding", 1, 1,
       R"(call void asm sideeffect ".long 0xffffffff", ""())",
       Verdict::Unsupported, "invalid_encoding 0xffffffff"},
      {"Trap", 1, 1, "call void @llvm.trap()", Verdict::WrongResult, "traps"},
      {"EndlessLoop", 128, 1,
       "br label %loop\nloop:\n" + barrier() + "br label %loop\nnever:",
       Verdict::Hang, "still running"},
  };
}

std::vector<Scenario> races() {
  std::string write = slots() + "store i32 %tid, ptr addrspace(3) %slot\n";
  std::string read = "%value = load i32, ptr addrspace(3) %across\nstore i32 "
                     "%value, ptr %mine\n";
  std::string readOther = R"(
    %other = getelementptr i32, ptr %out, i32 %block
    %value = load i32, ptr %other
    %next = getelementptr i32, ptr %other, i32 1
    store i32 %block, ptr %next
    store i32 %value, ptr %in)";
  // Reads its own dword and the next, as a masked load does, and adds to its
  // own.
  auto updateInPlace = [](const std::string &usesNext) {
    return R"(
      %own = getelementptr i32, ptr %in, i32 %block
      %pair = load <2 x i32>, ptr %own, align 4
      %kept = call <2 x i32> asm "", "=v,0"(<2 x i32> %pair)
      %index = zext i1 )" +
           usesNext + R"( to i32
      %value = extractelement <2 x i32> %kept, i32 %index
      %sum = add i32 %value, 1
      store i32 %sum, ptr %own
      store i32 0, ptr %out)";
  };
  // Swaps the first two dwords, taken as `a` and `b - 1`, if they are out of
  // order.
  std::string sortInPlace = R"(
    %second = getelementptr i32, ptr %in, i32 1
    %a = load i32, ptr %in
    call void asm sideeffect "", "v,~{memory}"(i32 %a)
    %stored = load i32, ptr %second
    %b = sub i32 %stored, 1
    %low = call i32 @llvm.smin(i32 %a, i32 %b)
    %high = call i32 @llvm.smax(i32 %a, i32 %b)
    %next = add i32 %high, 1
    store i32 %low, ptr %in
    call void asm sideeffect "", "v,~{memory}"(ptr %in)
    store i32 %next, ptr %second
    store i32 1, ptr %mine)";
  return {
      {"LdsWithoutBarrier", 128, 1, write + read, Verdict::Race,
       "write at LDS address 0x100 races with a read by another wave.*`ds_.* "
       "lane 0"},
      {"LdsWithBarrier", 128, 1, write + barrier() + read},
      {"LdsReusedWithoutBarrier", 128, 1,
       write + barrier() + read + "store i32 -1, ptr addrspace(3) %slot",
       Verdict::Race, "read at LDS address 0x0 races with a write"},
      {"LdsReusedAfterBarrier", 128, 1,
       write + barrier() + read + barrier() +
           "store i32 -1, ptr addrspace(3) %slot"},
      {"LdsReadWithoutBarrierIsDropped", 128, 1, write + R"(
         %value = load i32, ptr addrspace(3) %across
         call void asm sideeffect "", "v"(i32 %value)
         store i32 1, ptr %mine)"},
      {"WavesAddToOneDword", 128, 1, R"(
         %value = load i32, ptr %in
         %sum = add i32 %value, 1
         store i32 %sum, ptr %in)",
       Verdict::Race, "races with a write by another wave"},
      {"LdsWithinAWave", 32, 1, write + R"(
         %neighbour = xor i32 %tid, 1
         %from = getelementptr i32, ptr addrspace(3) @lds, i32 %neighbour
         %value = load i32, ptr addrspace(3) %from
         store i32 %value, ptr %mine)"},
      {"WavesRepeatAWriteAndReadIt", 128, 1, R"(
         %zero = load i32, ptr %in
         %low = and i32 %tid, 31
         %to = getelementptr i32, ptr addrspace(3) @lds, i32 %low
         store i32 %low, ptr addrspace(3) %to
         %from = getelementptr i32, ptr addrspace(3) @lds, i32 %zero
         %value = load i32, ptr addrspace(3) %from
         store i32 %value, ptr %mine)"},
      {"WorkgroupsWriteOtherValues", 1, 2, "store i32 %block, ptr %out",
       Verdict::Race,
       "races with a write by another workgroup.*workgroup .1, 0, 0."},
      {"WorkgroupsWriteTheSameValue", 64, 3, "store i32 7, ptr %mine"},
      {"WorkgroupReadsAnothersWrite", 1, 2, readOther, Verdict::Race,
       "read at address .* write by another workgroup"},
      {"WorkgroupsWriteNeighbouringBytes", 1, 4, R"(
         %to = getelementptr i8, ptr %out, i32 %block
         %byte = trunc i32 %block to i8
         store i8 %byte, ptr %to)"},
      {"WideReadDropsWhatAnotherWrites", 1, 3, updateInPlace("false")},
      {"WideReadUsesWhatAnotherWrites", 1, 3, updateInPlace("true"),
       Verdict::Race,
       "write at address .* races with a read by another workgroup"},
      {"LanesWriteOtherValues", 8, 1, "store i32 %tid, ptr %out", Verdict::Race,
       "races with a write by another lane"},
      {"OnlyAMiddleLaneWritesAnotherValue", 8, 1, R"(
         %odd = icmp eq i32 %tid, 3
         %value = zext i1 %odd to i32
         store i32 %value, ptr %out)",
       Verdict::Race, "another lane"},
      {"LanesWriteOtherValuesThatNothingReads", 8, 1, R"(
         store i32 %tid, ptr addrspace(3) @lds
         call void asm sideeffect "", "v,~{memory}"(ptr addrspace(3) @lds)
         store i32 1, ptr %mine)"},
      // The second finds them in order if it runs after the first.
      {"WavesSortInPlace", 128, 1, sortInPlace, Verdict::Race, "another wave"},
      {"WorkgroupsSortInPlace", 1, 2, sortInPlace, Verdict::Race,
       "another workgroup"},
      {"WavesRaiseOneDwordToTheSameFloor", 128, 1, R"(
         %value = load i32, ptr %in
         %raised = call i32 @llvm.smax(i32 %value, i32 5)
         store i32 %raised, ptr %in
         store i32 1, ptr %mine)"},
      {"Atomics", 128, 3, R"(
         atomicrmw add ptr %in, i32 %tid monotonic
         store i32 0, ptr %out)"},
  };
}

std::vector<Scenario> uninitialised() {
  return {
      {"NeverWritten", 1, 1, "", Verdict::Pass, "nothing wrote these bytes"},
      {"ReachesAResult", 4, 1, garbage("float") + R"(
         %sum = fadd float %garbage, 1.0
         store float %sum, ptr %mine)",
       Verdict::Pass,
       "nothing wrote address 0x[0-9a-f]+200 before it was read by "
       "`(global|flat)_load.* lane 0"},
      {"ReachesAResultThroughLds", 128, 1,
       slots() + R"(
         %half = lshr i32 %tid, 1
         %to = getelementptr i32, ptr addrspace(3) @lds, i32 %half
         store i32 1, ptr addrspace(3) %to)" +
           barrier() + R"(
         %value = load i32, ptr addrspace(3) %across
         store i32 %value, ptr %mine)",
       Verdict::Pass, "nothing wrote LDS address 0x100 .*`ds_"},
      {"TimesZeroMayBeNan", 4, 1, garbage("float") + R"(
         %zero = load float, ptr %in
         %product = fmul float %garbage, %zero
         store float %product, ptr %mine)",
       Verdict::Pass, "nothing wrote"},
      {"ReachesAnAddress", 4, 1, garbage("i8") + R"(
         %to = getelementptr i8, ptr %mine, i8 %garbage
         store i8 0, ptr %to)",
       Verdict::WrongResult,
       "reaches an address: `.*_store.* lane 0; nothing wrote"},
      {"ReachesADivergentBranch", 4, 1, garbage("i32") + R"(
         %negative = icmp slt i32 %garbage, 0
         br i1 %negative, label %then, label %end
         then:
         store i32 1, ptr %mine
         br label %end
         end:)",
       Verdict::WrongResult, "reaches a branch.*; nothing wrote"},
      {"ReachesAUniformBranch", 1, 1, R"(
         %garbage = load i32, ptr %out
         %negative = icmp slt i32 %garbage, 0
         br i1 %negative, label %then, label %end
         then:
         store i32 1, ptr %in
         br label %end
         end:)",
       Verdict::WrongResult, "reaches a branch"},
      {"SteersABranchThatChangesNothing", 4, 1, garbage("i64") + R"(
         %negative = icmp slt i64 %garbage, 0
         br i1 %negative, label %then, label %end
         then:
         %dropped = load volatile i32, ptr %in
         br label %end
         end:
         store i32 1, ptr %mine)"},
      {"PicksALoadThatIsDropped", 4, 1, garbage("i8") + R"(
         %index = zext i8 %garbage to i32
         %from = getelementptr i32, ptr %in, i32 %index
         %dropped = load volatile i32, ptr %from
         store i32 1, ptr %mine)"},
      {"SelectedAway", 4, 1, garbage("i32") + R"(
         %zero = load i32, ptr %in
         %never = icmp ne i32 %zero, 0
         %value = select i1 %never, i32 %garbage, i32 5
         store i32 %value, ptr %mine)"},
      {"MaskedAway", 4, 1, garbage("i32") + R"(
         %zero = load i32, ptr %in
         %value = and i32 %garbage, %zero
         store i32 %value, ptr %mine)"},
      {"OnlyInTheUpperBitsOfAProduct", 4, 1, garbage("i64") + R"(
         %zero = load i64, ptr %in
         %amount = add i64 %zero, 32
         %high = shl i64 %garbage, %amount
         %value = or i64 %high, 3
         %square = mul i64 %value, %value
         %wide = getelementptr i64, ptr %out, i32 %tid
         store i64 %square, ptr %wide)"},
  };
}

class Diagnoses : public ::testing::TestWithParam<Scenario> {
  void SetUp() override {
    setenv("SHAPEFUZZ_EMULATOR_STEP_LIMIT", "100000", 1);
  }
  void TearDown() override { unsetenv("SHAPEFUZZ_EMULATOR_STEP_LIMIT"); }
};

void check(const Scenario &scenario, const Outcome &outcome) {
  ASSERT_EQ(toString(outcome.verdict).str(), toString(scenario.verdict).str())
      << outcome.message;
  std::string said = outcome.message;
  if (!outcome.uninitialised.empty() && outcome.uninitialised[0].begin < 4)
    said = outcome.uninitialised[0].origin;
  EXPECT_THAT(said, ContainsRegex(scenario.pattern ? scenario.pattern : "^$"));
}

TEST_P(Diagnoses, AreTheSameOnEachChipAndLevel) {
  const Scenario &scenario = GetParam();
  RunOptions options{scenario.threads, scenario.blocks,
                     std::vector<uint8_t>(1024), 1024};
  for (Chip chip : kAllChips)
    for (unsigned level : {0, 2}) {
      SCOPED_TRACE(toString(chip).str() + " at O" + std::to_string(level));
      check(scenario,
            runModule(kernelModule(scenario.body), chip, options, level));
    }
}

std::string nameOf(const ::testing::TestParamInfo<Scenario> &info) {
  return info.param.name;
}

INSTANTIATE_TEST_SUITE_P(Faults, Diagnoses, ::testing::ValuesIn(faults()),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(Races, Diagnoses, ::testing::ValuesIn(races()),
                         nameOf);
INSTANTIATE_TEST_SUITE_P(Uninitialised, Diagnoses,
                         ::testing::ValuesIn(uninitialised()), nameOf);

} // namespace
} // namespace shapefuzz::trial
