#include "oracle/interpreter/op_table.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/gpu_threads.h"

#include "oracle/interpreter/symbols.h"
#include "oracle/interpreter/wide_floats.h"
#include <cmath>

namespace shapefuzz::interpreter {

using mlir::arith::FastMathFlags;

namespace {

Scalar applyStrictly(const Elements &x, unsigned number = 0) {
  const Scalar &worst = worseOf(worseOf(x.a, x.b), x.c);
  if (worst.isSymbolic())
    return applyToTerms(x, number);
  return dependingOn(worst, [&] {
    return x.at.instruction.semantics->elementwise[number](x);
  });
}

/// Operands that the op lacks repeat its first.
const Slot &operandOrFirst(const Execution &at, size_t number) {
  Slots operands = at.instruction.operands;
  return operands[number < operands.size() ? number : 0];
}

/// A quick test that holds for no NaN, and for no denormal of any type.
bool looksOrdinary(const Scalar &value) {
  return std::abs(value.real()) >= 0x1p-14 || value.real() == 0;
}

/// No chip flushes the denormals of a small float, which are much of its range.
bool isSpecialFloat(const Scalar &value, ElementType type) {
  if (type.isSmallFloat())
    return value.hasValue() && std::isnan(value.real());
  return type.isFloat() && value.hasValue() && value.real() != 0 &&
         !(std::abs(value.real()) >= FloatFormat::of(type).smallestNormal);
}

void noteSpecialFloats(const Elements &x, const Scalar &result) {
  x.at.machine.metSpecialFloat |=
      isSpecialFloat(x.a, x.type) ||
      isSpecialFloat(x.b, operandOrFirst(x.at, 1).type) ||
      isSpecialFloat(x.c, operandOrFirst(x.at, 2).type) ||
      isSpecialFloat(result, x.resultType());
}

void runElementwise(Execution &at) {
  mapElements(at, [&](const Elements &x, unsigned number) {
    Scalar result = applyStrictly(x, number);
    noteSpecialFloats(x, result);
    if (at.instruction.fastMath != FastMathFlags::none &&
        (breaksFastMath(at, x.a, operandOrFirst(at, 0).type) ||
         breaksFastMath(at, x.b, operandOrFirst(at, 1).type) ||
         breaksFastMath(at, x.c, operandOrFirst(at, 2).type) ||
         breaksFastMath(at, result, at.result(number).type)))
      return Scalar::poison();
    return at.machine.options.widening
               ? addNoiseToResult(at, result, at.result(number))
               : result;
  });
}

/// runElementwise for one scalar result and no flags.
template <bool HasFloats>
void runOnScalars(Execution &at) {
  const Slot &first = at.instruction.operands.front();
  Elements x = {at, at.scalar(first), at.scalar(operandOrFirst(at, 1)),
                at.scalar(operandOrFirst(at, 2)), first.type};
  ElementFunction function = at.instruction.semantics->elementwise.front();
  // Copying a result that was just written field by field stalls the CPU.
  if (x.a.isDefined() && x.b.isDefined() && x.c.isDefined())
    new (&at.scalar(at.result())) Scalar(function(x));
  else
    at.set(applyStrictly(x));
  const Scalar &result = at.scalar(at.result());
  if (HasFloats && !(looksOrdinary(x.a) && looksOrdinary(x.b) &&
                     looksOrdinary(x.c) && looksOrdinary(result)))
    noteSpecialFloats(x, result);
}

} // namespace

bool breaksFastMath(const Execution &at, const Scalar &value,
                    ElementType type) {
  FastMathFlags flags = at.instruction.fastMath;
  return type.isFloat() && value.isDefined() &&
         ((bitEnumContainsAny(flags, FastMathFlags::nnan) &&
           std::isnan(value.real())) ||
          (bitEnumContainsAny(flags, FastMathFlags::ninf) &&
           std::isinf(value.real())));
}

void mapElements(
    const Execution &at,
    llvm::function_ref<Scalar(const Elements &, unsigned)> element) {
  Slots operands = at.instruction.operands;
  Indices sizes;
  if (operands.back().isShaped)
    sizes = at.shaped(operands.back()).sizes;
  for (const Slot &operand : operands)
    if (operand.isShaped && Indices(at.shaped(operand).sizes) != sizes)
      return at.undefined("the operands' sizes differ");
  auto operand = [&](size_t number, int64_t position) -> const Scalar & {
    const Slot &slot = operandOrFirst(at, number);
    return slot.isShaped ? at.shaped(slot)[position] : at.scalar(slot);
  };
  for (unsigned number = 0; number < at.instruction.results.size(); ++number) {
    auto compute = [&](int64_t i) {
      return element({at, operand(0, i), operand(1, i), operand(2, i),
                      operands.front().type},
                     number);
    };
    if (!at.result(number).isShaped) {
      at.scalar(at.result(number)) = compute(0);
      continue;
    }
    Shaped result = at.create(at.result(number).type, sizes);
    for (int64_t i = 0, count = result.count(); i < count; ++i)
      result[i] = compute(i);
    at.set(std::move(result), number);
  }
}

Handler chooseHandler(const Instruction &instruction, bool widensFloats) {
  const OpSemantics &semantics = *instruction.semantics;
  if (semantics.handler)
    return semantics.handler;
  if (semantics.collective)
    return runCollectively;
  bool isSimple = instruction.results.size() == 1 &&
                  !instruction.results.front().isShaped &&
                  instruction.fastMath == FastMathFlags::none;
  if (!isSimple)
    return runElementwise;
  bool hasFloats = instruction.operands.front().type.isFloat() ||
                   instruction.results.front().type.isFloat();
  if (!hasFloats)
    return runOnScalars<false>;
  return widensFloats ? runElementwise : runOnScalars<true>;
}

const OpTable &OpTable::get() {
  static const OpTable table = [] {
    OpTable all;
    for (auto addFamily : {addAffineOps,       addBufferizationOps,
                           addConstantOps,     addControlOps,
                           addFloatOps,        addGpuOps,
                           addIntegerOps,      addIreeLinalgExtOps,
                           addIreeOps,         addIreeIm2colOp,
                           addIreeKernelOps,   addIreeStreamOps,
                           addLaneOps,         addLinalgOps,
                           addMatrixOps,       addMemRefOps,
                           addPackOps,         addParallelOps,
                           addSubgroupOps,     addTensorOps,
                           addVectorMemoryOps, addVectorReductionOps,
                           addVectorShapeOps,  addViewOps,
                           addCheckOps,        addPrintOps})
      addFamily(all);
    return all;
  }();
  return table;
}

const OpSemantics *OpTable::find(mlir::Operation *op) const {
  auto entry = ops.find(op->getName().getStringRef());
  if (entry != ops.end())
    return &entry->second;
  return llvm::isa<mlir::linalg::LinalgOp>(op) ? &structured : nullptr;
}

void OpTable::addInert(llvm::ArrayRef<llvm::StringRef> names) {
  for (llvm::StringRef name : names)
    add(name, [](Execution &) {});
}

void OpTable::allowVectorElements(llvm::ArrayRef<llvm::StringRef> names) {
  for (llvm::StringRef name : names)
    ops[name].takesVectorElements = true;
}

} // namespace shapefuzz::interpreter
