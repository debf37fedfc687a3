#include "generator/input_search.h"

#include "core/verdict.h"
#include "generator/extra_runs.h"
#include "generator/input_values.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/prover/defined_sizes.h"

namespace shapefuzz {

using namespace mlir;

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

constexpr int64_t kMaxGuessedElements = 1 << 16;

static Shape guessShape(ArrayRef<int64_t> staticSizes, ArrayRef<int64_t> sizes,
                        Choices &choose) {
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

/// The values from which the bounds and steps of loops are computed.
static llvm::SetVector<Value> findLoopBounds(func::FuncOp function) {
  llvm::SetVector<Value> bounds;
  auto addOperands = [&](Operation *op) {
    bounds.insert_range(op->getOperands());
  };
  function->getParentOp()->walk([&](LoopLikeOpInterface loop) {
    if (auto whileLoop = dyn_cast<scf::WhileOp>(*loop)) {
      bounds.insert(whileLoop.getConditionOp().getCondition());
      return;
    }
    for (OpOperand &operand : loop->getOpOperands())
      if (!llvm::is_contained(llvm::make_pointer_range(loop.getInitsMutable()),
                              &operand))
        bounds.insert(operand.get());
  });
  for (size_t next = 0; next < bounds.size(); ++next) {
    auto argument = dyn_cast<BlockArgument>(bounds[next]);
    Operation *source = argument ? argument.getOwner()->getParentOp()
                                 : bounds[next].getDefiningOp();
    addOperands(source);
    if (auto callee = dyn_cast<func::FuncOp>(source);
        callee && argument.getOwner()->isEntryBlock())
      callee->getParentOp()->walk([&](func::CallOp call) {
        if (call.getCallee() == callee.getName())
          bounds.insert(call.getOperand(argument.getArgNumber()));
      });
  }
  return bounds;
}

/// One guess at the dynamic sizes and the scalars.
static std::vector<ArgumentSpace>
guessSpaces(ValueRange arguments, ArrayRef<int64_t> numbers,
            const llvm::SetVector<Value> &loopBounds, Choices &choose) {
  // Sizes must often be equal, so they come from a short list.
  Shape sizes(choose.pick({1, 2, 3, 6}));
  int64_t largest = choose.pick({3, 4, 8, 12, 32});
  for (int64_t &size : sizes)
    size =
        choose.chance(25) ? choose.pick(numbers) : choose.between(1, largest);

  std::vector<ArgumentSpace> spaces;
  for (Value argument : arguments) {
    Type type = argument.getType();
    ArgumentSpace &space =
        spaces.emplace_back(*ElementType::of(getElementTypeOrSelf(type)));
    if (auto shaped = dyn_cast<ShapedType>(type)) {
      space.shape = shaped.hasRank()
                        ? Shape(shaped.getShape())
                        : Shape(choose.between(1, 3), ShapedType::kDynamic);
      space.shape = guessShape(space.shape, sizes, choose);
    } else if (loopBounds.contains(argument) && !space.type.isFloat()) {
      int64_t value = choose.pick<int64_t>(
          {choose.below(3), choose.below(9), choose.below(20),
           choose.between(-4, 12), choose.pick(sizes), choose.pick(numbers)});
      space.interval = {value, value};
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

/// Takes some tensors of integers for indices, which must be in bounds and may
/// have to be unique.
static void guessIndexTensors(MutableArrayRef<ArgumentSpace> spaces,
                              Shape sizes, Choices &choose) {
  for (const ArgumentSpace &space : spaces)
    llvm::append_range(sizes, space.shape);
  for (ArgumentSpace &space : spaces)
    if (!space.type.isFloat() && !space.interval && choose.chance(75))
      space.indexLimit = std::max<int64_t>(
          choose.pick<int64_t>({2, product(space.shape), choose.pick(sizes),
                                choose.pick(sizes)}),
          1);
}

/// Draws one dynamic size or integer scalar again.
static void changeOneNumber(MutableArrayRef<ArgumentSpace> spaces,
                            TypeRange types, ArrayRef<int64_t> numbers,
                            Choices &choose) {
  SmallVector<int64_t *> free;
  for (auto [space, type] : llvm::zip(spaces, types)) {
    auto shaped = dyn_cast<ShapedType>(type);
    for (auto [dim, size] : llvm::enumerate(space.shape))
      if (!shaped.hasRank() || shaped.isDynamicDim(dim))
        free.push_back(&size);
    if (space.interval)
      free.push_back(&space.interval->low);
  }
  if (free.empty())
    return;
  constexpr int64_t kLargest = 64;
  int64_t &number = *free[choose.below(std::ssize(free))];
  int64_t before = number;
  number = std::clamp<int64_t>(
      choose.pick<int64_t>({choose.pick(numbers), choose.between(1, 16),
                            choose.between(1, 8),
                            *free[choose.below(std::ssize(free))]}),
      1, kLargest);
  for (ArgumentSpace &space : spaces) {
    if (countElements(space.shape).value_or(INT64_MAX) > kMaxGuessedElements &&
        space.shape.begin() <= &number && &number < space.shape.end())
      number = before;
    if (space.interval)
      space.interval->high = space.interval->low;
  }
}

namespace {

class RunSearch {
public:
  RunSearch(func::FuncOp function, ProgramLevel level, Choices &choose,
            SearchEffort effort)
      : function(function), level(level), choose(choose), effort(effort),
        hasFreedom(llvm::any_of(function.getArgumentTypes(), [](Type type) {
          auto shaped = dyn_cast<ShapedType>(type);
          return shaped ? !shaped.hasStaticShape() : type.isIntOrIndex();
        })) {}

  llvm::Expected<std::vector<Inputs>> run() {
    guess();
    if (hasFreedom && found() < kFewRuns && hasMetUndefined &&
        std::cmp_less(mostSteps, budget))
      askSolver();
    if (hasFreedom && found() == 0)
      mendGuesses();
    if (runs.empty())
      runs = std::move(specialRuns);
    if (runs.empty())
      return makeError(failure->verdict, failure->text);
    addExtras();
    return std::move(runs);
  }

private:
  static constexpr size_t kFewRuns = 3;
  static constexpr int kAttemptsInBounds = 6;

  size_t found() const { return runs.size() + specialRuns.size(); }

  void guess() {
    TypeRange types = function.getArgumentTypes();
    size_t wanted = types.empty() ? 1 : hasFreedom ? effort.runs : kFewRuns;
    bool hasIntegers = llvm::any_of(types, [](Type type) {
      return getElementTypeOrSelf(type).isIntOrIndex();
    });
    int attempts = hasFreedom ? 2000 : hasIntegers ? 64 : 8;
    llvm::SetVector<Value> loopBounds = findLoopBounds(function);
    for (int attempt = 0;
         attempt < attempts && found() < wanted && spent < budget; ++attempt)
      tryRun(guessSpaces(function.getArguments(), numbers, loopBounds, choose),
             attempt);
  }

  void askSolver() {
    constexpr int64_t kMostElements = 1 << 20;
    constexpr int kFillings = 16;
    spent = 0;
    for (size_t round = 0; round < std::min<size_t>(effort.runs, 8); ++round) {
      auto sizes = findDefinedSizes(function, choose.bits());
      if (!sizes)
        return;
      std::vector<ArgumentSpace> spaces;
      for (auto [type, size] : llvm::zip(function.getArgumentTypes(), *sizes)) {
        if (countElements(size.shape).value_or(INT64_MAX) > kMostElements)
          return;
        spaces.push_back(
            {*ElementType::of(getElementTypeOrSelf(type)), size.shape});
        if (size.value)
          spaces.back().interval = {*size.value, *size.value};
      }
      size_t before = found();
      for (int filling = 0;
           filling < kFillings && found() == before && spent < budget;
           ++filling)
        tryRun(spaces, filling);
    }
  }

  /// Where many sizes must fit at once, no whole guess does. So this changes
  /// one number at a time, mostly in the guess that got furthest.
  void mendGuesses() {
    constexpr int kAttemptsAtOnePlace = 2000;
    spent = 0;
    for (int attempt = 0;
         attempt < kAttemptsAtOnePlace && !nearMisses.empty() &&
         found() < kFewRuns && spent < budget;
         ++attempt) {
      int64_t count = std::ssize(nearMisses);
      int64_t parent = choose.chance(60) ? count - 1 : choose.below(count);
      std::vector<ArgumentSpace> spaces =
          ordinary.empty() ? std::next(nearMisses.begin(), parent)->second
                           : ordinary.back();
      changeOneNumber(spaces, function.getArgumentTypes(), numbers, choose);
      tryRun(std::move(spaces), 0);
      if (std::ssize(nearMisses) > count)
        attempt = 0;
    }
  }

  /// A small function gets each kind several times, and a very large one none.
  void addExtras() {
    constexpr uint64_t kStepsOfSmall = 300'000;
    if (ordinary.empty() ||
        std::cmp_greater(mostSteps,
                         effort.stepsOfOnlyRun ? kStepsOfSmall : budget))
      return;
    SmallVector<Unusual> kinds = unusualKindsFor(function, level);
    choose.shuffle(kinds);
    size_t count = std::min(
        effort.extraRuns, kinds.size() * (mostSteps <= kStepsOfSmall ? 3 : 1));
    for (size_t extra = 0; extra < count; ++extra) {
      size_t base = choose.below(std::ssize(ordinary));
      if (std::optional<Inputs> run =
              drawUnusualRun(function, level, ordinary[base], runs[base],
                             kinds[extra % kinds.size()], choose))
        runs.push_back(std::move(*run));
    }
  }

  void tryRun(std::vector<ArgumentSpace> spaces, int attempt) {
    if (hasMetUndefined && attempt % 2 == 1)
      guessIndexTensors(spaces, numbers, choose);
    Inputs inputs = drawInputs(choose, spaces, kSmallIntegers);
    // A run that no target need support is only for want of another.
    EvaluationOptions options{
        .isOriginal = true,
        .checksVectorLoads = !runs.empty() || attempt < (hasFreedom ? 50 : 1) *
                                                            kAttemptsInBounds};
    if (hasFreedom || effort.steps)
      options.stepLimit = budget / (runs.empty() && attempt >= 4 ? 2 : 20);
    bool isOnlyRun = effort.stepsOfOnlyRun && runs.empty() &&
                     (!hasFreedom || timesAtLimit >= 2);
    if (isOnlyRun)
      options.stepLimit = *effort.stepsOfOnlyRun;
    llvm::Expected<Evaluation> evaluation = evaluate(function, inputs, options);
    if (!evaluation) {
      failure = takeVerdict(evaluation.takeError());
      bool isUndefined = failure->verdict == Verdict::UndefinedInput;
      hasMetUndefined |= isUndefined;
      if (isUndefined)
        nearMisses[StringRef(failure->text)
                       .split(": ")
                       .first.split(" at ")
                       .second.str()] = spaces;
      timesAtLimit += !isUndefined;
      // A large function with nothing to guess would only meet its limit again.
      if (!isUndefined && isOnlyRun &&
          StringRef(failure->text).ends_with(" steps"))
        spent = budget;
      else if (!isUndefined)
        spent += hasFreedom || effort.steps ? budget / 20 : budget / 2;
      // A guess that fails at once has still had its elements drawn.
      else
        for (const Tensor &input : inputs)
          spent += 4 * std::ssize(input.elements);
      return;
    }
    spent += evaluation->steps * 10;
    mostSteps = std::max(mostSteps, evaluation->steps);
    if (!isExact(*evaluation) &&
        std::cmp_less(evaluation->steps,
                      effort.stepsOfOnlyRun.value_or(budget))) {
      Inputs exact = drawExactRun(function, spaces, choose).second;
      if (llvm::expectedToOptional(evaluate(function, exact, options)))
        inputs = std::move(exact);
    }
    std::optional<Inputs> tame =
        level == ProgramLevel::Model
            ? avoidSpecialFloats(function, spaces, inputs, choose, options)
            : inputs;
    (tame ? runs : specialRuns).push_back(tame.value_or(inputs));
    if (tame)
      ordinary.push_back(std::move(spaces));
  }

  func::FuncOp function;
  ProgramLevel level;
  Choices &choose;
  SearchEffort effort;
  const bool hasFreedom;
  const int64_t budget = effort.steps.value_or(100'000'000);
  const Shape numbers = collectNumbers(function);
  int64_t spent = 0;
  uint64_t mostSteps = 0;
  std::vector<Inputs> runs;
  /// What each of `runs` was drawn from.
  std::vector<std::vector<ArgumentSpace>> ordinary;
  /// They meet a float that a compiler of models need not keep.
  std::vector<Inputs> specialRuns;
  struct IsEarlier {
    bool operator()(StringRef one, StringRef other) const {
      return one.compare_numeric(other) < 0;
    }
  };
  /// The last guess that was undefined at each location.
  std::map<std::string, std::vector<ArgumentSpace>, IsEarlier> nearMisses;
  std::optional<VerdictError> failure;
  bool hasMetUndefined = false;
  int timesAtLimit = 0;
};

} // namespace

llvm::Expected<std::vector<Inputs>> searchRuns(func::FuncOp function,
                                               ProgramLevel level,
                                               Choices &choose,
                                               SearchEffort effort) {
  if (llvm::Error error = checkSignature(function.getArgumentTypes()))
    return error;
  if (isTooLargeToRun(function, effort.stepsOfOnlyRun.value_or(
                                    EvaluationOptions().stepLimit)))
    return makeError(Verdict::Unsupported, "it is too large to run");
  for (Type type : function.getArgumentTypes())
    if (auto shaped = dyn_cast<ShapedType>(type);
        effort.steps && shaped && shaped.hasStaticShape() &&
        countElements(shaped.getShape()).value_or(INT64_MAX) >
            effort.stepsOfOnlyRun.value_or(*effort.steps) / 20)
      return makeError(Verdict::Unsupported, "an argument is too large");
  return RunSearch(function, level, choose, effort).run();
}

} // namespace shapefuzz
