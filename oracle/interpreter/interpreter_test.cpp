#include "oracle/interpreter/interpreter.h"

#include "core/program.h"
#include "core/tensor_text.h"
#include "core/verdict.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "llvm/Support/Endian.h"

#include <gmock/gmock.h>
#include <random>

namespace shapefuzz::interpreter {
namespace {

using llvm::APFloat;

const ElementType kFloatTypes[] = {
    *ElementType::parse("f16"), *ElementType::parse("bf16"),
    *ElementType::parse("f32"), *ElementType::parse("f64")};

TEST(FloatArithmetic, RoundsAsAPFloatDoes) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed)
  for (ElementType type : kFloatTypes)
    for (int i = 0; i < 50000; ++i) {
      // Short significands make ties common.
      auto significand = static_cast<int32_t>(random()) >> random() % 28;
      double value = std::ldexp(significand, int(random() % 320) - 190);
      ASSERT_EQ(FloatFormat::of(type).round(value),
                type.toDouble(type.fromDouble(value)))
          << type.str() << " " << value;
    }
}

TEST(FloatArithmetic, NotesNansAndDenormalsInsideAProgram) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Program program = llvm::cantFail(parseProgram(R"(
    func.func @main(%a: f16, %b: f16, %c: f16) -> i1 {
      %0 = arith.divf %a, %b : f16
      %1 = math.powf %c, %b : f16
      %2 = arith.cmpf olt, %0, %1 : f16
      return %2 : i1
    })",
                                                *context));
  auto meets = [&](std::initializer_list<llvm::StringRef> numbers) {
    Inputs inputs;
    for (llvm::StringRef number : numbers)
      inputs.push_back(llvm::cantFail(parseTensor(number, kFloatTypes[0])));
    return llvm::cantFail(
               evaluate(llvm::cantFail(findFunction(*program, "main")), inputs))
        .metSpecialFloat;
  };
  EXPECT_FALSE(meets({"0", "2", "3"}));
  EXPECT_FALSE(meets({"inf", "2", "3"}));
  EXPECT_TRUE(meets({"0", "0", "3"}));
  EXPECT_TRUE(meets({"0.0001", "2", "3"}));
  EXPECT_TRUE(meets({"1", "2", "-3"}));
}

using Pairs = std::vector<std::pair<APFloat, APFloat>>;

/// A dot product as a compiler might compute it: in any order and grouping,
/// with some products fused.
APFloat reorderedDot(Pairs pairs, std::mt19937_64 &random) {
  llvm::shuffle(pairs.begin(), pairs.end(), random);
  std::vector<APFloat> sums(1 + random() % pairs.size(),
                            APFloat::getZero(pairs[0].first.getSemantics()));
  for (auto [a, b] : pairs) {
    APFloat &sum = sums[random() % sums.size()];
    if (random() % 2)
      a.fusedMultiplyAdd(b, sum, APFloat::rmNearestTiesToEven);
    else
      a = a * b + sum;
    sum = a;
  }
  return std::accumulate(sums.begin() + 1, sums.end(), sums.front());
}

/// An integer of up to `bits` bits, times 2 to a power down to `-spread`.
APFloat randomFloat(ElementType type, unsigned bits, unsigned spread,
                    std::mt19937_64 &random) {
  double value = std::ldexp(static_cast<int64_t>(random()) >> (63 - bits),
                            -int(random() % (spread + 1)));
  return {type.semantics(), llvm::APInt(type.width, type.fromDouble(value))};
}

Scalar scalarOf(const APFloat &value) {
  return Scalar::ofFloat(value.convertToDouble());
}

/// Counts the bounds that were put to the test, so that none is vacuous.
struct Tally {
  void check(const Scalar &ours, const APFloat &theirs, ElementType type) {
    if (!ours.isDefined())
      return;
    double distance = std::abs(ours.real() - theirs.convertToDouble());
    EXPECT_LE(distance, errorBound(ours, type)) << type.str();
    exact += errorBound(ours, type) == 0;
    differing += distance > 0;
  }
  int exact = 0;
  int differing = 0;
};

TEST(FloatArithmetic, BoundsHoldInEveryOrder) {
  std::mt19937_64 random(2); // NOLINT(bugprone-random-generator-seed)
  for (ElementType type : kFloatTypes) {
    Tally dots;
    Tally products;
    for (int trial = 0; trial < 4000; ++trial) {
      unsigned bits = 1 + random() % (FloatFormat::of(type).precision * 2 / 3);
      unsigned spread = random() % 2 * bits * 2;
      Pairs pairs;
      Scalar dot;
      Scalar product = Scalar::ofFloat(1);
      for (size_t count = 2 + random() % 12; pairs.size() < count;) {
        auto [a, b] =
            pairs.emplace_back(randomFloat(type, bits, spread, random),
                               randomFloat(type, bits, 0, random));
        Scalar term = multiplyFloats(scalarOf(a), scalarOf(b), type);
        dot = dependingOn(worseOf(dot, term),
                          [&] { return addFloats(dot, term, type); });
        product = dependingOn(product, [&] {
          return multiplyFloats(product, scalarOf(a), type);
        });
      }
      dots.check(dot, reorderedDot(pairs, random), type);
      APFloat backwards = APFloat::getOne(type.semantics());
      for (const auto &pair : llvm::reverse(pairs))
        backwards = backwards * pair.first;
      products.check(product, backwards, type);
    }
    for (const Tally &tally : {dots, products}) {
      EXPECT_GT(tally.exact, 100) << type.str();
      EXPECT_GT(tally.differing, 20) << type.str();
    }
  }
}

/// A device whose every kernel adds its second argument, a byte, to the first
/// element of its first, a memref of bytes.
class FakeDevice : public KernelLauncher {
public:
  llvm::Expected<DeviceAddress> allocate(uint64_t bytes) override {
    log.push_back("allocate " + std::to_string(bytes));
    memory.assign(bytes, std::nullopt);
    return kAddress;
  }
  void release(DeviceAddress) override { log.emplace_back("release"); }
  llvm::Error upload(DeviceAddress to, llvm::ArrayRef<uint8_t> bytes) override {
    log.push_back(
        llvm::formatv("upload {0} at {1}", bytes.size(), to - kAddress));
    llvm::copy(bytes, memory.begin() + (to - kAddress));
    return llvm::Error::success();
  }
  llvm::Expected<std::vector<UninitialisedRange>>
  download(DeviceAddress, llvm::MutableArrayRef<uint8_t> bytes) override {
    log.emplace_back("download");
    std::vector<UninitialisedRange> ranges;
    for (auto [i, byte] : llvm::enumerate(memory)) {
      bytes[i] = byte.value_or(0);
      if (!byte)
        ranges.push_back({i, i + 1, "nothing wrote it"});
    }
    return ranges;
  }
  llvm::Error launch(const KernelLaunch &launch) override {
    auto word = [&](size_t i) {
      return llvm::support::endian::read64le(launch.arguments[i].data());
    };
    log.push_back(llvm::formatv("{0} of {1}: size {2}, stride {3}",
                                launch.kernel, launch.codeObject, word(3),
                                word(4)));
    if (launch.arguments[5] == llvm::SmallVector<uint8_t>{0})
      return makeError(Verdict::MemoryFault, "a fault");
    *memory[word(1) - kAddress + word(2)] += launch.arguments[5][0];
    return llvm::Error::success();
  }
  std::string name() const override { return "fake"; }
  bool isEmulator() const override { return true; }

  std::vector<std::string> log;

private:
  static constexpr DeviceAddress kAddress = 4096;
  std::vector<std::optional<uint8_t>> memory;
};

class HostSide : public testing::Test {
protected:
  llvm::Expected<Evaluation> run(llvm::StringRef input) {
    return evaluate(llvm::cantFail(findFunction(*program, "main")),
                    llvm::cantFail(parseTensor(input, {})), {&device});
  }

  FakeDevice device;
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Program program = llvm::cantFail(parseProgram(R"(
    !view = memref<2xi8, strided<[1], offset: 1>>
    module attributes {gpu.container_module} {
      gpu.binary @code [#gpu.object<#rocdl.target, "ELF">]
      func.func @main(%x: i8) -> memref<3xi8> {
        %c1 = arith.constant 1 : index
        %m = memref.alloc() : memref<3xi8>
        %v = memref.subview %m[1] [2] [1] : memref<3xi8> to !view
        linalg.fill ins(%x : i8) outs(%v : !view)
        affine.for %i = 0 to 2 {
          gpu.launch_func @code::@add blocks in (%c1, %c1, %c1)
              threads in (%c1, %c1, %c1) args(%v : !view, %x : i8)
        }
        return %m : memref<3xi8>
      }
    })",
                                                *context));
};

TEST_F(HostSide, KeepsBuffersOnTheDevice) {
  Evaluation evaluation = llvm::cantFail(run("i8=5"));
  EXPECT_THAT(device.log, testing::ElementsAre("allocate 3", "upload 2 at 1",
                                               "add of ELF: size 2, stride 1",
                                               "add of ELF: size 2, stride 1",
                                               "download", "release"));
  Output expected =
      Output::exactly(llvm::cantFail(parseTensor("3xi8=0 15 5", {})));
  Comparison comparison = compare({{expected}}, evaluation);
  ASSERT_EQ(comparison.differing, 1U);
  EXPECT_EQ(
      comparison.first->str(),
      "result 0 at [0]: expected 0, got uninitialised (nothing wrote it)");
}

TEST_F(HostSide, PassesOnTheDevicesVerdict) {
  EXPECT_EQ(takeVerdict(run("i8=0").takeError()).verdict, Verdict::MemoryFault);
  EXPECT_EQ(device.log.back(), "release");
}

TEST_F(HostSide, RejectsInputsThatDoNotFit) {
  llvm::Error error = run("2xi8=1").takeError();
  EXPECT_FALSE(error.isA<VerdictError>());
  EXPECT_EQ(toString(std::move(error)), "input 0 is 2xi8, but @main takes i8");
}

} // namespace
} // namespace shapefuzz::interpreter
