#include "check/sampled_function.h"

#include "check/samples.h"
#include "core/program.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "oracle/interpreter/interpreter.h"
#include "oracle/interpreter/places.h"
#include "oracle/interpreter/window.h"

namespace shapefuzz {

using namespace mlir;
using interpreter::shapeOf;
using llvm::Expected;

namespace {

constexpr uint64_t kStepsToCompare = 10'000'000;

/// A result, or a memref argument.
struct Exit {
  bool isResult;
  unsigned number;
  ShapedType type;

  std::string name() const {
    return (isResult ? "result " : "argument ") + std::to_string(number);
  }
};

/// Encodings change no element.
bool areAlike(TypeRange one, TypeRange other) {
  auto plain = [](Type type) -> Type {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor ? tensor.dropEncoding() : type;
  };
  return llvm::equal(llvm::map_range(one, plain),
                     llvm::map_range(other, plain));
}

bool hasWorkgroups(func::FuncOp function) {
  return llvm::any_of(function.front(),
                      llvm::IsaPred<scf::ForallOp, gpu::LaunchOp>);
}

/// One form of the function, which gives any elements until it has workgroups,
/// and then those that some of them store.
class Form {
public:
  Form(func::FuncOp function, uint64_t mostSteps)
      : function(function), isDistributed(hasWorkgroups(function)),
        mostSteps(mostSteps) {}

  /// Needed before the others, for each new input.
  llvm::Error turnTo(const Inputs &patterns) {
    if (inputs == patterns)
      return llvm::Error::success();
    inputs.reset();
    std::set<std::string> none;
    if (isDistributed)
      if (llvm::Error error = evaluate(function, patterns,
                                       {.stepLimit = mostSteps,
                                        .maySpeculate = true,
                                        .samplesWorkgroups = true,
                                        .allowedUnknowns = &none})
                                  .moveInto(run))
        return error;
    inputs = patterns;
    return llvm::Error::success();
  }

  /// Turns to inputs that suit the exit. Any suit one that it only reads.
  Expected<Inputs> chooseInputsFor(const Exit &exit) {
    if (inputs && llvm::expectedToOptional(countStored(exit)) == 0)
      return *inputs;
    Expected<Inputs> chosen = chooseInputs(
        function, [&](const Inputs &tried) -> Expected<Evaluation> {
          if (llvm::Error error = turnTo(tried))
            return error;
          return at(exit, positionsIn(exit));
        });
    if (chosen)
      llvm::cantFail(turnTo(*chosen));
    return chosen;
  }

  std::vector<int64_t> positionsIn(const Exit &exit) const {
    return isDistributed ? run.find(exit.name())->positions
                         : someOf(exit.type.getNumElements());
  }

  Expected<Evaluation> at(const Exit &exit, ArrayRef<int64_t> positions) const {
    if (isDistributed)
      return Evaluation{.results = {partOf(*run.find(exit.name()), positions)},
                        .metSpecialFloat = run.metSpecialFloat};
    return (exit.isResult ? evaluateResultAt : evaluateBufferAt)(
        function, *inputs, exit.number, positions);
  }

  /// How many elements it stores there, about.
  Expected<double> countStored(const Exit &exit) const {
    if (isDistributed)
      return static_cast<double>(positionsIn(exit).size()) *
             run.workgroupsForEachRun;
    if (exit.isResult)
      return static_cast<double>(exit.type.getNumElements());
    auto stores = interpreter::findStores(function->getRegion(0).front());
    if (!stores)
      return stores.takeError();
    double most = 0;
    for (const interpreter::Store &store : *stores)
      if (store.binding.getArgNumber() == exit.number)
        most = std::max(most, static_cast<double>(llvm::product_of(
                                  shapeOf(store.value), int64_t{1})));
    return most;
  }

  func::FuncOp function;
  const bool isDistributed;

private:
  uint64_t mostSteps;
  std::optional<Inputs> inputs;
  Evaluation run;
};

Judgement compareAt(Form &original, Form &later, const Exit &exit,
                    size_t &compared) {
  auto refuse = [](llvm::Error error) {
    return Judgement{Verdict::Unsupported, toString(std::move(error))};
  };
  Expected<Inputs> inputs = original.chooseInputsFor(exit);
  if (!inputs)
    return refuse(inputs.takeError());
  if (llvm::Error error = later.turnTo(*inputs)) {
    VerdictError failure = takeVerdict(std::move(error));
    if (failure.verdict != Verdict::UndefinedInput)
      return {Verdict::Unsupported, failure.text};
    return {Verdict::WrongResult,
            "undefined behaviour that the original's sample did not have: " +
                failure.text};
  }
  std::vector<int64_t> positions =
      (later.isDistributed ? later : original).positionsIn(exit);
  if (original.isDistributed)
    std::erase_if(positions,
                  [known = original.positionsIn(exit)](int64_t position) {
                    return !llvm::binary_search(known, position);
                  });
  Expected<Evaluation> actual =
      positions.empty() ? Evaluation{{Output()}} : later.at(exit, positions);
  if (!actual)
    return refuse(actual.takeError());
  Output &sample = actual->results.front();
  sample.positions = positions;
  auto [judgement, share] = judgeInParts(
      sample, [&](ArrayRef<int64_t> part) { return original.at(exit, part); },
      exit.name(), exit.type.getShape(), kStepsToCompare);
  compared +=
      static_cast<size_t>(share * static_cast<double>(positions.size()));
  if (judgement.verdict != Verdict::Pass)
    return judgement;
  Expected<double> stored = original.countStored(exit);
  if (!stored)
    return refuse(stored.takeError());
  if (!later.isDistributed)
    return judgement;
  double storedNow = llvm::cantFail(later.countStored(exit));
  // The last workgroup may have next to nothing to do.
  if (storedNow < *stored / 4)
    return {
        Verdict::Unsupported,
        "the sampled workgroups suggest that some elements are never stored"};
  if (positions.empty() && storedNow > 0)
    return {Verdict::Unsupported,
            "the sampled workgroups store other elements than before"};
  return judgement;
}

} // namespace

Judgement compareSamples(func::FuncOp original, ModuleOp later,
                         uint64_t mostSteps) {
  func::FuncOp function =
      later ? lookupFunction(later, original.getName()) : nullptr;
  if (!function ||
      !areAlike(function.getArgumentTypes(), original.getArgumentTypes()) ||
      !areAlike(function.getResultTypes(), original.getResultTypes()))
    return {Verdict::Unsupported, "the signature changed"};
  std::vector<Exit> exits;
  for (auto [number, type] : llvm::enumerate(original.getResultTypes())) {
    if (!isa<RankedTensorType>(type))
      return {Verdict::Unsupported, "a result is no tensor"};
    exits.emplace_back(true, number, cast<ShapedType>(type));
  }
  // Kernels tend to write their last buffers.
  for (BlockArgument argument : llvm::reverse(original.getArguments()))
    if (auto type = dyn_cast<BaseMemRefType>(argument.getType()))
      exits.emplace_back(false, argument.getArgNumber(), type);
  Form before(original, mostSteps);
  Form after(function, mostSteps);
  size_t compared = 0;
  for (const Exit &exit : exits) {
    if (!exit.type.hasStaticShape() || exit.type.getNumElements() == 0)
      return {Verdict::Unsupported, exit.name() + " has no static shape"};
    if (Judgement judgement = compareAt(before, after, exit, compared);
        judgement.verdict != Verdict::Pass)
      return judgement;
  }
  if (compared == 0)
    return {Verdict::Unsupported, "the function has no result to compare"};
  return {Verdict::Pass, "it is too large to run, and " +
                             std::to_string(compared) +
                             " sampled elements agreed"};
}

} // namespace shapefuzz
