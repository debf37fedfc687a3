// What random functions of one thread cannot reach or cannot judge: moves
// between lanes, 8-bit floats, approximations, modes and launch geometry.

#include "device/trial/kernel_compiler.h"
#include "device/trial/kernel_runner.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <gmock/gmock.h>
#include <numbers>
#include <numeric>
#include <random>

namespace shapefuzz::trial {
namespace {

using ::testing::ElementsAre;
using ::testing::ElementsAreArray;

/// Runs `body`, which makes `%result` from `%x`, with a thread for each value.
template <typename T>
std::vector<T> mapValues(Chip chip, const char *type, const std::string &body,
                         const std::vector<T> &values) {
  std::string module = kernelModule(llvm::formatv(R"(
    %first = mul i32 %block, 64
    %index = add i32 %first, %tid
    %from = getelementptr {0}, ptr %in, i32 %index
    %to = getelementptr {0}, ptr %out, i32 %index
    %x = load {0}, ptr %from
    {1}
    store {0} %result, ptr %to)",
                                                  type, body)
                                        .str());
  uint32_t threads = std::min<size_t>(values.size(), 64);
  Outcome outcome =
      runModule(module, chip,
                {threads, static_cast<uint32_t>(values.size() / threads),
                 bytesOf(values), values.size() * sizeof(T)});
  EXPECT_EQ(outcome.message, "");
  return outcome.as<T>();
}

std::string assembly(const std::string &text) {
  return "%result = call i32 asm \"" + text + "\", \"=v,v,0\"(i32 %x, i32 -1)";
}

TEST(Instructions, MoveBetweenLanes) {
  constexpr int kept = -1;
  struct Move {
    std::optional<Chip> chip;
    std::string body;
    int (*expected)(int lane);
  };
  auto dpp = [](const std::string &control) {
    return assembly("v_mov_b32_dpp $0, $1 " + control);
  };
  auto swizzle = [](const std::string &pattern) {
    return assembly("ds_swizzle_b32 $0, $1 offset:swizzle(" + pattern +
                    ")\\0As_waitcnt 0");
  };
  const Move moves[] = {
      {{},
       dpp("quad_perm:[1,0,3,3]"),
       [](int l) { return l % 4 == 3 ? l : l ^ 1; }},
      {{}, dpp("row_shl:2"), [](int l) { return l % 16 < 14 ? l + 2 : kept; }},
      {{},
       dpp("row_shr:3 bound_ctrl:1"),
       [](int l) { return l % 16 >= 3 ? l - 3 : 0; }},
      {{}, dpp("row_ror:1"), [](int l) { return l % 16 ? l - 1 : l + 15; }},
      {{},
       dpp("row_mirror bank_mask:0x1"),
       [](int l) { return l % 16 < 4 ? l / 16 * 16 + 15 - l % 16 : kept; }},
      {{},
       dpp("row_half_mirror row_mask:0x5"),
       [](int l) { return l % 32 < 16 ? l / 8 * 8 + 7 - l % 8 : kept; }},
      {{},
       assembly("v_xor_b32_dpp $0, $1, $1 quad_perm:[2,3,0,1]"),
       [](int) { return 2; }},
      {kGfx942, dpp("wave_rol:1"), [](int l) { return (l + 1) % 64; }},
      {kGfx942, dpp("row_newbcast:3"), [](int l) { return l / 16 * 16 + 3; }},
      {kGfx1100, dpp("dpp8:[1,2,3,4,5,6,7,0]"),
       [](int l) { return l / 8 * 8 + (l + 1) % 8; }},
      {kGfx1100,
       "%result = call i32 @llvm.amdgcn.permlanex16(i32 0, i32 %x, i32 "
       "u0x76543210, i32 u0xfedcba98, i1 false, i1 false)",
       [](int l) { return l ^ 16; }},
      {kGfx950,
       R"(%result = call i32 asm "v_mov_b32 $0, $1\0Av_permlane16_swap_b32 $0, $1", "=&v,v"(i32 %x))",
       [](int l) { return l & ~16; }},
      {kGfx950,
       R"(%result = call i32 asm "v_mov_b32 $0, $1\0Av_permlane32_swap_b32 $0, $1", "=&v,v"(i32 %x))",
       [](int l) { return l % 32; }},
      {{}, swizzle("SWAP,4"), [](int l) { return l ^ 4; }},
      {{}, swizzle("REVERSE,32"), [](int l) { return l ^ 31; }},
      {{}, swizzle("BROADCAST,8,5"), [](int l) { return l / 8 * 8 + 5; }},
      {{}, swizzle("QUAD_PERM,3,2,1,0"), [](int l) { return l ^ 3; }},
      {{},
       "%lane = xor i32 %x, 21\n%byte = shl i32 %lane, 2\n%result = call i32 "
       "@llvm.amdgcn.ds.bpermute(i32 %byte, i32 %x)",
       [](int l) { return l ^ 21; }},
      {kGfx942,
       "%byte = shl i32 %x, 2\n%next = add i32 %byte, 4\n%result = call i32 "
       "@llvm.amdgcn.ds.permute(i32 %next, i32 %x)",
       [](int l) { return (l + 63) % 64; }},
  };
  std::vector<int32_t> lanes(64);
  std::iota(lanes.begin(), lanes.end(), 0);
  for (const Move &move : moves)
    for (Chip chip : kAllChips)
      if (move.chip.value_or(chip) == chip &&
          (chip != kGfx1201 ||
           !llvm::StringRef(move.body).contains("s_waitcnt")))
        EXPECT_THAT(mapValues(chip, "i32", move.body, lanes),
                    ElementsAreArray(llvm::map_to_vector(lanes, move.expected)))
            << move.body;
}

// LLVM turns this atomic into a scan by DPP, permutes and lane reads of its own
// choosing, which gives prefix sums only if it and the emulator agree on them.
TEST(Instructions, RunLlvmsWaveScan) {
  std::string body = R"(
    %square = mul i32 %tid, %tid
    %total = addrspacecast ptr %in to ptr addrspace(1)
    %before = atomicrmw add ptr addrspace(1) %total, i32 %square monotonic
    store i32 %before, ptr %mine)";
  std::vector<int32_t> expected(100);
  for (int i = 1; i < 100; ++i)
    expected[i] = expected[i - 1] + (i - 1) * (i - 1);
  for (const auto &[chip, module] : {std::pair(kGfx942, kernelModule(body)),
                                     {kGfx1100, kernelModule(body)},
                                     {kGfx1100, kernelModule(body, wave64)}}) {
    std::string scan = llvm::cantFail(compileKernels(
        module, chip, 2, "function(amdgpu-atomic-optimizer<strategy=dpp>)"));
    ASSERT_NE(scan, llvm::cantFail(compileKernels(module, chip, 2)));
    EXPECT_EQ(runCodeObject(scan, chip, {100, 1, std::vector<uint8_t>(4), 400})
                  .as<int32_t>(),
              expected);
  }
}

TEST(Instructions, CrossTheHalvesOfAWideWaveOnlyBySwappingThem) {
  auto lastLane = [](const std::string &call) {
    return runModule(kernelModule("%moved = call i32 " + call +
                                      "\nstore i32 %moved, ptr %mine",
                                  wave64),
                     kGfx1100, {.threads = 64, .outputBytes = 256})
        .as<int32_t>()
        .at(63);
  };
  EXPECT_EQ(
      lastLane(
          R"(asm "ds_bpermute_b32 $0, $1, $2\0As_waitcnt 0", "=v,v,v"(i32 8, i32 %tid))"),
      34);
  EXPECT_EQ(lastLane("@llvm.amdgcn.permlane64(i32 %tid)"), 31);
}

TEST(Instructions, FindGarbageInFreshRegisters) {
  std::string readThenWrite =
      R"(%result = call i32 asm sideeffect "v_mov_b32 $0, v9\0Av_mov_b32 v9, 0", "=&v,~{v9}"())";
  for (Chip chip : kAllChips)
    EXPECT_THAT(
        mapValues(chip, "i32", readThenWrite, std::vector<int32_t>(128)),
        ::testing::Each(0x54545454));
}

TEST(Instructions, ConvertByteFloats) {
  auto widen = [](const std::string &body, uint32_t bits) {
    return mapValues<float>(kGfx942, "float",
                            "%bits = bitcast float %x to i32\n" + body,
                            {std::bit_cast<float>(bits)});
  };
  EXPECT_THAT(
      widen("%result = call float @llvm.amdgcn.cvt.f32.fp8(i32 %bits, i32 2)",
            0x7f0000),
      ElementsAre(240));
  EXPECT_THAT(widen(R"(
    %pair = call <2 x float> @llvm.amdgcn.cvt.pk.f32.bf8(i32 %bits, i1 true)
    %result = extractelement <2 x float> %pair, i32 1)",
                    0x81000000),
              ElementsAre(-0x1p-17F));
  // A tie goes to even, -0 is +0, and 0x80 is NaN.
  EXPECT_THAT(mapValues<uint32_t>(kGfx942, "i32", R"(
    %value = bitcast i32 %x to float
    %result = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %value, float 1.0, i32 7, i1 true))",
                                  {std::bit_cast<uint32_t>(1.0625F), 0x80000000,
                                   std::bit_cast<uint32_t>(300.0F)}),
              ElementsAre(0x40400007, 0x40000007, 0x40800007));
}

// The fraction of x * 2/pi, which the segments give without loss, holds sin x.
TEST(Instructions, ReduceHugeAngles) {
  std::vector<double> angles = {0x1p30, 0x1p100, 0x1p500, 0x1p1000};
  auto segment = [&](int index) {
    return mapValues(
        kGfx1100, "double",
        llvm::formatv(
            "%result = call double @llvm.amdgcn.trig.preop(double %x, i32 {0})",
            index),
        angles);
  };
  for (auto [x, high, low] : llvm::zip(angles, segment(0), segment(1))) {
    double scaled = x >= 0x1p945 ? x * 0x1p-128 : x;
    double quarters = std::fmod(scaled * high, 4) + scaled * low;
    EXPECT_NEAR(std::sin(quarters * std::numbers::pi / 2), std::sin(x), 1e-12)
        << x;
  }
}

/// Every pair of the format's extremes, then random bits.
template <typename T, typename Bits>
void checkDivision(const char *type) {
  using Limits = std::numeric_limits<T>;
  const T edges[] = {
      0,  Limits::denorm_min(), Limits::min() * T(0.7), Limits::min(),     1,
      -3, Limits::max() / 3,    Limits::max(),          Limits::infinity()};
  std::vector<std::array<T, 2>> pairs;
  for (T a : edges)
    for (T b : edges)
      pairs.push_back({a, b});
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat
  std::mt19937_64 random(1);
  while (pairs.size() < 1 << 16)
    pairs.push_back(
        {std::bit_cast<T, Bits>(random()), std::bit_cast<T, Bits>(random())});
  std::string vector = llvm::formatv("<2 x {0}>", type);
  std::string body =
      llvm::formatv("%y = shufflevector {0} %x, {0} poison, <2 x i32> <i32 1, "
                    "i32 0>\n%result = fdiv {0} %x, %y",
                    vector);
  for (Chip chip : kAllChips)
    for (auto [pair, actual] :
         llvm::zip(pairs, mapValues(chip, vector.c_str(), body, pairs))) {
      T expected = pair[0] / pair[1];
      ASSERT_TRUE(std::isnan(expected) ? std::isnan(actual[0])
                                       : std::bit_cast<Bits>(expected) ==
                                             std::bit_cast<Bits>(actual[0]))
          << std::hexfloat << pair[0] << " / " << pair[1] << " gave "
          << actual[0];
    }
}

TEST(Instructions, DivideAsTheHostDoes) {
  checkDivision<float, uint32_t>("float");
  checkDivision<double, uint64_t>("double");
}

TEST(Instructions, ApproximateTranscendentals) {
  const std::pair<std::string, double (*)(double)> functions[] = {
      {"exp", std::exp},   {"exp2", std::exp2}, {"log", std::log},
      {"log2", std::log2}, {"sin", std::sin},   {"cos", std::cos}};
  std::vector<float> values = {1e-40F, 1e-3F, 0.3F, 1, 2.5F, 9};
  for (Chip chip : kAllChips)
    for (const auto &[name, function] : functions)
      for (auto [x, actual] :
           llvm::zip(values, mapValues(chip, "float",
                                       "%result = call float @llvm." + name +
                                           "(float %x)",
                                       values)))
        EXPECT_NEAR(actual, function(x), 2e-6 * std::fabs(function(x)) + 1e-44)
            << name << " " << x;
}

TEST(Instructions, FlushDenormalsAsTheModeSays) {
  std::vector<float> values = {0x1p-130F, -0x1p-126F, 1};
  std::string halve = "%result = fmul float %x, 0.5";
  std::string flush = "call void @llvm.amdgcn.s.setreg(i32 2305, i32 0)\n";
  for (Chip chip : kAllChips) {
    EXPECT_THAT(mapValues(chip, "float", halve, values),
                ElementsAre(0x1p-131F, -0x1p-127F, 0.5F));
    EXPECT_THAT(mapValues(chip, "float", flush + halve, values),
                ElementsAre(0, 0, 0.5F));
  }
}

TEST(Instructions, ObeyModifiers) {
  struct Example {
    Chip chip;
    const char *text;
    uint32_t x, expected;
  };
  const Example examples[] = {
      {kGfx942,
       "v_add_u32_sdwa $0, sext($1), $1 dst_sel:BYTE_1 dst_unused:UNUSED_SEXT "
       "src0_sel:BYTE_3 src1_sel:BYTE_0",
       0xfb000002, 0xfffffd00},
      {kGfx942,
       "v_mov_b32_sdwa $0, $1 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE "
       "src0_sel:WORD_1",
       0x00120000, 0xff12ffff},
      {kGfx942, "v_add_f16 $0, 1.0, $1", 0x12343c00, 0x00004000},
      {kGfx942, "v_fma_f16 $0, $1, $1, 1.0 op_sel:[1,0,0,1]", 0x42004000,
       0x4700ffff},
      {kGfx942, "v_mad_f16 $0, $1, $1, -1.0", 0x4200, 0xffff4800},
      {kGfx942, "v_add_f32 $0, -|$1|, 4.0 div:2", 0x3f800000, 0x3fc00000},
      {kGfx942, "v_mul_f32 $0, $1, 4.0 clamp", 0x3f000000, 0x3f800000},
      {kGfx942, "v_dot4_i32_i8 $0, $1, $1, 1", 0xff02fd00, 15},
      {kGfx1100, "v_dot4_i32_iu8 $0, $1, $1, 0 neg_lo:[1,0,0]", 0xff,
       0xffffff01},
      {kGfx1100, "v_dot2_f32_f16 $0, $1, $1, 1.0", 0x42004000, 0x41600000},
      {kGfx1100, "v_dot2_f32_bf16 $0, $1, $1, 1.0", 0x40404000, 0x41600000},
      {kGfx950, "v_bitop3_b32 $0, $1, 12, 10 bitop3:0xca", 6, 12},
      {kGfx950, "v_ashr_pk_i8_i32 $0, $1, -16, 2", 1000, 0xfffffc7f},
      // 0x40 is 2 as E4M3FN, and 1 as E4M3FNUZ.
      {kGfx942, "v_cvt_f32_fp8 $0, $1", 0x40, 0x3f800000},
      {kGfx950, "v_cvt_f32_fp8 $0, $1", 0x40, 0x40000000},
      {kGfx1201, "v_cvt_f32_fp8_e64 $0, $1 byte_sel:2", 0x400000, 0x40000000},
      {kGfx1201, "v_cvt_f32_bf8 $0, $1", 0x7c, 0x7f800000},
      {kGfx950, "v_cvt_scalef32_f32_fp8 $0, $1, 4.0 op_sel:[1,0,0]", 0x4000,
       0x41000000},
      {kGfx950, "v_cvt_scalef32_pk_f16_fp4 $0, $1, 0.5 op_sel:[0,1,0]",
       0x00f20000, 0xc2003800},
      // 100 / 2 saturates to 6, and 4 / 2 is 2.
      {kGfx950, "v_cvt_scalef32_pk_fp4_f32 $0, $1, 4.0, 2.0 op_sel:[0,0,1,0]",
       0x42c80000, 0xffff47ff},
      {kGfx1201, "v_minimum_f32 $0, $1, 1.0", 0x7fc00000, 0x7fc00000},
      {kGfx1201, "v_min_num_f32 $0, $1, 1.0", 0x7fc00000, 0x3f800000},
      {kGfx1100, "v_sad_u8 $0, $1, 3, 1", 0x0a000001, 13},
      {kGfx1100,
       "v_pk_add_f16 $0, $1, 1.0 op_sel:[1,0] op_sel_hi:[0,0] neg_hi:[1,0]",
       0x42004000, 0xbc004400},
  };
  for (const Example &example : examples)
    EXPECT_THAT(mapValues<uint32_t>(example.chip, "i32", assembly(example.text),
                                    {example.x}),
                ElementsAre(example.expected))
        << example.text;
}

TEST(Instructions, IssuePairsAtOnce) {
  std::string swap = R"(
    %pair = call {i32, i32} asm "v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2", "={v2},={v3},0,1"(i32 1, i32 %x)
    %result = extractvalue {i32, i32} %pair, 1)";
  EXPECT_THAT(mapValues<int32_t>(kGfx1100, "i32", swap, {5}), ElementsAre(1));
}

TEST(Instructions, NegateAndSignMatrixOperands) {
  auto wmma = [](const std::string &text, const std::string &type,
                 uint32_t bits) {
    std::string body = llvm::formatv(R"(
      %d = call <8 x i32> asm "{0}", "=&v,v"({1} splat (i32 {2}))
      %result = extractelement <8 x i32> %d, i32 7)",
                                     text, type, bits);
    return mapValues(kGfx1100, "i32", body, std::vector<int32_t>(32)).at(31);
  };
  EXPECT_EQ(wmma("v_wmma_i32_16x16x16_iu8 $0, $1, $1, 2 neg_lo:[1,0,0]",
                 "<4 x i32>", ~0U),
            2 - 16 * 255);
  EXPECT_EQ(wmma("v_wmma_f32_16x16x16_f16 $0, $1, $1, 1.0 neg_lo:[1,0,1]",
                 "<8 x i32>", 0x42004000),
            std::bit_cast<int32_t>(8 * (9 - 4) - 1.0F));
}

TEST(Instructions, SeeTheGeometryOfTheLaunch) {
  std::string module = kernelModule(R"(
    %y = call i32 @llvm.amdgcn.workitem.id.y()
    %z = call i32 @llvm.amdgcn.workitem.id.z()
    %blockY = call i32 @llvm.amdgcn.workgroup.id.y()
    %blockZ = call i32 @llvm.amdgcn.workgroup.id.z()
    %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
    %counts = load <3 x i32>, ptr addrspace(4) %hidden, align 4
    %count = call i32 @llvm.vector.reduce.mul(<3 x i32> %counts)
    %to = getelementptr [3 x [2 x [4 x [3 x [7 x i32]]]]], ptr %out, i32 %blockZ, i32 %blockY, i32 %block, i32 %z, i32 %y, i32 %tid
    store i32 %count, ptr %to)");
  constexpr size_t elements = 5 * 3 * 2 * 4 * 3 * 7;
  for (Chip chip : kAllChips) {
    auto device = llvm::cantFail(openDevice(DeviceChoice::Emulator, chip));
    std::string codeObject = llvm::cantFail(compileKernels(module, chip, 2));
    DeviceAddress output = llvm::cantFail(device->allocate(4 * elements));
    auto pointer = llvm::to_vector<8>(bytesOf<DeviceAddress>({output}));
    ASSERT_EQ(
        llvm::toString(device->launch(
            {codeObject, "k", {2, 3, 5}, {7, 3, 4}, 0, {pointer, pointer}})),
        "");
    std::vector<uint8_t> bytes(4 * elements);
    EXPECT_TRUE(llvm::cantFail(device->download(output, bytes)).empty());
    EXPECT_EQ(bytes, bytesOf(std::vector<int32_t>(elements, 30)));
    device->release(output);
  }
}

} // namespace
} // namespace shapefuzz::trial
