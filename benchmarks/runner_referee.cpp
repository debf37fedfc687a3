#include "benchmarks/runner_referee.h"

#include "benchmarks/stock_tools.h"
#include "oracle/interpreter/interpreter.h"
#include "reports/stock/harness.h"

#include <random>

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr size_t kFirstBatch = 3;
constexpr std::chrono::seconds kLimit{15};

/// What the route for tensors lacks for vectors and for buffers.
const std::string kFirstPasses[] = {
    "--transform-interpreter=entry-point=lower",
    "--convert-elementwise-to-linalg",
    "--linalg-generalize-named-ops",
    "--lower-vector-mask",
    "--lower-vector-multi-reduction",
    ("--one-shot-bufferize=bufferize-function-boundaries "
     "function-boundary-type-conversion=identity-layout-map"),
    "--convert-bufferization-to-memref",
    "--convert-vector-to-scf=full-unroll"};

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

enum class Values { Tiny, Small, Fractions, Wide, Special };

uint64_t drawElement(ElementType type, Values values, std::mt19937_64 &random) {
  auto between = [&](int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  if (!type.isFloat() && values >= Values::Wide)
    return type.fromInteger(static_cast<int64_t>(random()) >> between(0, 63));
  if (type.isFloat() && values == Values::Fractions)
    return type.fromDouble(std::normal_distribution<double>()(random));
  if (type.isFloat() && values == Values::Special && between(0, 7) == 0)
    return type.fromDouble(
        std::array<double, 3>{HUGE_VAL, -HUGE_VAL, NAN}[between(0, 2)]);
  return type.fromInteger(values == Values::Small ? between(-100, 100)
                                                  : between(-4, 4));
}

bool isWhollyDefined(func::FuncOp function, const Inputs &inputs) {
  std::optional<Evaluation> evaluation = llvm::expectedToOptional(evaluate(
      function, inputs, {.stepLimit = 100'000'000, .isOriginal = true}));
  return evaluation &&
         llvm::all_of(evaluation->outputs(), [](const auto &output) {
           return llvm::all_of(output.second->states, [](ElementState state) {
             return state <= ElementState::NotJudged;
           });
         });
}

} // namespace

RunnerReferee::RunnerReferee(std::string llvmBin, ModuleOp compiled,
                             FunctionType original, ArrayRef<Inputs> runs)
    : llvmBin(std::move(llvmBin)), compiled(compiled), original(original) {
  batches.push_back(runs.take_front(kFirstBatch));
  if (runs.size() > kFirstBatch)
    batches.push_back(runs.drop_front(kFirstBatch));
}

llvm::Expected<std::string> RunnerReferee::run(ModuleOp program,
                                               size_t batch) const {
  std::string text = printWithoutModule(program);
  std::string calls;
  for (auto [number, inputs] : llvm::enumerate(batches[batch])) {
    std::optional<std::string> harness =
        formatHarness("main", lookupFunction(program, "main").getFunctionType(),
                      original, inputs);
    if (!harness)
      return llvm::createStringError("there is no harness for its signature");
    std::string name = "@run" + std::to_string(number);
    text += replaceAll(*harness, "@shapefuzz_run", name);
    calls += "call " + name + "() : () -> ()\n";
  }
  llvm::Expected<std::string> printed =
      lowerAndRun(llvmBin, text + "func.func @all() {\n" + calls + "return }",
                  "all", kFirstPasses, kLimit);
  if (!printed)
    return printed;
  // MLIR promises neither of these signs.
  return replaceAll(replaceAll(*printed, "-nan", "nan"), "-0,", "0,");
}

const std::optional<std::string> &RunnerReferee::control(size_t batch) {
  auto [entry, isNew] = controls.try_emplace(batch);
  if (isNew)
    entry->second = llvm::expectedToOptional(run(compiled, batch));
  return entry->second;
}

std::optional<bool> RunnerReferee::isChangedBy(ModuleOp edited) {
  for (size_t batch = 0; batch < batches.size() && control(batch); ++batch) {
    llvm::Expected<std::string> printed = run(edited, batch);
    if (!printed)
      return StringRef(toString(printed.takeError())).starts_with("mlir-runner")
                 ? std::optional(true)
                 : std::nullopt;
    if (*printed != control(batch))
      return true;
  }
  return false;
}

std::vector<Inputs> drawRefereeRuns(func::FuncOp function,
                                    ArrayRef<Inputs> like, size_t count,
                                    uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Inputs> runs;
  for (size_t tried = 0; tried < 4 * count && runs.size() < count; ++tried) {
    Inputs inputs = like[random() % like.size()];
    auto values = static_cast<Values>(tried % 5);
    for (auto [input, type] : llvm::zip(inputs, function.getArgumentTypes())) {
      input.alias = 0;
      if (!type.isIndex())
        for (uint64_t &bits : input.elements)
          bits = drawElement(input.type, values, random);
    }
    if (isWhollyDefined(function, inputs))
      runs.push_back(std::move(inputs));
  }
  return runs;
}

} // namespace shapefuzz
