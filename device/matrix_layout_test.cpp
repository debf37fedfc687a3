// Holds MFMA, SMFMAC and WMMA against the places that AMD's calculator gives
// for their elements. SHAPEFUZZ_MATRIX_LAYOUTS names another file of samples.

#include "device/trial/kernel_compiler.h"
#include "device/trial/kernel_runner.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

namespace shapefuzz::trial {
namespace {

using llvm::StringRef;
using Words = llvm::SmallVector<StringRef, 6>;

/// Each lane has this many bytes for each of A, B, C and the indices, and for
/// D.
constexpr unsigned operandBytes = 128;

struct Form {
  Chip chip;
  unsigned lanes;
  StringRef mnemonic, inputRegisters, outputRegisters, modifiers;
  std::vector<Words> samples;

  bool isSparse() const { return mnemonic.starts_with("v_smfmac"); }
  /// CDNA2 puts it right after the sizes.
  StringRef typeOfB() const {
    StringRef name = mnemonic;
    name.consume_back("_1k");
    StringRef last = name.rsplit('_').second;
    return last.contains('x') ? last.rsplit('x').second.ltrim("0123456789")
                              : last;
  }
  StringRef typeOfA() const {
    return typeOfB() == "fp8" || typeOfB() == "bf8"
               ? mnemonic.drop_back(strlen("_fp8")).rsplit('_').second
               : typeOfB();
  }
  StringRef outputType() const {
    return mnemonic.drop_front(strlen("v_")).split('_').second.split('_').first;
  }
};

std::vector<Form> parseForms(StringRef text) {
  std::vector<Form> forms;
  for (StringRef line : llvm::split(text.trim(), '\n')) {
    Words words;
    llvm::SplitString(line, words);
    words.resize(6);
    if (std::optional<Chip> chip = parseChip(words[0]))
      forms.push_back({*chip, static_cast<unsigned>(std::stoi(words[1].str())),
                       words[2], words[3], words[4], words[5]});
    else if (words[0] != "#")
      forms.back().samples.push_back(words);
  }
  return forms;
}

uint64_t encode(Chip chip, StringRef type, int value) {
  bool isFnuz = chip == kGfx942;
  if (type.starts_with("i"))
    return value;
  return llvm::APFloat(
             type == "f16"    ? llvm::APFloat::IEEEhalf()
             : type == "bf16" ? llvm::APFloat::BFloat()
             : type == "fp8"  ? (isFnuz ? llvm::APFloat::Float8E4M3FNUZ()
                                        : llvm::APFloat::Float8E4M3FN())
             : type == "bf8"  ? (isFnuz ? llvm::APFloat::Float8E5M2FNUZ()
                                        : llvm::APFloat::Float8E5M2())
             : type == "f32"  ? llvm::APFloat::IEEEsingle()
                              : llvm::APFloat::IEEEdouble(),
             value)
      .bitcastToAPInt()
      .getZExtValue();
}

/// Puts `bits` at each "lane:bit" of `places`, in one operand's bytes.
void place(uint8_t *operand, StringRef places, uint64_t bits) {
  for (StringRef place : llvm::split(places, ',')) {
    auto [lane, bit] = place.split(':');
    unsigned first = std::stoi(bit.str());
    uint8_t *byte = operand + std::stoi(lane.str()) * operandBytes + first / 8;
    for (uint64_t rest = bits << first % 8; rest; rest >>= 8)
      *byte++ |= rest;
  }
}

std::string moduleOf(const Form &form) {
  auto type = [](StringRef registers) {
    return registers == "1" ? "i32" : "<" + registers.str() + " x i32>";
  };
  return kernelModule(
      llvm::formatv(R"(
    %pa = getelementptr [{4} x [{5} x i8]], ptr %in, i32 0, i32 %tid
    %pb = getelementptr [{4} x [{5} x i8]], ptr %in, i32 1, i32 %tid
    %pc = getelementptr [{4} x [{5} x i8]], ptr %in, i32 2, i32 %tid
    %pi = getelementptr [{4} x [{5} x i8]], ptr %in, i32 3, i32 %tid
    %pd = getelementptr [{5} x i8], ptr %out, i32 %tid
    %a = load {2}, ptr %pa
    %b = load {6}, ptr %pb
    %c = load {3}, ptr %pc
    %indices = load i32, ptr %pi
    %d = call {3} asm "{0} $0, $1, $2, ${7} {1}", "=v,v,v,0,v"({2} %a, {6} %b, {3} %c, i32 %indices)
    store [{5} x i8] zeroinitializer, ptr %pd
    store {3} %d, ptr %pd)",
                    form.mnemonic, form.modifiers, type(form.inputRegisters),
                    type(form.outputRegisters), form.lanes, operandBytes,
                    type(form.isSparse() ? "4" : form.inputRegisters),
                    form.isSparse() ? 4 : 3)
          .str(),
      form.lanes == 64 ? wave64 : "");
}

TEST(MatrixLayout, MatchesAmdsCalculator) {
  const char *chosen = std::getenv("SHAPEFUZZ_MATRIX_LAYOUTS");
  auto file = llvm::MemoryBuffer::getFile(
      chosen ? chosen
             : SHAPEFUZZ_SOURCE_DIR "/device/testing/matrix_layouts.txt");
  ASSERT_TRUE(file);
  std::vector<Form> forms = parseForms((*file)->getBuffer());
  ASSERT_FALSE(forms.empty());

  for (const Form &form : forms) {
    SCOPED_TRACE(form.mnemonic.str());
    auto codeObject = compileKernels(moduleOf(form), form.chip, 1);
    ASSERT_TRUE(static_cast<bool>(codeObject))
        << llvm::toString(codeObject.takeError());
    ASSERT_FALSE(form.samples.empty());
    size_t bytes = form.lanes * operandBytes;
    for (const Words &sample : form.samples) {
      std::vector<uint8_t> input(4 * bytes), expected(bytes);
      place(&input[0], sample[0], encode(form.chip, form.typeOfA(), 2));
      place(&input[bytes], sample[1], encode(form.chip, form.typeOfB(), 3));
      place(&input[2 * bytes], sample[2],
            encode(form.chip, form.outputType(), 1));
      if (form.isSparse())
        place(&input[3 * bytes], sample[3], std::stoi(sample[4].str()));
      place(expected.data(), sample[2],
            encode(form.chip, form.outputType(), 7));
      Outcome outcome = runCodeObject(
          *codeObject, form.chip,
          {.threads = form.lanes, .input = input, .outputBytes = bytes});
      ASSERT_TRUE(outcome.output == expected)
          << llvm::join(sample, " ") << outcome.message;
    }
  }
}

} // namespace
} // namespace shapefuzz::trial
