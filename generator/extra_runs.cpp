#include "generator/extra_runs.h"

#include "generator/input_values.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSet.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr FloatScale kSmallFractions = {40, 1, 211};

/// Each asks MLIR's alias analysis, for which two arguments may alias, or moves
/// no access past another. Linalg's transforms, bufferization, the affine
/// dependence analysis and the hoisting of transfers take arguments for
/// distinct.
const llvm::StringSet<> kPassesThatAllowAliases = {
    "affine-expand-index-ops",
    "affine-expand-index-ops-as-affine",
    "affine-fold-memref-alias-ops",
    "affine-loop-normalize",
    "affine-loop-unroll",
    "affine-scalrep",
    "affine-simplify-structures",
    "arith-expand",
    "arith-int-range-narrowing",
    "arith-unsigned-when-equivalent",
    "buffer-hoisting",
    "buffer-loop-hoisting",
    "canonicalize",
    "control-flow-sink",
    "convert-scf-to-cf",
    "cse",
    "expand-strided-metadata",
    "flatten-memref",
    "fold-memref-alias-ops",
    "inline",
    "int-range-optimizations",
    "lift-cf-to-scf",
    "loop-invariant-code-motion",
    "loop-invariant-subset-hoisting",
    "lower-affine",
    "mem2reg",
    "promote-buffers-to-stack",
    "remove-dead-values",
    "sccp",
    "scf-for-loop-canonicalization",
    "scf-for-loop-peeling",
    "scf-for-loop-range-folding",
    "scf-for-loop-specialization",
    "scf-for-to-while",
    "scf-parallel-loop-fusion",
    "sroa",
    "symbol-dce"};

/// An unusual value may be a loop's bound.
bool isDefinedOn(func::FuncOp function, const Inputs &inputs,
                 ProgramLevel level, uint64_t ordinarySteps) {
  std::optional<Evaluation> evaluation = llvm::expectedToOptional(
      evaluate(function, inputs,
               {.stepLimit = 10'000 + 4 * ordinarySteps, .isOriginal = true}));
  return evaluation &&
         !(level == ProgramLevel::Model && evaluation->metSpecialFloat);
}

uint64_t stepsOn(func::FuncOp function, const Inputs &inputs) {
  std::optional<Evaluation> evaluation =
      llvm::expectedToOptional(evaluate(function, inputs));
  return evaluation ? evaluation->steps : 0;
}

bool takes(const ArgumentSpace &space, Unusual kind) {
  if (space.interval || space.indexLimit)
    return false;
  return kind == Unusual::Ties ||
         space.type.isFloat() == (kind != Unusual::WideIntegers);
}

/// The finite scalars and splats in the function.
SmallVector<double> constantsOf(func::FuncOp function) {
  SmallVector<double> constants = {0};
  function.walk([&](arith::ConstantOp op) {
    Attribute value = op.getValue();
    if (auto splat = dyn_cast<SplatElementsAttr>(value))
      value = splat.getSplatValue<Attribute>();
    if (auto integer = dyn_cast<IntegerAttr>(value))
      constants.push_back(integer.getValue().signedRoundToDouble());
    else if (auto real = dyn_cast<FloatAttr>(value))
      constants.push_back(real.getValueAsDouble());
  });
  llvm::erase_if(constants,
                 [](double value) { return !(std::abs(value) < 0x1p53); });
  return constants;
}

void makeUnusual(Tensor &input, const ArgumentSpace &space, Unusual kind,
                 ArrayRef<double> constants, Choices &choose) {
  ElementType type = input.type;
  switch (kind) {
  case Unusual::WideIntegers:
    input = drawTensor(choose, space, {}, /*wideIntegers=*/true);
    return;
  case Unusual::Ties:
    for (uint64_t &bits : input.elements) {
      double value = (choose.chance(50) ? 0 : choose.pick(constants)) +
                     static_cast<double>(choose.between(-1, 1));
      bits = type.isFloat() ? type.fromDouble(value)
                            : type.fromInteger(static_cast<int64_t>(value));
    }
    return;
  case Unusual::SpecialFloats: {
    // A single one spoils a whole reduction, and some rules need two to meet.
    int64_t rarity =
        choose.pick<int64_t>({2, 4, std::ssize(input.elements) / 2 + 1});
    int64_t kinds = choose.pick({2, 3, 3});
    for (uint64_t &bits : input.elements)
      if (choose.below(rarity) == 0)
        bits = type.fromDouble(std::array<double, 3>{-HUGE_VAL, HUGE_VAL,
                                                     NAN}[choose.below(kinds)]);
    return;
  }
  case Unusual::Fractions:
  case Unusual::SmallFractions:
    input =
        drawTensor(choose, space,
                   kind == Unusual::Fractions ? kFractions : kSmallFractions);
  }
}

/// Whether the program says that its memrefs are distinct.
bool promisesNoAliases(func::FuncOp function) {
  return function->getParentOp()
      ->walk([](Operation *op) {
        bool promises = op->hasAttr("restrict");
        if (auto callee = dyn_cast<func::FuncOp>(op))
          for (unsigned number : llvm::seq(callee.getNumArguments()))
            promises |= callee.getArgAttr(number, "llvm.noalias") != nullptr;
        return promises ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace

SmallVector<Unusual> unusualKindsFor(func::FuncOp function,
                                     ProgramLevel level) {
  auto has = [&](auto isOfKind) {
    return llvm::any_of(function.getArgumentTypes(), [&](Type type) {
      return isOfKind(getElementTypeOrSelf(type));
    });
  };
  SmallVector<Unusual> kinds = {Unusual::Ties};
  if (has(std::mem_fn(&Type::isIntOrIndex)))
    kinds.push_back(Unusual::WideIntegers);
  if (has(llvm::IsaPred<FloatType>)) {
    kinds.append({Unusual::Fractions, Unusual::SmallFractions});
    if (level != ProgramLevel::Model)
      kinds.push_back(Unusual::SpecialFloats);
  }
  return kinds;
}

std::optional<Inputs> drawUnusualRun(func::FuncOp function, ProgramLevel level,
                                     ArrayRef<ArgumentSpace> spaces,
                                     const Inputs &ordinary, Unusual kind,
                                     Choices &choose) {
  SmallVector<double> constants = constantsOf(function);
  Inputs unusual = ordinary;
  for (auto [input, space] : llvm::zip(unusual, spaces))
    if (takes(space, kind))
      makeUnusual(input, space, kind, constants, choose);
  if (unusual == ordinary)
    return std::nullopt;
  uint64_t steps = stepsOn(function, ordinary);
  if (isDefinedOn(function, unusual, level, steps))
    return unusual;
  // One argument may be a divisor, or hold indices.
  Inputs run = ordinary;
  for (auto [input, other] : llvm::zip(run, unusual)) {
    if (input == other)
      continue;
    std::swap(input, other);
    if (!isDefinedOn(function, run, level, steps))
      std::swap(input, other);
  }
  return run == ordinary ? std::nullopt : std::optional(run);
}

void addAliasedRuns(func::FuncOp function, const Schedule &schedule,
                    std::vector<Inputs> &runs, size_t most) {
  if (runs.empty() || schedule.steps.empty() ||
      !llvm::all_of(schedule.steps,
                    [](const Step &step) {
                      return kPassesThatAllowAliases.contains(step.pass);
                    }) ||
      promisesNoAliases(function))
    return;
  SmallVector<std::pair<size_t, size_t>> pairs;
  for (auto [second, type] : llvm::enumerate(function.getArgumentTypes()))
    for (size_t first = 0; first < second; ++first) {
      auto one = dyn_cast<BaseMemRefType>(function.getArgumentTypes()[first]);
      auto other = dyn_cast<BaseMemRefType>(type);
      if (one && other && one.getElementType() == other.getElementType() &&
          one.getMemorySpace() == other.getMemorySpace())
        pairs.emplace_back(first, second);
    }
  // Each pair, on one ordinary run after another.
  size_t count = std::min(most, pairs.size() * runs.size());
  for (size_t extra = 0; extra < count; ++extra) {
    Inputs run = runs[extra / pairs.size()];
    uint64_t steps = stepsOn(function, run);
    auto [first, second] = pairs[extra % pairs.size()];
    run[first].alias = run[second].alias = 1;
    if (isDefinedOn(function, run, ProgramLevel::Any, steps))
      runs.push_back(std::move(run));
  }
}

} // namespace shapefuzz
