#include "core/files.h"
#include "core/memory_file.h"
#include "core/npy.h"
#include "core/program.h"
#include "core/schedule.h"
#include "core/tensor_text.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "process/vetting.h"
#include "llvm/Support/Endian.h"

#include <gmock/gmock.h>
#include <unistd.h>

namespace shapefuzz {
namespace {

using namespace std::chrono_literals;
using llvm::StringRef;
using testing::EndsWith;
using testing::HasSubstr;

std::string repeat(StringRef text, size_t times) {
  return llvm::join(std::vector(times, text), "");
}

/// One level of brackets goes to the dictionary.
std::string withAttribute(const std::string &value) {
  return "module attributes {a.b = " + value + "} {}";
}

std::string nestedModules(size_t levels) {
  return repeat("module {\n", levels) + repeat("}", levels);
}

/// Each alias up to `#aLAST` is a list of `uses` of the one before.
std::string aliasChain(size_t last, size_t uses) {
  std::string text = "#a0 = 0\n";
  for (size_t alias = 1; alias <= last; ++alias)
    text += llvm::formatv(
        "#a{0} = [{1}]\n", alias,
        llvm::join(std::vector(uses, "#a" + std::to_string(alias - 1)), ","));
  return text;
}

/// "read", once the text has been vetted, parsed and printed.
std::string readingOf(StringRef text) {
  if (llvm::Error error = vetProgram(text, "a.mlir"))
    return toString(std::move(error));
  static std::unique_ptr<mlir::MLIRContext> context = createContext();
  llvm::Expected<Program> program = parseProgram(text, *context);
  if (!program)
    return toString(program.takeError());
  return printProgram(**program).empty() ? "printed nothing" : "read";
}

std::string bytecodeOf(StringRef text) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  std::string bytes;
  llvm::raw_string_ostream os(bytes);
  EXPECT_TRUE(mlir::succeeded(mlir::writeBytecodeToFile(
      *llvm::cantFail(parseProgram(text, *context)), os)));
  return bytes;
}

template <typename T>
std::string outcomeOf(llvm::Expected<T> value) {
  return value ? "read" : toString(value.takeError());
}

TEST(ProgramLimits, Nesting) {
  EXPECT_EQ(readingOf(nestedModules(1024)), "read");
  EXPECT_EQ(readingOf(nestedModules(1025)),
            "a.mlir:1025: past the limit of 1024 levels of nesting");
  auto tuples = [](size_t levels) {
    return withAttribute(repeat("tuple<", levels) + repeat(">", levels));
  };
  EXPECT_EQ(readingOf(tuples(1023)), "read");
  EXPECT_THAT(readingOf(tuples(1024)), EndsWith("1024 levels of nesting"));
}

TEST(ProgramLimits, CountOnlyWhatNests) {
  std::string brackets = repeat("([{<", 2000);
  EXPECT_EQ(readingOf("// " + brackets + "\r\n" +
                      withAttribute("\"\\\"" + brackets + "\\\\\"")),
            "read");
  EXPECT_EQ(
      readingOf(withAttribute(
          "[" +
          repeat("affine_set<(d0) : (d0 - 1 >= 0, d0 <= 5)>, () -> i1, ",
                 2000) +
          "dense<[" + repeat("-1.0e-5, ", 2000) + "0.0]> : tensor<2001xf32>]")),
      "read");
  EXPECT_EQ(toString(checkProgramLimits(repeat("my.if (%a < %b) {}\n", 2000),
                                        "a.mlir")),
            "");
}

TEST(ProgramLimits, NestingThroughAliases) {
  EXPECT_EQ(readingOf(aliasChain(4096, 1) + withAttribute("#a4096")), "read");
  EXPECT_THAT(readingOf(aliasChain(4097, 1) + withAttribute("#a4097")),
              EndsWith("limit of 4096 levels of nesting through aliases"));
}

TEST(ProgramLimits, AliasesThatMultiply) {
  EXPECT_EQ(readingOf(aliasChain(19, 2) + "#b = [#a19]"), "read");
  EXPECT_EQ(readingOf(aliasChain(19, 2) + "#b = [#a19, #a0]"),
            "a.mlir:21: past the limit of 1048576 aliases within one alias");
}

TEST(ProgramLimits, LocationsMayShareWithoutEnd) {
  std::string text = "#a0 = loc(unknown)\n";
  for (int alias = 1; alias <= 40; ++alias)
    text += llvm::formatv("#a{0} = loc(callsite(#a{1} at #a{1}))\n", alias,
                          alias - 1);
  EXPECT_EQ(readingOf(text), "read");
}

TEST(ProgramLimits, AffineOperators) {
  auto divisions = [](size_t count) {
    std::string result = "d0" + repeat(" floordiv s0", count);
    return withAttribute("affine_map<(d0)[s0] -> (" + result + ", " + result +
                         ")>");
  };
  EXPECT_EQ(readingOf(divisions(1024)), "read");
  EXPECT_THAT(readingOf(divisions(1025)),
              EndsWith("limit of 1024 operators in an affine expression"));
}

TEST(ProgramLimits, NumbersAndShapes) {
  EXPECT_EQ(readingOf(withAttribute("0." + repeat("1", 4094))), "read");
  EXPECT_THAT(readingOf(withAttribute("0." + repeat("1", 4095))),
              EndsWith("limit of 4096 characters in a number"));
  EXPECT_EQ(readingOf(withAttribute("tensor<" + repeat("?x", 128) + "index>")),
            "read");
  EXPECT_THAT(readingOf(withAttribute("tensor<" + repeat("1x", 129) + "i8>")),
              EndsWith("limit of 128 dimensions"));
}

TEST(ProgramLimits, HoldForBytecode) {
  EXPECT_EQ(readingOf(bytecodeOf(nestedModules(1024))), "read");
  EXPECT_EQ(readingOf(bytecodeOf(nestedModules(1025))),
            "a.mlir, as text:1025: past the limit of 1024 levels of nesting");
}

TEST(ProgramLimits, TimeAndMemoryOfTheParser) {
  std::string text = repeat("module {}\n", 100'000);
  EXPECT_EQ(toString(vetProgram(text, "a.mlir")), "");
  EXPECT_EQ(toString(vetProgram(text, "a.mlir", {.processorTime = 1ms})),
            "a.mlir: past the limit of 0 s to parse and verify it");
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    EXPECT_THAT(
        toString(vetProgram(repeat(text, 20), "a.mlir", {.bytes = 1 << 20})),
        HasSubstr("died of it, with a limit of 1 MiB"));
}

TEST(FileLimit, HoldsForFilesAndForStreams) {
  MemoryFile file;
  ASSERT_EQ(ftruncate(file.descriptor(), 1 << 30), 0);
  EXPECT_EQ(llvm::cantFail(readFile(file.path())).size(), 1U << 30);
  ASSERT_EQ(ftruncate(file.descriptor(), (1 << 30) + 1), 0);
  EXPECT_THAT(outcomeOf(readFile(file.path())), EndsWith("limit of 1024 MiB"));
  EXPECT_EQ(outcomeOf(readFile("/dev/zero")),
            "'/dev/zero': it is larger than the limit of 1024 MiB");
}

TEST(TensorLimits, HoldForText) {
  auto read = [](StringRef text) { return outcomeOf(parseTensor(text, {})); };
  EXPECT_EQ(read("8192x8192xi8=1"), "read");
  EXPECT_EQ(read("67108865xi8=1"),
            "67108865xi8 has more than 67108864 elements");
  EXPECT_EQ(read(repeat("1x", 128) + "i8=1"), "read");
  EXPECT_EQ(read(repeat("1x", 129) + "i8=1"),
            "the shape has more than 128 dimensions");
  EXPECT_EQ(read("f64=0." + repeat("1", 4094)), "read");
  EXPECT_EQ(read("f64=0." + repeat("1", 4095)),
            "a number has more than 4096 characters");
}

TEST(TensorLimits, HoldForNpy) {
  auto read = [](const std::string &shape, size_t headerBytes = 1000) {
    std::string header = "{'descr': '|i1', 'shape': (" + shape + ")}";
    header.resize(headerBytes, ' ');
    std::string start("\x93NUMPY\2\0size", 12);
    llvm::support::endian::write32le(&start[8], headerBytes);
    return outcomeOf(decodeNpy(start + header + "x", {}));
  };
  EXPECT_EQ(read("8192, 8192"),
            "8192x8192xi8 takes 67108864 bytes, but the file holds 1");
  EXPECT_EQ(read("67108865,"), "the array has more than 67108864 elements");
  EXPECT_EQ(read(repeat("1,", 128)), "read");
  EXPECT_EQ(read(repeat("1,", 129)), "the array has more than 128 dimensions");
  EXPECT_EQ(read("", 65535), "read");
  EXPECT_THAT(read("", 65536), EndsWith("limit of 65535 bytes"));
}

TEST(PipelineLimit, TakesWhatItPrints) {
  auto nested = [](size_t levels) {
    return Schedule::parse(repeat("any(", levels) + "cse" +
                           repeat(")", levels));
  };
  EXPECT_EQ(outcomeOf(Schedule::parse(llvm::cantFail(nested(1024)).str())),
            "read");
  EXPECT_THAT(outcomeOf(nested(1025)), EndsWith("limit of 1024 levels"));
  EXPECT_EQ(outcomeOf(Schedule::parse("--cse=}")),
            "'--cse=}' cannot be written as a pass of a pipeline");
}

} // namespace
} // namespace shapefuzz
