#include "generator/inputs.h"

#include "core/verdict.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// How large the floats of a run are.
struct FloatScale {
  int64_t amplitude;
  /// About one element in this many is not zero.
  int64_t sparsity = 1;
  int64_t denominator = 1;
  /// Holds for the integers of the run too.
  bool positive = false;
};

/// From the most telling to the most likely to stay exact.
constexpr FloatScale kExactScales[] = {{100},  {11},    {3},     {1},
                                       {2, 6}, {1, 16}, {1, 128}};
constexpr FloatScale kFractions = {40, 1, 13};
/// Within the domains of most functions, and too small for theirs to underflow.
constexpr FloatScale kTameScales[] = {
    {11, 1, 1, true}, {15, 1, 16, true}, {2, 1, 1, true}};

} // namespace

/// The extremes of the type, and the neighbours of powers of two.
static int64_t drawWideInteger(Choices &choose, unsigned width) {
  uint64_t power = uint64_t{1} << choose.below(width);
  switch (choose.below(4)) {
  case 0:
    return choose.bits();
  case 1:
    return (uint64_t{1} << (width - 1)) - choose.below(2);
  case 2:
    return power + choose.between(-1, 1);
  default:
    return power + choose.bits() % power;
  }
}

/// Values from `-amplitude` to `amplitude`, none of them zero, that repeat as
/// seldom as they can.
static SmallVector<int64_t> drawDistinct(Choices &choose, int64_t count,
                                         int64_t amplitude, bool positive) {
  SmallVector<int64_t> values;
  for (int64_t i : llvm::seq(std::max(count, 2 * amplitude))) {
    int64_t magnitude = i / 2 % amplitude + 1;
    values.push_back(positive || i % 2 == 0 ? magnitude : -magnitude);
  }
  choose.shuffle(values);
  values.truncate(count);
  return values;
}

static Tensor drawTensor(Choices &choose, const ArgumentSpace &space,
                         FloatScale scale, bool wideIntegers) {
  Tensor tensor{space.type, space.shape};
  int64_t count = product(space.shape);
  auto appendInteger = [&](int64_t value) {
    tensor.elements.push_back(space.type.fromInteger(value));
  };
  if (space.interval) {
    auto [low, high] = *space.interval;
    appendInteger(choose.chance(20) ? choose.pick({low, high})
                                    : choose.between(low, high));
  } else if (space.type.isFloat()) {
    int64_t amplitude = std::min(scale.amplitude, count / 2 + 8);
    for (int64_t value : drawDistinct(choose, count, amplitude, scale.positive))
      tensor.elements.push_back(space.type.fromDouble(
          choose.below(scale.sparsity) == 0 ? double(value) / scale.denominator
                                            : 0));
  } else if (wideIntegers || space.type.width < 8) {
    for (int64_t i = 0; i < count; ++i)
      appendInteger(space.type.width == 1
                        ? choose.below(2)
                        : drawWideInteger(choose, space.type.width));
  } else {
    llvm::for_each(drawDistinct(choose, count, count / 2 + 20, scale.positive),
                   appendInteger);
  }
  return tensor;
}

static Inputs drawInputs(Choices &choose, ArrayRef<ArgumentSpace> spaces,
                         FloatScale scale, bool wideIntegers = false) {
  Inputs inputs;
  for (const ArgumentSpace &space : spaces)
    inputs.push_back(drawTensor(choose, space, scale, wideIntegers));
  return inputs;
}

static bool isExact(const Evaluation &evaluation) {
  auto exact = [](const Output &output) {
    return !llvm::is_contained(output.states, ElementState::NotJudged) &&
           llvm::all_of(output.errorBounds,
                        [](double bound) { return bound == 0; });
  };
  return llvm::all_of(evaluation.results, exact) &&
         llvm::all_of(evaluation.arguments,
                      [&](const std::optional<Output> &output) {
                        return !output || exact(*output);
                      });
}

/// The first scale at which a run is exact, and that run. A program that is
/// inexact at each gets small dense values, which keep its error bounds tight.
static std::pair<FloatScale, Inputs>
drawExactRun(func::FuncOp function, ArrayRef<ArgumentSpace> spaces,
             Choices &choose) {
  unsigned precision = 64;
  for (const ArgumentSpace &space : spaces)
    if (space.type.isFloat())
      precision = std::min(precision,
                           APFloat::semanticsPrecision(space.type.semantics()));
  if (precision == 64)
    return {kExactScales[0], drawInputs(choose, spaces, kExactScales[0])};

  for (FloatScale scale :
       ArrayRef(kExactScales).drop_front(precision < 16 ? 1 : 0)) {
    Inputs inputs = drawInputs(choose, spaces, scale);
    // Whoever checks the case meets the same error, and reports it.
    std::optional<Evaluation> evaluation =
        llvm::expectedToOptional(evaluate(function, inputs));
    if (!evaluation || isExact(*evaluation))
      return {scale, std::move(inputs)};
  }
  return {kExactScales[2], drawInputs(choose, spaces, kExactScales[2])};
}

/// `inputs`, or others, on which the function meets no NaN and no denormal.
static std::optional<Inputs>
avoidSpecialFloats(func::FuncOp function, ArrayRef<ArgumentSpace> spaces,
                   Inputs inputs, Choices &choose,
                   const EvaluationOptions &options = {}) {
  for (ArrayRef<FloatScale> untried = kTameScales;;
       inputs = drawInputs(choose, spaces, untried.consume_front())) {
    std::optional<Evaluation> evaluation =
        llvm::expectedToOptional(evaluate(function, inputs, options));
    if (evaluation && !evaluation->metSpecialFloat)
      return inputs;
    if (untried.empty())
      return std::nullopt;
  }
}

/// A program of the huge style may still have drawn only small shapes.
static bool isSmallEnoughToRun(const GeneratedProgram &program) {
  constexpr int64_t kMostElements = 1 << 12;
  auto isSmall = [&](Value value) {
    auto type = dyn_cast<ShapedType>(value.getType());
    return !type || countElements(program.dynamicShapes.lookup_or(
                                      value, Shape(type.getShape())))
                            .value_or(INT64_MAX) <= kMostElements;
  };
  return !program.function
              ->walk([&](Operation *op) {
                return llvm::all_of(op->getOperands(), isSmall)
                           ? WalkResult::advance()
                           : WalkResult::interrupt();
              })
              .wasInterrupted() &&
         llvm::all_of(program.function->getRegion(0).getArguments(), isSmall);
}

std::vector<Inputs> drawRuns(const GeneratedProgram &program, Choices &choose) {
  if (program.style.huge && !isSmallEnoughToRun(program))
    return {};
  ArrayRef<ArgumentSpace> spaces = program.arguments;
  if (program.style.inexact) {
    Inputs inputs = drawInputs(choose, spaces, kFractions);
    if (program.style.level != ProgramLevel::Model)
      return {inputs};
    return {avoidSpecialFloats(program.function, spaces, inputs, choose)
                .value_or(inputs)};
  }
  auto [scale, first] = drawExactRun(program.function, spaces, choose);
  std::vector<Inputs> runs = {std::move(first)};

  // One run sees only some elements of sparse inputs, and one value of a
  // scalar.
  bool hasScalars =
      llvm::any_of(program.function->getRegion(0).getArgumentTypes(),
                   [](Type type) { return type.isIntOrIndex(); });
  if (scale.sparsity > 1 || hasScalars)
    runs.push_back(drawInputs(choose, spaces, scale));
  // A wide integer would be rounded, or overflow, on its way to a float.
  bool onlyIntegers =
      !program.function
           ->walk([](Operation *op) {
             return llvm::any_of(op->getResults(),
                                 [](Value value) {
                                   return isa<FloatType>(elementTypeOf(value));
                                 })
                        ? WalkResult::interrupt()
                        : WalkResult::advance();
           })
           .wasInterrupted();
  if (scale.sparsity > 1 || (onlyIntegers && (hasScalars || choose.chance(15))))
    runs.push_back(drawInputs(choose, spaces, scale, onlyIntegers));
  return runs;
}

//===----------------------------------------------------------------------===//
// A user's function
//===----------------------------------------------------------------------===//

/// The sizes and constants that the function mentions. Those that it needs of
/// its arguments are likely among them.
static Shape collectNumbers(func::FuncOp function) {
  Shape numbers = {1};
  auto add = [&](int64_t number) {
    if (0 < number && number <= 4096 && !llvm::is_contained(numbers, number))
      numbers.push_back(number);
  };
  function.walk([&](Operation *op) {
    for (Type type : op->getOperandTypes())
      if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
        llvm::for_each(shaped.getShape(), add);
    op->getAttrDictionary().walk([&](IntegerAttr number) {
      add(number.getValue().trySExtValue().value_or(0));
    });
  });
  return numbers;
}

static Shape guessShape(ArrayRef<int64_t> staticSizes, ArrayRef<int64_t> sizes,
                        Choices &choose) {
  constexpr int64_t kMaxGuessedElements = 1 << 16;
  Shape shape(staticSizes);
  llvm::replace(shape, ShapedType::kDynamic, int64_t{1});
  for (int64_t dim : choose.permutation(shape.size())) {
    if (ShapedType::isStatic(staticSizes[dim]))
      continue;
    shape[dim] = choose.pick(sizes);
    if (countElements(shape).value_or(kMaxTensorElements) > kMaxGuessedElements)
      shape[dim] = 1;
  }
  return shape;
}

/// One guess at the dynamic sizes and the scalars.
static std::vector<ArgumentSpace>
guessSpaces(TypeRange types, ArrayRef<int64_t> numbers, Choices &choose) {
  // Sizes must often be equal, so they come from a short list.
  Shape sizes(choose.pick({1, 2, 3, 6}));
  int64_t largest = choose.pick({3, 4, 8, 12, 32});
  for (int64_t &size : sizes)
    size =
        choose.chance(25) ? choose.pick(numbers) : choose.between(1, largest);

  std::vector<ArgumentSpace> spaces;
  for (Type type : types) {
    ArgumentSpace &space =
        spaces.emplace_back(*ElementType::of(getElementTypeOrSelf(type)));
    if (auto shaped = dyn_cast<ShapedType>(type)) {
      space.shape = shaped.hasRank()
                        ? Shape(shaped.getShape())
                        : Shape(choose.between(1, 3), ShapedType::kDynamic);
      space.shape = guessShape(space.shape, sizes, choose);
    } else if (!space.type.isFloat()) {
      int64_t value = choose.pick<int64_t>(
          {choose.below(3), choose.below(9), choose.below(9),
           choose.pick(sizes), choose.pick(numbers), choose.between(-100, 100),
           drawWideInteger(choose, std::min(space.type.width, 32U)),
           drawWideInteger(choose, space.type.width)});
      space.interval = {value, value};
    }
  }
  return spaces;
}

static llvm::Error checkSignature(TypeRange types) {
  for (Type type : types) {
    auto shaped = dyn_cast<ShapedType>(type);
    Shape sizes;
    if (shaped && shaped.hasRank())
      sizes =
          llvm::filter_to_vector<6>(shaped.getShape(), ShapedType::isStatic);
    if (!ElementType::of(getElementTypeOrSelf(type)) || !countElements(sizes)) {
      std::string text;
      llvm::raw_string_ostream(text) << type;
      if (!countElements(sizes))
        text += llvm::formatv(", past the limit of {0} elements",
                              kMaxTensorElements);
      return makeError(Verdict::Unsupported,
                       "cannot make an input of type " + text);
    }
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<Inputs>> searchRuns(func::FuncOp function,
                                               ProgramLevel level,
                                               Choices &choose,
                                               SearchEffort effort) {
  TypeRange types = function.getArgumentTypes();
  if (llvm::Error error = checkSignature(types))
    return error;
  bool hasFreedom = llvm::any_of(types, [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? !shaped.hasStaticShape() : type.isIntOrIndex();
  });
  const size_t wantedRuns = types.empty() ? 1 : hasFreedom ? effort.runs : 3;
  const int64_t budget = effort.steps.value_or(100'000'000);
  int64_t spent = 0;
  for (Type type : types)
    if (auto shaped = dyn_cast<ShapedType>(type);
        effort.steps && shaped && shaped.hasStaticShape() &&
        countElements(shaped.getShape()).value_or(budget) > budget / 20)
      return makeError(Verdict::Unsupported, "an argument is too large");

  Shape numbers = collectNumbers(function);
  std::vector<Inputs> runs, specialRuns;
  std::optional<VerdictError> failure;
  for (int attempt = 0;
       attempt < (hasFreedom ? 2000 : 8) &&
       runs.size() + specialRuns.size() < wantedRuns && spent < budget;
       ++attempt) {
    std::vector<ArgumentSpace> spaces = guessSpaces(types, numbers, choose);
    Inputs inputs = drawInputs(choose, spaces, kExactScales[1]);
    // Elements that are used as indices need to be small and not negative.
    if (attempt % 4 == 3 && runs.empty())
      for (Tensor &tensor : inputs)
        if (!tensor.type.isFloat() && !tensor.shape.empty())
          for (uint64_t &element : tensor.elements)
            element = choose.below(2);

    EvaluationOptions options{.isOriginal = true};
    if (hasFreedom || effort.steps)
      options.stepLimit = budget / (runs.empty() && attempt >= 4 ? 2 : 20);
    llvm::Expected<Evaluation> evaluation = evaluate(function, inputs, options);
    if (!evaluation) {
      failure = takeVerdict(evaluation.takeError());
      if (failure->verdict != Verdict::UndefinedInput)
        spent += budget / 20;
      // A guess that fails at once has still had its elements drawn.
      else
        for (const Tensor &input : inputs)
          spent += 4 * std::ssize(input.elements);
      continue;
    }
    spent += evaluation->steps * 10;
    if (!isExact(*evaluation)) {
      Inputs exact = drawExactRun(function, spaces, choose).second;
      if (llvm::expectedToOptional(evaluate(function, exact, options)))
        inputs = std::move(exact);
    }
    std::optional<Inputs> tame =
        level == ProgramLevel::Model
            ? avoidSpecialFloats(function, spaces, inputs, choose, options)
            : inputs;
    (tame ? runs : specialRuns).push_back(tame.value_or(inputs));
  }
  if (runs.empty())
    runs = std::move(specialRuns);
  if (runs.empty())
    return makeError(failure->verdict, failure->text);
  return runs;
}

} // namespace shapefuzz
