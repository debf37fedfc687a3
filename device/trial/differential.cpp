#include "device/trial/differential.h"

#include "device/trial/kernel_compiler.h"

#include "llvm/Support/FormatVariadic.h"

namespace shapefuzz::trial {

static uint64_t canonicalBits(const std::vector<uint8_t> &bytes, size_t offset,
                              ValueType type) {
  uint64_t bits = 0;
  std::memcpy(&bits, &bytes[offset], type.width / 8);
  bool isNan =
      type.isFloat() &&
      llvm::APFloat(type.format(), llvm::APInt(type.width, bits)).isNaN();
  return isNan ? ~uint64_t{0} : bits;
}

std::string firstDifference(const RandomFunction &function,
                            const std::vector<uint8_t> &expected,
                            const Outcome &actual) {
  if (actual.verdict != Verdict::Pass)
    return (toString(actual.verdict) + ": " + actual.message).str();
  for (auto [slot, type] : llvm::enumerate(function.outputs))
    for (unsigned thread = 0; thread < RandomFunction::threads; ++thread)
      for (unsigned i = 0; i < type.length; ++i) {
        size_t offset = thread * RandomFunction::outputRowBytes +
                        slot * RandomFunction::slotBytes + i * type.width / 8;
        uint64_t want = canonicalBits(expected, offset, type),
                 got = canonicalBits(actual.output, offset, type);
        auto range = llvm::partition_point(
            actual.uninitialised,
            [&](const UninitialisedRange &r) { return r.end <= offset; });
        bool isUninitialised = range != actual.uninitialised.end() &&
                               range->begin < offset + type.width / 8;
        if (want != got || isUninitialised)
          return llvm::formatv("result {0} ({1}), element {2}, thread {3}: "
                               "expected {4:x}, emulator {5:x} {6}",
                               slot, type.text(), i, thread, want, got,
                               isUninitialised ? range->origin : "");
      }
  return "";
}

llvm::Error compareWithGpu(Chip chip, unsigned functions) {
  for (unsigned seed = 1; seed <= functions; ++seed) {
    RandomFunction function = makeRandomFunction(seed);
    llvm::Expected<std::string> code =
        compileKernels(function.module(chip), chip, seed % 4);
    if (!code)
      return code.takeError();
    RunOptions options{.threads = RandomFunction::threads,
                       .input = function.input,
                       .outputBytes = RandomFunction::threads *
                                      RandomFunction::outputRowBytes};
    Outcome emulated = runCodeObject(*code, chip, options);
    options.device = DeviceChoice::Hip;
    Outcome real = runCodeObject(*code, chip, options);
    std::string difference =
        real.verdict == Verdict::Pass
            ? firstDifference(function, real.output, emulated)
            : real.message;
    if (!difference.empty())
      return llvm::createStringError("function " + llvm::Twine(seed) + ": " +
                                     difference);
  }
  return llvm::Error::success();
}

} // namespace shapefuzz::trial
