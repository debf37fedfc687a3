#include "device/emulator/disassembler.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace shapefuzz::emulator {
namespace {

TEST(Disassembler, ReadsEachConstantOfAMultiplyAdd) {
  struct Example {
    Chip chip;
    std::vector<uint32_t> words;
    const char *text;
  };
  for (auto [chip, words, text] : std::vector<Example>{
           {kGfx942, {0x2e060081}, "v_fmamk_f32 v3, 1, {0:x}, v0"},
           {kGfx942, {0x30060081}, "v_fmaak_f32 v3, 1, v0, {0:x}"},
           {kGfx942, {0x48060081}, "v_madmk_f16 v3, 1, {0:x}, v0"},
           {kGfx942, {0x4a060081}, "v_madak_f16 v3, 1, v0, {0:x}"},
           {kGfx1100, {0x58060081}, "v_fmamk_f32 v3, 1, {0:x}, v0"},
           {kGfx1100, {0x5a060081}, "v_fmaak_f32 v3, 1, v0, {0:x}"},
           {kGfx1100, {0x6e060081}, "v_fmamk_f16 v3.l, 1, {0:x}, v0.l"},
           {kGfx1100, {0x70060081}, "v_fmaak_f16 v3.l, 1, v0.l, {0:x}"},
           {kGfx1201, {0xa2800201}, "s_fmaak_f32 s0, s1, s2, {0:x}"},
           {kGfx1201, {0xa3000201}, "s_fmamk_f32 s0, s1, {0:x}, s2"},
           {kGfx1100,
            {0xc8500081, 0x02000082},
            "v_dual_fmaak_f32 v2, 1, v0, {0:x} :: v_dual_mov_b32 v1, 2"}}) {
    words.emplace_back();
    for (uint32_t constant : {0x7f, 0x80, 0xc1, 0xf0, 0xff, 0x100, 0x7b81}) {
      words.back() = constant;
      std::optional<Disassembly> read = disassemble(
          chip, waveSize(chip),
          {reinterpret_cast<uint8_t *>(words.data()), 4 * words.size()});
      EXPECT_EQ(read.value().text, llvm::formatv(text, constant).str());
    }
  }
}

} // namespace
} // namespace shapefuzz::emulator
