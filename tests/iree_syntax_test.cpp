// Carries programs to real IREE releases and back, and holds what the
// interpreter makes of them to the originals.

#include "core/files.h"
#include "core/verdict.h"
#include "generator/generator.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"
#include "process/tool_run.h"
#include "targets/iree/syntax/syntax.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using llvm::cantFail;
using llvm::StringRef;

mlir::MLIRContext &context() {
  static std::unique_ptr<mlir::MLIRContext> shared = createContext();
  return *shared;
}

llvm::Expected<Evaluation> run(llvm::Expected<Program> program,
                               const Inputs &inputs) {
  if (!program)
    return program.takeError();
  llvm::Expected<mlir::func::FuncOp> main = findFunction(**program, "main");
  if (!main)
    return main.takeError();
  return evaluate(*main, inputs);
}

/// How a dump differs from the case's program; empty if it does not.
std::string differenceOf(StringRef dump, const Case &original) {
  const Inputs &inputs = original.runs.front();
  llvm::Expected<Evaluation> actual =
      run(readIreeDump(dump, context()), inputs);
  if (!actual)
    return toString(actual.takeError());
  Comparison comparison =
      compare(cantFail(run(parseProgram(original.program, context()), inputs)),
              *actual);
  return comparison.first ? comparison.first->str() : "";
}

std::vector<Case> examplesIn(StringRef file) {
  std::string text = cantFail(readFile(
      (SHAPEFUZZ_SOURCE_DIR "/targets/iree/syntax/examples/" + file).str()));
  std::vector<Case> cases;
  for (StringRef program : llvm::split(text, "// -----")) {
    Program parsed = cantFail(parseProgram(program, context()));
    cases.push_back(
        {.program = program.str(),
         .runs = cantFail(makeInputs(cantFail(findFunction(*parsed, "main")), 1,
                                     ProgramLevel::Model))});
  }
  return cases;
}

class IreeSyntax : public testing::TestWithParam<unsigned> {
protected:
  static IreeVersion version() { return {3, GetParam()}; }

  static std::string write(const Case &original) {
    return cantFail(writeForIree(
        *cantFail(parseProgram(original.program, context())), version()));
  }

  static ToolRun runIree(StringRef tool, std::vector<StringRef> words,
                         StringRef input) {
    std::string path =
        llvm::formatv(SHAPEFUZZ_IREE_DIR "/3.{0}.0/bin/{1}", GetParam(), tool);
    words.insert(words.begin(), {path, "-", "--mlir-disable-threading",
                                 "--mlir-print-op-generic"});
    llvm::Expected<ToolRun> result =
        runTool(words, input, std::chrono::minutes(5));
    return result ? *result : ToolRun{1, "", toString(result.takeError())};
  }

  static void expectSameAfterParsing(llvm::ArrayRef<Case> cases) {
    ToolRun parser =
        runIree("iree-opt", {"--split-input-file"},
                llvm::join(llvm::map_to_vector(cases, write), "\n// -----\n"));
    ASSERT_EQ(parser.status, 0) << parser.errors;
    auto dumps = llvm::to_vector(llvm::split(parser.output, "// -----"));
    ASSERT_EQ(dumps.size(), cases.size());
    for (auto [dump, original] : llvm::zip(dumps, cases))
      EXPECT_EQ(differenceOf(dump, original), "") << original.program;
  }
};

TEST_P(IreeSyntax, ExamplesKeepTheirMeaning) {
  expectSameAfterParsing(examplesIn("spellings.mlir"));
}

TEST_P(IreeSyntax, GeneratedProgramsKeepTheirMeaning) {
  static const std::vector<Case> cases = [] {
    std::vector<Case> generated(100);
    for (auto [seed, drawn] : llvm::enumerate(generated))
      drawn = cantFail(generateCase(bytesFromSeed(seed),
                                    {.level = ProgramLevel::Model}, context()));
    return generated;
  }();
  expectSameAfterParsing(cases);
}

TEST_P(IreeSyntax, EveryDumpAgreesWithTheProgram) {
  std::vector<StringRef> flags = {
      "--iree-hal-target-device=hip",
      GetParam() < 11 ? "--iree-hip-target=gfx942"
                      : "--iree-rocm-target=gfx942",
      "--iree-dispatch-creation-enable-aggressive-fusion",
      "--iree-opt-const-eval=false",
      "--compile-to=flow",
      "--mlir-print-ir-after-all",
      "--mlir-print-ir-after-change",
      "--mlir-print-ir-module-scope"};
  if (GetParam() >= 7)
    flags.emplace_back("--iree-dispatch-creation-data-tiling");
  for (const Case &original : examplesIn("pipelines.mlir")) {
    ToolRun compiler = runIree("iree-compile", flags, write(original));
    ASSERT_EQ(compiler.status, 0) << compiler.errors;
    EXPECT_THAT(compiler.errors,
                testing::HasSubstr("\"flow.dispatch.workgroups\""));
    for (StringRef dump :
         llvm::drop_begin(llvm::split(compiler.errors, "// -----//"))) {

      ASSERT_EQ(differenceOf(dump.split('\n').second, original), "")
          << dump.str();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Releases, IreeSyntax, testing::Values(1, 6, 14),
                         testing::PrintToStringParamName());

} // namespace
} // namespace shapefuzz
