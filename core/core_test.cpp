#include "core/npy.h"
#include "core/program.h"
#include "core/schedule.h"
#include "core/tensor_text.h"
#include "core/verdict.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

const ElementType kI32;

std::string show(llvm::Expected<Tensor> tensor) {
  return tensor ? formatTensor(*tensor) : toString(tensor.takeError());
}

std::string readBack(llvm::StringRef text) {
  return show(parseTensor(text, kI32));
}

TEST(SmallFloats, KeepEveryValueThroughTextAndNpy) {
  for (const char *name :
       {"f8E4M3", "f8E4M3FN", "f8E4M3FNUZ", "f8E4M3B11FNUZ", "f8E3M4", "f8E5M2",
        "f8E5M2FNUZ", "f8E8M0FNU", "f6E2M3FN", "f6E3M2FN", "f4E2M1FN"}) {
    Tensor all{*ElementType::parse(name)};
    for (uint64_t bits = 0; bits >> all.type.width == 0; ++bits)
      if (!std::isnan(all.type.toDouble(bits)))
        all.elements.push_back(bits);
    all.shape = {std::ssize(all.elements)};
    EXPECT_EQ(llvm::cantFail(parseTensor(formatTensor(all), kI32)), all)
        << name;
    EXPECT_EQ(llvm::cantFail(decodeNpy(encodeNpy(all), all.type)), all) << name;
  }
}

TEST(SmallFloats, RefuseValuesOfAKindThatTheyLack) {
  for (const char *text : {"f4E2M1FN=nan", "f4E2M1FN=7", "f8E4M3FN=inf",
                           "f8E8M0FNU=-1", "f8E8M0FNU=0"})
    EXPECT_THAT(readBack(text), HasSubstr("is not a value")) << text;
}

TEST(Tensors, PackTheFirstElementLowest) {
  Tensor nibbles = llvm::cantFail(parseTensor("3xi4=1 -1 2", kI32));
  std::string packed = packElements(nibbles);
  EXPECT_EQ(packed, "\xf1\x02");
  EXPECT_EQ(loadPacked(packed.data(), 1, nibbles.type), 15);
}

TEST(Programs, HoldOnlyWellFormedOpsOfLinalgExt) {
  auto context = createContext();
  auto parses = [&](const std::string &attributes) {
    return !llvm::errorToBool(
        parseProgram(
            R"(func.func @f(%x: tensor<4xi32>, %i: tensor<2x1xi32>, %o: tensor<2xi32>) {
      %0 = "iree_linalg_ext.gather"(%x, %i, %o) )" +
                attributes +
                R"( : (tensor<4xi32>, tensor<2x1xi32>, tensor<2xi32>) -> tensor<2xi32>
      return })",
            *context)
            .takeError());
  };
  EXPECT_TRUE(parses("{dimension_map = array<i64: 0>}"));
  EXPECT_FALSE(parses("{dimension_map = array<i64: 3>}"));
  EXPECT_FALSE(parses(""));
}

TEST(TensorText, ReadsEverySpelling) {
  EXPECT_EQ(readBack("2x3xi32=1 2 3 4 5 6"), "2x3xi32=[1 2 3][4 5 6]");
  EXPECT_EQ(readBack("2x1x2xi8=[[1,255]][[-128, 4]]"),
            "2x1x2xi8=[[1 -1]][[-128 4]]");
  EXPECT_EQ(readBack("3xf16=0.5"), "3xf16=0.5 0.5 0.5");
  EXPECT_EQ(readBack("3xf32=nan -inf 1e-3"), "3xf32=nan -inf 0.001");
  EXPECT_EQ(readBack("index=-20"), "index=-20");
  EXPECT_EQ(readBack("20"), "i32=20");
  EXPECT_EQ(readBack("0x4xbf16="), "0x4xbf16=");
}

TEST(TensorText, NamesWhatIsWrong) {
  EXPECT_EQ(readBack("2x3xi32=1 2"), "2x3xi32 takes 6 values, not 2");
  EXPECT_EQ(readBack("i8=256"), "'256' is not a value of type i8");
  EXPECT_EQ(readBack("f16=1e9"), "'1e9' is not a value of type f16");
  EXPECT_THAT(readBack("2x3=1"), HasSubstr("'2x3' is not a shape and type"));
  EXPECT_THAT(readBack("99999999999x99999999999xi8=1"), HasSubstr("more than"));
}

std::string npyFile(const std::string &header, const std::string &data) {
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header +
         data;
}

TEST(Npy, RoundTripsEveryType) {
  for (const char *text :
       {"2xi1=1 0", "2xi4=-8 7", "2x1xi16=[-3][4]", "index=-9", "2xbf16=1.5 -2",
        "2xf16=0.25 3", "f32=7", "1xf64=0.1", "0xi64="}) {
    Tensor tensor = llvm::cantFail(parseTensor(text, kI32));
    EXPECT_EQ(show(decodeNpy(encodeNpy(tensor), tensor.type)), text);
  }
}

TEST(Npy, WritesShapesAsPythonDoes) {
  for (auto [text, shape] : {std::pair{"i32=1", "(), }"},
                             {"5xi32=1", "(5,), }"},
                             {"2x3xi32=1", "(2, 3), }"}})
    EXPECT_THAT(encodeNpy(llvm::cantFail(parseTensor(text, kI32))),
                HasSubstr("'shape': "s + shape));
}

TEST(Npy, ReadsFortranOrderAndBigEndian) {
  EXPECT_EQ(
      show(decodeNpy(
          npyFile("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }",
                  "\1\4\2\5\3\6"),
          kI32)),
      "2x3xi8=[1 2 3][4 5 6]");
  EXPECT_EQ(
      show(decodeNpy(
          npyFile("{'descr': '>i2', 'fortran_order': False, 'shape': (1,), }",
                  "\1\2"),
          kI32)),
      "1xi16=258");
}

TEST(Npy, NamesWhatIsWrong) {
  EXPECT_EQ(show(decodeNpy("1,2,3", kI32)), "not a .npy file");
  EXPECT_THAT(show(decodeNpy("\x93NUMPY\1", kI32)), HasSubstr("cut short"));
  EXPECT_THAT(
      show(decodeNpy(npyFile("{'descr': '<c8', 'shape': (), }", ""), kI32)),
      HasSubstr("'c8'"));
  EXPECT_EQ(show(decodeNpy(npyFile("{'descr': '<i4', 'shape': (2,), }", "abc"),
                           kI32)),
            "2xi32 takes 8 bytes, but the file holds 3");
}

std::string normalize(llvm::StringRef passes) {
  llvm::Expected<Schedule> schedule = Schedule::parse(passes);
  return schedule ? schedule->str() : toString(schedule.takeError());
}

TEST(Schedule, ReadsFlagsAndPipelines) {
  EXPECT_EQ(normalize("--cse -tile=\"sizes=2,3 x=true\""),
            "builtin.module(cse,tile{sizes=2,3 x=true})");
  EXPECT_EQ(normalize("builtin.module(func.func(a, b{p={q,r}}), c)"),
            "builtin.module(func.func(a),func.func(b{p={q,r}}),c)");
  EXPECT_EQ(normalize("--pass-pipeline='builtin.module(a,b)'"),
            "builtin.module(a,b)");
  EXPECT_EQ(normalize("--pass-pipeline 'builtin.module(a)' --b"),
            "builtin.module(a,b)");
  EXPECT_EQ(normalize("canonicalize"), "builtin.module(canonicalize)");
}

TEST(Schedule, NamesWhatIsWrong) {
  EXPECT_THAT(normalize("builtin.module(cse"), HasSubstr("unbalanced '('"));
  EXPECT_THAT(normalize("cse)"), HasSubstr("unbalanced ')'"));
  EXPECT_THAT(normalize("cse{a=1"), HasSubstr("unbalanced '{'"));
  EXPECT_THAT(normalize("--tile=a=1 b=2"),
              HasSubstr("'b=2' is not a pass flag"));
}

TEST(Program, ErrorsNameThePlaceAndTheFunctions) {
  auto context = createContext();
  EXPECT_THAT(
      toString(parseProgram("\n  nonsense", *context, "a.mlir").takeError()),
      HasSubstr("a.mlir:2:3: "));
  Program program =
      llvm::cantFail(parseProgram("func.func @f() { return }", *context));
  EXPECT_EQ(toString(findFunction(*program, "main").takeError()),
            "the program defines no function @main; it has @f");
}

TEST(Verdict, AnErrorWithoutOneIsOurs) {
  EXPECT_EQ(takeVerdict(makeError(Verdict::Race, "x")).verdict, Verdict::Race);
  EXPECT_EQ(takeVerdict(llvm::createStringError("x")).verdict,
            Verdict::ToolError);
  for (Verdict verdict : allVerdicts())
    EXPECT_EQ(parseVerdict(toString(verdict)), verdict);
}

} // namespace
} // namespace shapefuzz
