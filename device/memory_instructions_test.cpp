// Memory instructions at the ends of buffers and allocations, and into LDS.

#include "device/trial/kernel_runner.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

namespace shapefuzz::trial {
namespace {

using ::testing::ElementsAre;

TEST(Instructions, CheckBufferRangesByDword) {
  for (Chip chip : kAllChips) {
    std::string body = llvm::formatv(R"(
      %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %in, i16 0, i64 16, i32 {0})
      %target = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %out, i16 0, i64 20, i32 {0})
      %offset = mul i32 %tid, 8
      %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %source, i32 %offset, i32 4, i32 0)
      call void @llvm.amdgcn.raw.ptr.buffer.store(<2 x i32> %pair, ptr addrspace(8) %target, i32 %offset, i32 0, i32 0))",
                                     rawBufferFlags(chip));
    Outcome outcome = runModule(kernelModule(body), chip,
                                {64, 1, bytesOf<int32_t>({1, 2, 3, 4}), 20});
    EXPECT_THAT(outcome.as<int32_t>(), ElementsAre(2, 3, 4, 0, 0))
        << outcome.message;
  }
}

TEST(Instructions, LetOnlyAlignedLoadsRunPastTheEnd) {
  for (
      const char *load :
      {R"("s_load_dwordx4 $0, $1, {0}\0As_waitcnt 0", "=s,s")",
       R"("global_load_dwordx4 $0, $1, off offset:{0}\0As_waitcnt 0", "=v,v")"}) {
    auto loadFourAt = [&](unsigned offset) {
      return runModule(
          kernelModule("%four = call <4 x i32> asm " +
                       llvm::formatv(load, offset).str() +
                       "(ptr %in)\nstore <4 x i32> %four, ptr %out"),
          kGfx942, {1, 1, bytesOf<int32_t>({1, 2, 3}), 16});
    };
    Outcome aligned = loadFourAt(0);
    ASSERT_EQ(aligned.uninitialised.size(), 1U) << aligned.message;
    EXPECT_EQ(aligned.uninitialised[0].begin, 12U);
    EXPECT_EQ(loadFourAt(4).verdict, Verdict::MemoryFault);
    EXPECT_EQ(loadFourAt(16).verdict, Verdict::MemoryFault);
  }
}

TEST(Instructions, LetANarrowAtomicUseTheLastPartialDword) {
  std::string module = kernelModule(R"(
    %last = getelementptr i8, ptr %out, i32 4
    store volatile i8 1, ptr %last
    atomicrmw add ptr %last, i8 2 monotonic)");
  for (Chip chip : kAllChips) {
    Outcome outcome = runModule(module, chip, {.threads = 3, .outputBytes = 5});
    ASSERT_EQ(outcome.message, "");
    EXPECT_EQ(outcome.output[4], 7);
    EXPECT_EQ(outcome.uninitialised.back().end, 4U);
  }
}

TEST(Instructions, LoadStraightIntoLds) {
  auto run = [](const std::string &load) {
    std::string body = R"(
      %to = getelementptr i32, ptr addrspace(3) @lds, i32 10
      %offset = mul i32 %tid, 8
      )" + load + R"(
      %other = sub i32 3, %tid
      %from = getelementptr i32, ptr addrspace(3) %to, i32 %other
      %value = load i32, ptr addrspace(3) %from
      store i32 %value, ptr %mine)";
    return runModule(kernelModule(body), kGfx942,
                     {4, 1, bytesOf<int32_t>({1, 2, 3, 4, 5, 6, 7}), 16})
        .as<int32_t>();
  };
  EXPECT_THAT(run(R"(
    %global = addrspacecast ptr %in to ptr addrspace(1)
    %source = getelementptr i8, ptr addrspace(1) %global, i32 %offset
    call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %source, ptr addrspace(3) %to, i32 4, i32 0, i32 0))"),
              ElementsAre(7, 5, 3, 1));
  EXPECT_THAT(run(R"(
    %source = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr %in, i16 0, i64 24, i32 u0x27000)
    call void @llvm.amdgcn.raw.ptr.buffer.load.lds(ptr addrspace(8) %source, ptr addrspace(3) %to, i32 4, i32 %offset, i32 0, i32 0, i32 0))"),
              ElementsAre(0, 5, 3, 1));
}

TEST(Instructions, TransposeWhatTheyReadFromLds) {
  std::vector<int16_t> input(256), expected(256);
  for (int lane = 0; lane < 64; ++lane)
    for (int row = 0; row < 4; ++row) {
      input[4 * lane + row] = static_cast<int16_t>(4 * lane + row);
      expected[4 * lane + row] =
          static_cast<int16_t>(lane / 16 * 64 + 16 * row + lane % 16);
    }
  Outcome outcome = runModule(kernelModule(R"(
    %from = getelementptr i64, ptr %in, i32 %tid
    %slot = getelementptr i64, ptr addrspace(3) @lds, i32 %tid
    %to = getelementptr i64, ptr %out, i32 %tid
    %row = load i64, ptr %from
    store i64 %row, ptr addrspace(3) %slot
    %column = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64(ptr addrspace(3) %slot)
    store <4 x i16> %column, ptr %to)"),
                              kGfx950, {64, 1, bytesOf(input), 512});
  EXPECT_EQ(outcome.as<int16_t>(), expected) << outcome.message;
}

} // namespace
} // namespace shapefuzz::trial
