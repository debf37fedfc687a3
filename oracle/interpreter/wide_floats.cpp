#include "oracle/interpreter/wide_floats.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "llvm/ADT/StableHashing.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using Noise = Widening::Noise;

namespace {

/// Stands for another order of a long sum in f64.
constexpr double kWideNoise = 0x1p-40;

/// Four times the most that rounding does.
double noiseOf(ElementType declared) {
  return std::max(2 * FloatFormat::of(declared).epsilon, kWideNoise);
}

Scalar move(const Execution &at, const Scalar &value, double amplitude) {
  double moved = value.real();
  if (const Widening &widening = *at.machine.options.widening;
      widening.noise != Noise::None) {
    auto random = static_cast<int64_t>(
        llvm::stable_hash_combine(widening.seed, at.machine.draws++));
    moved *= 1 + amplitude * 0x1p-63 * static_cast<double>(random);
  }
  return {.bits = Scalar::ofFloat(moved).bits,
          .error = kWideNoise * std::abs(moved),
          .state = value.state};
}

bool isFiniteFloat(const Scalar &value, ElementType type) {
  return type.isFloat() && value.hasValue() && std::isfinite(value.real());
}

} // namespace

ElementType widen(ElementType type) {
  return type.isFloat() ? ElementType{ElementType::Kind::F64, 64} : type;
}

bool dependsOnFloatWidth(const Instruction &instruction) {
  OperationName name = instruction.op->getName();
  if (!name.getStringRef().ends_with("bitcast") &&
      name.getDialectNamespace() != "amdgpu" &&
      !isa<memref::ViewOp>(instruction.op))
    return false;
  return llvm::any_of(
      llvm::concat<const Slot>(instruction.operands, instruction.results),
      [](const Slot &slot) { return slot.type.isFloat(); });
}

Scalar addNoiseToResult(const Execution &at, const Scalar &value,
                        const Slot &result) {
  if (!isFiniteFloat(value, result.type) ||
      (errorBound(value, result.type) == 0 &&
       FloatFormat::of(result.declared).round(value.real()) == value.real()))
    return value;
  Operation *op = at.instruction.op;
  if (op->getName().getDialectNamespace() == "math" &&
      !isa<math::FmaOp, math::AbsFOp, math::CopySignOp>(op))
    return move(
        at, value,
        std::max(noiseOf(result.declared), libraryTolerance(result.declared)));
  bool isConversion =
      at.instruction.operands.front().declared != result.declared;
  bool isNoisy = at.machine.options.widening->noise == Noise::Rounding ||
                 isConversion || isa<arith::DivFOp>(op);
  return move(at, value, isNoisy ? noiseOf(result.declared) : kWideNoise);
}

Scalar addNoiseToConstant(const Execution &at, const Scalar &value,
                          ElementType declared) {
  return at.machine.options.widening->noise != Noise::None &&
                 isFiniteFloat(value, declared)
             ? move(at, value, noiseOf(declared))
             : value;
}

} // namespace shapefuzz::interpreter
