#include "generator/inputs.h"

#include "generator/input_values.h"

namespace shapefuzz {

using namespace mlir;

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
  if (program.style.huge ? !isSmallEnoughToRun(program)
                         : program.style.isProduction)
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

} // namespace shapefuzz
