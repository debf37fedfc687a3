#include "generator/input_values.h"

namespace shapefuzz {

using namespace mlir;

/// From the most telling to the most likely to stay exact.
constexpr FloatScale kExactScales[] = {{100},  {11},    {3},     {1},
                                       {2, 6}, {1, 16}, {1, 128}};
/// Within the domains of most functions, and too small for theirs to underflow.
constexpr FloatScale kTameScales[] = {
    {11, 1, 1, true}, {15, 1, 16, true}, {2, 1, 1, true}};

int64_t drawWideInteger(Choices &choose, unsigned width) {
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

Tensor drawTensor(Choices &choose, const ArgumentSpace &space, FloatScale scale,
                  bool wideIntegers) {
  Tensor tensor{space.type, space.shape};
  int64_t count = product(space.shape);
  auto appendInteger = [&](int64_t value) {
    tensor.elements.push_back(space.type.fromInteger(value));
  };
  if (space.interval) {
    auto [low, high] = *space.interval;
    appendInteger(choose.chance(20) ? choose.pick({low, high})
                                    : choose.between(low, high));
  } else if (space.indexLimit >= count) {
    Shape indices = choose.permutation(*space.indexLimit);
    llvm::for_each(ArrayRef(indices).take_front(count), appendInteger);
  } else if (space.indexLimit) {
    for (int64_t i = 0; i < count; ++i)
      appendInteger(choose.below(*space.indexLimit));
  } else if (space.type.kind == ElementType::Kind::F8E8M0FNU) {
    // A scale is a power of two.
    for (int64_t i = 0; i < count; ++i)
      tensor.elements.push_back(
          space.type.fromDouble(choose.pick({1.0, 2.0, 0.5, 4.0})));
  } else if (space.type.isFloat()) {
    int64_t amplitude =
        std::min({scale.amplitude, count / 2 + 8,
                  space.type.isSmallFloat()
                      ? (space.type.width < 8 ? 6 : 15) * scale.denominator
                      : INT64_MAX});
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

Inputs drawInputs(Choices &choose, ArrayRef<ArgumentSpace> spaces,
                  FloatScale scale, bool wideIntegers) {
  Inputs inputs;
  for (const ArgumentSpace &space : spaces)
    inputs.push_back(drawTensor(choose, space, scale, wideIntegers));
  return inputs;
}

bool isExact(const Evaluation &evaluation) {
  return llvm::all_of(evaluation.outputs(), [](const auto &named) {
    const Output &output = *named.second;
    return !llvm::is_contained(output.states, ElementState::NotJudged) &&
           llvm::all_of(output.errorBounds,
                        [](double bound) { return bound == 0; });
  });
}

std::pair<FloatScale, Inputs> drawExactRun(func::FuncOp function,
                                           ArrayRef<ArgumentSpace> spaces,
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

std::optional<Inputs> avoidSpecialFloats(func::FuncOp function,
                                         ArrayRef<ArgumentSpace> spaces,
                                         Inputs inputs, Choices &choose,
                                         const EvaluationOptions &options) {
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

} // namespace shapefuzz
