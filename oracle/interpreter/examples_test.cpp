// Runs the examples in examples/*.mlir. An example is a module whose first
// function is run, with comments that say what goes in and what must come out:
//
//   // inputs: 2xi32=5 6; 20     when absent, each input counts up from 1
//   // want: 2xi32=5 poison      the results, then the memref arguments
//   // undefined-input: text     or another verdict, and part of its message
//
// "1.5~" is a float with an error bound, and "?" an element that is not judged.

#include "core/program.h"
#include "core/tensor_text.h"
#include "core/verdict.h"
#include "oracle/interpreter/interpreter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <gmock/gmock.h>

namespace shapefuzz {
namespace {

using llvm::StringRef;

struct Example {
  std::string name;
  std::string text;

  std::optional<StringRef> comment(StringRef key) const {
    StringRef rest = StringRef(text).split(("// " + key + ": ").str()).second;
    return rest.empty() ? std::nullopt : std::optional(rest.split('\n').first);
  }
  friend void PrintTo( // NOLINT(readability-identifier-naming): GoogleTest's
      const Example &example, std::ostream *os) {
    *os << example.name;
  }
};

std::vector<Example> readExamples() {
  std::vector<Example> examples;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator
           file(SHAPEFUZZ_SOURCE_DIR "/oracle/interpreter/examples", error),
       end;
       file != end && !error; file.increment(error)) {
    auto contents = llvm::MemoryBuffer::getFile(file->path());
    for (StringRef text : llvm::split((*contents)->getBuffer(), "// -----")) {
      StringRef function = text.split("func.func @").second.split('(').first;
      examples.push_back(
          {(llvm::sys::path::stem(file->path()) + "_" + function).str(),
           text.str()});
    }
  }
  return examples;
}

Tensor countingUp(mlir::Type type) {
  Tensor tensor = {*ElementType::of(mlir::getElementTypeOrSelf(type))};
  if (auto shaped = llvm::dyn_cast<mlir::ShapedType>(type))
    tensor.shape.assign(shaped.getShape());
  for (int64_t i = 1; i <= countElements(tensor.shape); ++i)
    tensor.elements.push_back(tensor.type.fromInteger(i));
  return tensor;
}

Inputs inputsOf(const Example &example, mlir::func::FuncOp function) {
  Inputs inputs;
  StringRef rest = example.comment("inputs").value_or("");
  for (mlir::Type type : function.getArgumentTypes()) {
    StringRef text;
    std::tie(text, rest) = rest.split("; ");
    Tensor input = countingUp(type);
    inputs.push_back(
        text.empty() ? input : llvm::cantFail(parseTensor(text, input.type)));
  }
  return inputs;
}

std::string format(const Output &output) {
  const Tensor &tensor = output.tensor;
  std::vector<std::string> elements;
  for (auto [bits, state, bound] :
       llvm::zip_equal(tensor.elements, output.states, output.errorBounds)) {
    if (state == ElementState::Defined)
      elements.push_back(tensor.type.format(bits) + (bound > 0 ? "~" : ""));
    else
      elements.emplace_back(state == ElementState::NotJudged ? "?"
                                                             : toString(state));
  }
  return (tensor.shape.empty() ? ""
                               : formatType(tensor.shape, tensor.type) + "=") +
         llvm::join(elements, " ");
}

std::string format(const Evaluation &evaluation) {
  auto outputs = llvm::map_to_vector(
      evaluation.results, [](const Output &result) { return format(result); });
  for (const std::optional<Output> &argument : evaluation.arguments)
    if (argument)
      outputs.push_back(format(*argument));
  return llvm::join(outputs, "; ");
}

using Examples = testing::TestWithParam<Example>;

TEST_P(Examples, Evaluate) {
  static std::unique_ptr<mlir::MLIRContext> context = createContext();
  // IREE's ops are known by name only.
  context->allowUnregisteredDialects();
  const Example &example = GetParam();
  llvm::Expected<Program> program = parseProgram(example.text, *context);
  ASSERT_TRUE(!!program) << toString(program.takeError());
  auto function = *(*program)->getOps<mlir::func::FuncOp>().begin();
  llvm::Expected<Evaluation> evaluation =
      evaluate(function, inputsOf(example, function), {.stepLimit = 5'000'000});
  if (evaluation) {
    EXPECT_EQ(format(*evaluation), example.comment("want").value_or("").str());
    EXPECT_TRUE(canInterpret(function));
    return;
  }
  VerdictError failure = takeVerdict(evaluation.takeError());
  std::optional<StringRef> message = example.comment(toString(failure.verdict));
  ASSERT_TRUE(message) << failure.text;
  EXPECT_THAT(failure.text, testing::HasSubstr(message->str()));
  EXPECT_NE(canInterpret(function), message->contains("does not know"));
}

INSTANTIATE_TEST_SUITE_P(Interpreter, Examples,
                         testing::ValuesIn(readExamples()),
                         [](const auto &info) { return info.param.name; });

} // namespace
} // namespace shapefuzz
