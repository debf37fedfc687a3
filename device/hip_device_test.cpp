#include "device/diagnosis.h"
#include "device/hip_library.h"
#include "device/trial/kernel_compiler.h"
#include "device/trial/kernel_runner.h"

#include "llvm/Support/FileSystem.h"

#include <gmock/gmock.h>
#include <random>

namespace shapefuzz::trial {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string compileDoubler(Chip chip) {
  return llvm::cantFail(compileKernels(kernelModule(R"(
    %from = getelementptr i32, ptr %in, i32 %tid
    %value = load i32, ptr %from
    %doubled = shl i32 %value, 1
    store i32 %doubled, ptr %mine)"),
                                       chip, 2));
}

RunOptions threeValues() {
  return {
      .threads = 3, .input = bytesOf<int32_t>({1, -2, 30}), .outputBytes = 12};
}

std::unique_ptr<KernelLauncher> openEmulator(Chip chip) {
  return llvm::cantFail(openDevice(DeviceChoice::Emulator, chip));
}

void expectFailure(llvm::Error error, Verdict verdict,
                   const std::string &cause) {
  ASSERT_TRUE(static_cast<bool>(error)) << cause;
  VerdictError failure = takeVerdict(std::move(error));
  EXPECT_EQ(failure.verdict, verdict) << failure.text;
  EXPECT_THAT(failure.text, HasSubstr(cause));
}

TEST(HipDevice, RunsAllChipsInOneProcess) {
  for (Chip chip : kAllChips) {
    auto other = openEmulator(chip == kGfx942 ? kGfx1100 : kGfx942);
    EXPECT_THAT(
        runCodeObject(compileDoubler(chip), chip, threeValues()).as<int32_t>(),
        ElementsAre(2, -4, 60));
    expectFailure(other->launch({compileDoubler(chip), "k"}),
                  Verdict::ToolError,
                  "the code object is for " + toString(chip).str());
  }
}

TEST(HipDevice, WithoutAGpuHipFailsAndAutoEmulates) {
  if (llvm::sys::fs::exists("/dev/kfd"))
    GTEST_SKIP() << "this machine has an AMD GPU";
  // The emulator comes first, to show that it does not pass for the real one.
  EXPECT_EQ(openEmulator(kGfx942)->name(), "shapefuzz emulator (gfx942)");
  auto gpu = openDevice(DeviceChoice::Hip, kGfx942);
  ASSERT_FALSE(static_cast<bool>(gpu));
  EXPECT_THAT(
      llvm::toString(gpu.takeError()),
      HasSubstr("no gfx942 GPU: libamdhip64.so finds no GPU (hipError"));
  EXPECT_TRUE(
      llvm::cantFail(openDevice(DeviceChoice::Auto, kGfx1100))->isEmulator());
}

TEST(HipDevice, NamesWhatALibraryLacks) {
  EXPECT_THAT(llvm::toString(HipLibrary::load("libm.so.6").takeError()),
              HasSubstr("libm.so.6 has no hip"));
  EXPECT_THAT(
      llvm::toString(HipLibrary::load("/missing/libamdhip64.so").takeError()),
      HasSubstr("/missing/libamdhip64.so"));
}

TEST(HipDevice, RefusesLaunchesThatHardwareWould) {
  auto device = openEmulator(kGfx942);
  std::string codeObject = compileDoubler(kGfx942);
  decltype(KernelLaunch::arguments) two(2, llvm::SmallVector<uint8_t, 8>(8));
  const std::pair<KernelLaunch, const char *> refused[] = {
      {{codeObject, "other"}, "no kernel other"},
      {{codeObject, "k"}, "takes 16 bytes of arguments, not 0"},
      {{codeObject, "k", {1, 1, 1}, {33, 32, 1}, 0, two}, "1056 threads"},
      {{codeObject, "k", {1, 1, 1}, {1, 1, 1}, 70000, two},
       "70000 bytes of LDS"},
      {{"", "k"}, "malformed code object"},
      {{llvm::StringRef(codeObject).drop_back(), "k"},
       "malformed code object"}};
  for (const auto &[launch, cause] : refused)
    expectFailure(device->launch(launch), Verdict::ToolError, cause);
  EXPECT_EQ(llvm::toString(device->launch(
                {codeObject, "k", {0, 1, 1}, {1, 1, 1}, 0, two})),
            "");
}

TEST(HipDevice, ChecksCopies) {
  auto device = openEmulator(kGfx1100);
  DeviceAddress address = llvm::cantFail(device->allocate(8));
  std::vector<uint8_t> bytes(6);
  llvm::cantFail(device->upload(address + 4, {7, 8}));
  auto ranges = llvm::cantFail(device->download(address + 1, bytes));
  ASSERT_EQ(ranges.size(), 2U);
  EXPECT_THAT((std::array{ranges[0].begin, ranges[0].end, ranges[1].begin,
                          ranges[1].end}),
              ElementsAre(0, 3, 5, 6));
  EXPECT_EQ(bytes[4], 8);

  expectFailure(device->upload(address + 4, bytes), Verdict::MemoryFault,
                "offset 4 of an allocation of 8 bytes");
  device->release(address);
  expectFailure(device->download(address, bytes).takeError(),
                Verdict::MemoryFault, "outside every allocation");
  expectFailure(device->allocate(uint64_t{1} << 50).takeError(),
                Verdict::Unsupported, "cannot allocate");
}

TEST(HipDevice, SurvivesCorruptCodeObjects) {
  setenv("SHAPEFUZZ_EMULATOR_STEP_LIMIT", "2000", 1);
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat
  std::mt19937 random(1);
  std::set<Verdict> verdicts;
  for (Chip chip : kAllChips) {
    std::string intact = compileDoubler(chip);
    size_t end = intact.find(isCdna(chip) ? std::string("\0\0\x81\xbf", 4)
                                          : std::string("\0\0\xb0\xbf", 4));
    ASSERT_NE(end, std::string::npos) << "no s_endpgm";
    for (int i = 0; i < 1500; ++i) {
      std::string corrupt = intact;
      for (int changes = 0; changes < 3; ++changes)
        corrupt[i % 2 ? random() % corrupt.size() : end - random() % 40] =
            random();
      verdicts.insert(runCodeObject(corrupt, chip, threeValues()).verdict);
    }
  }
  unsetenv("SHAPEFUZZ_EMULATOR_STEP_LIMIT");
  EXPECT_THAT(verdicts, ::testing::IsSupersetOf(
                            {Verdict::Pass, Verdict::MemoryFault,
                             Verdict::Unsupported, Verdict::ToolError}));
}

TEST(HipDevice, RefusesEncodingsThatCrashLlvmsDisassembler) {
  for (std::string words : {"0xd0410004, 0x27c756ff", "0xd0df08ff, 0x00601d82",
                            "0xe066002a, 0xffc37b05", "0xe9d01357, 0xfffec010",
                            "0x12b164f9, 0x01873210"}) {
    Outcome outcome =
        runModule(kernelModule("call void asm sideeffect \".long " + words +
                               "\", \"\"()"),
                  kGfx942, {});
    EXPECT_THAT(outcome.message,
                HasSubstr("invalid_encoding " + words.substr(0, 10)));
  }
}

TEST(Diagnosis, SurvivesJson) {
  std::string line = toJsonLine({DiagnosisKind::Race, "a \"race\"",
                                 "ds_read_b32 v0, v1", 5, ~uint64_t{0}});
  EXPECT_EQ(
      line,
      R"({"address":18446744073709551615,"bytes":null,"instruction":"ds_read_b32 v0, v1","kind":"race","lane":5,"message":"a \"race\""})"
      "\n");
  EXPECT_EQ(toJsonLine(parseDiagnosis(line).value()), line);
  EXPECT_FALSE(parseDiagnosis(R"({"kind":"race"})"));
}

} // namespace
} // namespace shapefuzz::trial
