// Holds the interpreter against MLIR's own lowering to the CPU. The variables
// SHAPEFUZZ_RUNNER_CASES and SHAPEFUZZ_RUNNER_SEED choose the programs.

#include "benchmarks/stock_tools.h"
#include "core/program.h"
#include "generator/generator.h"
#include "oracle/comparison.h"
#include "oracle/interpreter/interpreter.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Process.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

namespace shapefuzz {
namespace {

using namespace mlir;
using llvm::formatv;

constexpr size_t kBatchSize = 10;
constexpr std::chrono::seconds kTimeLimit{60};

struct Subject {
  uint64_t seed;
  /// Its function, and `@run_SEED`, which calls that and prints the results.
  std::string text;
  Evaluation expected;
};

/// Defines %a{number}.
std::string argumentCode(size_t number, const Tensor &input, ShapedType type) {
  unsigned width = input.type.width;
  auto bits = llvm::map_to_vector(
      input.elements, [&](uint64_t element) { return APInt(width, element); });
  DenseElementsAttr value =
      DenseElementsAttr::get(
          type.clone(input.shape, IntegerType::get(type.getContext(), width)),
          bits)
          .bitcast(type.getElementType());
  return formatv(R"(
    %input{0} = arith.constant {1}
    %a{0} = tensor.cast %input{0} : {2} to {3})",
                 number, Attribute(value), Type(value.getType()), Type(type));
}

/// Prints the sizes of %r#{number}, then the bits of its elements.
std::string printCode(size_t number, RankedTensorType type) {
  std::string sizes;
  std::string loops;
  std::vector<std::string> indices;
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    sizes += formatv(R"(
      %dim{0} = arith.constant {0} : index
      %size{0} = tensor.dim %r#{1}, %dim{0} : {2}
      vector.print %size{0} : index)",
                     dim, number, type);
    loops += formatv("\nscf.for %i{0} = %c0 to %size{0} step %c1 {{", dim);
    indices.push_back(formatv("%i{0}", dim));
  }
  ElementType element = *ElementType::of(type.getElementType());
  std::string body = formatv(
      R"(
      %element = tensor.extract %r#{0}[{1}] : {2}
      %bits = arith.{3} %element : {4} to i{5}
      vector.print %bits : i{5})",
      number, llvm::join(indices, ", "), type,
      type.getElementType().isIndex() ? "index_cast" : "bitcast", element.str(),
      element.width);
  return "\nscf.execute_region {" + sizes + loops + body +
         std::string(type.getRank(), '}') + "\nscf.yield }";
}

/// A function `@name`, which calls `function` on `inputs`. Unlike the harness
/// of reproduce.sh, it prints every bit of the results.
std::string callerCode(StringRef name, func::FuncOp function,
                       const Inputs &inputs) {
  std::string text = formatv(R"(
    func.func @{0}() {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index)",
                             name);
  std::vector<std::string> arguments;
  for (auto [i, type] : llvm::enumerate(function.getArgumentTypes())) {
    text += argumentCode(i, inputs[i], cast<ShapedType>(type));
    arguments.push_back(formatv("%a{0}", i));
  }
  text += formatv("\n%r:{0} = call @{1}({2}) : {3}", function.getNumResults(),
                  function.getName(), llvm::join(arguments, ", "),
                  function.getFunctionType());
  for (auto [i, type] : llvm::enumerate(function.getResultTypes()))
    text += printCode(i, cast<RankedTensorType>(type));
  return text + "\nreturn }\n";
}

Subject makeSubject(uint64_t seed, MLIRContext &context) {
  Case generated = llvm::cantFail(
      generateCase(bytesFromSeed(seed), {ProgramLevel::Tensors}, context));
  Program program = llvm::cantFail(parseProgram(generated.program, context));
  func::FuncOp function =
      llvm::cantFail(findFunction(*program, generated.function));
  const Inputs &inputs = generated.runs.front();
  Subject subject = {seed, "", llvm::cantFail(evaluate(function, inputs))};

  function.setName(formatv("case_{0}", seed).str());
  llvm::raw_string_ostream os(subject.text);
  function->print(os, OpPrintingFlags().useLocalScope());
  os << callerCode(formatv("run_{0}", seed).str(), function, inputs);
  return subject;
}

/// One-shot bufferization does not copy an init that `linalg.map` reads, but
/// does once the op is a generic.
enum class NamedOps { Kept, Generalized };

llvm::Expected<std::string> runBatch(ArrayRef<Subject> batch,
                                     NamedOps namedOps) {
  std::string text;
  std::string calls;
  for (const Subject &subject : batch) {
    text += subject.text;
    calls += formatv("call @run_{0}() : () -> ()\n", subject.seed);
  }
  text += "func.func @main() {\n" + calls + "return }";
  std::vector<std::string> flags;
  if (namedOps == NamedOps::Generalized)
    flags.emplace_back("--linalg-generalize-named-ops");
  return lowerAndRun(SHAPEFUZZ_LLVM_BIN_DIR, text, "main", flags, kTimeLimit);
}

uint64_t consumeNumber(StringRef &printed) {
  int64_t number = 0;
  printed = printed.ltrim();
  printed.consumeInteger(10, number);
  return number;
}

Evaluation consumeResults(StringRef &printed, const Evaluation &like) {
  Evaluation actual;
  for (const Output &result : like.results) {
    Tensor tensor = {result.tensor.type, result.tensor.shape};
    for (int64_t &size : tensor.shape)
      size = consumeNumber(printed);
    tensor.elements.resize(countElements(tensor.shape).value_or(0));
    for (uint64_t &bits : tensor.elements)
      bits = consumeNumber(printed) &
             llvm::maskTrailingOnes<uint64_t>(tensor.type.width);
    actual.results.push_back(Output::exactly(std::move(tensor)));
  }
  return actual;
}

struct Tally {
  size_t agreeing = 0;
  size_t notLowered = 0;
  uint64_t elements = 0;
};

/// A batch with any trouble is split, as one program can spoil the others.
void check(ArrayRef<Subject> batch, Tally &tally,
           NamedOps namedOps = NamedOps::Kept) {
  llvm::Expected<std::string> output = runBatch(batch, namedOps);
  std::string trouble = output ? "" : toString(output.takeError());
  uint64_t elements = 0;
  StringRef printed = output ? StringRef(*output) : "";
  for (const Subject &subject : output ? batch : ArrayRef<Subject>()) {
    Comparison comparison =
        compare(subject.expected, consumeResults(printed, subject.expected));
    elements += comparison.judged;
    if (comparison.first)
      trouble = comparison.first->str();
  }
  if (trouble.empty()) {
    tally.agreeing += batch.size();
    tally.elements += elements;
  } else if (batch.size() > 1) {
    check(batch.take_front(batch.size() / 2), tally);
    check(batch.drop_front(batch.size() / 2), tally);
  } else if (StringRef(trouble).starts_with("mlir-opt failed")) {
    ++tally.notLowered;
    llvm::outs() << "seed " << batch.front().seed << ": " << trouble << "\n";
  } else if (namedOps == NamedOps::Kept &&
             StringRef(batch.front().text).contains("linalg.map")) {
    llvm::outs() << "seed " << batch.front().seed << ": " << trouble
                 << "; trying again without linalg.map\n";
    check(batch, tally, NamedOps::Generalized);
  } else {
    ADD_FAILURE() << "seed " << batch.front().seed << ": " << trouble << "\n"
                  << batch.front().text;
  }
}

uint64_t fromEnvironment(StringRef name, uint64_t fallback) {
  llvm::to_integer(llvm::sys::Process::GetEnv(name).value_or(""), fallback);
  return fallback;
}

TEST(RunnerAgreement, GeneratedPrograms) {
  uint64_t first = fromEnvironment("SHAPEFUZZ_RUNNER_SEED", 0);
  uint64_t count = fromEnvironment("SHAPEFUZZ_RUNNER_CASES", 40);
  std::unique_ptr<MLIRContext> context = createContext();
  // Some programs make mlir-opt allocate without end.
  rlimit usual = {};
  getrlimit(RLIMIT_DATA, &usual);
  rlimit tight = {std::min(usual.rlim_cur, rlim_t{4} << 30), usual.rlim_max};
  if (!LLVM_ADDRESS_SANITIZER_BUILD)
    setrlimit(RLIMIT_DATA, &tight);
  llvm::scope_exit restore([&] { setrlimit(RLIMIT_DATA, &usual); });
  Tally tally;
  for (uint64_t done = 0; done < count;) {
    std::vector<Subject> batch;
    while (batch.size() < kBatchSize && done < count)
      batch.push_back(makeSubject(first + done++, *context));
    check(batch, tally);
  }
  llvm::outs() << formatv("{0} programs: {1} agree on {2} elements, and "
                          "mlir-opt cannot lower {3}\n",
                          count, tally.agreeing, tally.elements,
                          tally.notLowered);
  EXPECT_LE(tally.notLowered, count / 5);
  EXPECT_GE(tally.elements, tally.agreeing);
}

} // namespace
} // namespace shapefuzz
