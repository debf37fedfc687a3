// Matrix instructions. Which lane holds which element follows AMD's Matrix
// Instruction Calculator and manuals, and NVIDIA's manual of PTX.

#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "oracle/interpreter/combiner.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/op_table.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

/// One operand in each lane.
using Registers = llvm::SmallVector<Shaped, 0>;

/// The elements are widened to `type`.
Registers registersOf(Lanes lanes, Value operand, ElementType type,
                      bool isUnsigned = false) {
  Registers registers;
  for (const Execution *lane : lanes) {
    Shaped narrow = lane->asShaped(operand);
    Shaped &wide = registers.emplace_back(lane->create(type, narrow.sizes));
    for (int64_t i = 0; i < wide.count(); ++i)
      wide[i] =
          isUnsigned ? narrow[i] : promote(narrow[i], narrow.type(), type);
  }
  return registers;
}

void addProduct(Scalar &total, const Scalar &a, const Scalar &b,
                ElementType type) {
  total = combine(CombiningKind::ADD, total,
                  combine(CombiningKind::MUL, a, b, type), type);
}

bool checkLanes(Lanes lanes, size_t count) {
  if (lanes.size() != count)
    firstOf(lanes).unsupported("it needs subgroups of " + llvm::Twine(count));
  else if (llvm::is_contained(lanes, nullptr))
    firstOf(lanes).undefined("some lanes of the subgroup do not reach it");
  return !firstOf(lanes).failed();
}

void setAll(Lanes lanes, Registers results) {
  for (auto [lane, result] : llvm::zip(lanes, results))
    lane->set(std::move(result));
}

/// The lane from which a lane's B values come.
int64_t permuteB(amdgpu::MFMAPermB pattern, int64_t lane) {
  using enum amdgpu::MFMAPermB;
  if (pattern == none)
    return lane;
  if (pattern == rotate_16_right)
    return (lane + 16) % 64;
  if (pattern == bcast_first_32 || pattern == bcast_second_32)
    return lane % 32 + (pattern == bcast_second_32 ? 32 : 0);
  return lane % 16 + 16 * (llvm::to_underlying(pattern) -
                           llvm::to_underlying(bcast_first_16));
}

void mfma(Lanes lanes, amdgpu::MFMAOp op) {
  constexpr int64_t kLanes = 64;
  if (!checkLanes(lanes, kLanes))
    return;
  const Execution &at = *lanes.front();
  ElementType type = at.result().type;
  Registers a = registersOf(lanes, op.getSourceA(), type);
  Registers b = registersOf(lanes, op.getSourceB(), type);
  Registers d = registersOf(lanes, op.getDestC(), type);
  int64_t size = op.getM();
  int64_t depth = op.getK();
  int64_t blocks = op.getBlocks();
  int64_t perLane = a.front().count();
  // A lane holds runs of this many consecutive rows of the result.
  int64_t run = type.width == 64 ? 1 : 4;
  if (op.getN() != size || b.front().count() != perLane ||
      perLane * kLanes != size * depth * blocks ||
      d.front().count() * kLanes != size * size * blocks ||
      d.front().count() % run != 0 || (1 << op.getCbsz()) > blocks ||
      op.getAbid() >= (1U << op.getCbsz()) ||
      at.slot(op.getSourceA()).type.isFloat() != type.isFloat() ||
      op.getReducePrecision() || op.getNegateA() || op.getNegateB() ||
      op.getNegateC())
    return at.unsupported("its shape or flags are not modelled");

  // Only the 4x4 instructions keep several blocks side by side in a register.
  int64_t sideBySide = std::max<int64_t>(kLanes * run / (size * size), 1);
  int64_t runsAtOnce = kLanes / size / sideBySide;
  int64_t perBlock = d.front().count() * sideBySide / blocks;
  int64_t sharing = int64_t{1} << op.getCbsz();
  at.spend(size * size * depth * blocks);
  for (int64_t lane = 0; lane < kLanes; ++lane)
    for (int64_t e = 0; e < d[lane].count(); ++e) {
      int64_t block = e / perBlock + lane / size % sideBySide;
      int64_t blockOfA = block / sharing * sharing + op.getAbid();
      int64_t row =
          (e % perBlock / run * runsAtOnce + lane / size / sideBySide) * run +
          e % run;
      for (int64_t group = 0; group < depth / perLane; ++group) {
        const Shaped &ofA = a[(group * blocks + blockOfA) * size + row];
        const Shaped &ofB = b[permuteB(
            op.getBlgp(), (group * blocks + block) * size + lane % size)];
        for (int64_t k = 0; k < perLane; ++k)
          addProduct(d[lane][e], ofA[k], ofB[k], type);
      }
    }
  setAll(lanes, std::move(d));
}

/// The two halves of a wave must hold the same A and the same B.
bool halvesAgree(const Registers &registers) {
  for (size_t lane = 16; lane < registers.size(); ++lane)
    for (int64_t k = 0; k < registers[lane].count(); ++k) {
      const Scalar &low = registers[lane % 16][k];
      const Scalar &high = registers[lane][k];
      if (low.state == high.state && (low.isDefined() || low.isSymbolic())
              ? !isSameValue(low, high)
              : worseOf(low, high).isSymbolic())
        return false;
    }
  return true;
}

/// Each half of the wave has half of the values of k, and half of the rows of
/// the result.
void addRdna4Products(const Registers &a, const Registers &b, Registers &d,
                      ElementType type) {
  for (int64_t lane = 0; lane < 32; ++lane)
    for (int64_t e = 0; e < 8; ++e) {
      Scalar &total = d[lane][e];
      for (int64_t first : {0, 16})
        for (int64_t k = 0; k < a.front().count(); ++k)
          addProduct(total, a[first + lane / 16 * 8 + e][k],
                     b[first + lane % 16][k], type);
      if (type.isFloat())
        total = roundedAnyway(total, type);
    }
}

void wmma(Lanes lanes, amdgpu::WMMAOp op) {
  constexpr int64_t kLanes = 32;
  constexpr int64_t kSize = 16;
  if (!checkLanes(lanes, kLanes))
    return;
  const Execution &at = *lanes.front();
  ElementType type = at.result().type;
  auto isUnsigned = [&](Value source, bool flag) {
    return !type.isFloat() &&
           (flag || getElementTypeOrSelf(source).isUnsignedInteger());
  };
  Registers a = registersOf(lanes, op.getSourceA(), type,
                            isUnsigned(op.getSourceA(), op.getUnsignedA()));
  Registers b = registersOf(lanes, op.getSourceB(), type,
                            isUnsigned(op.getSourceB(), op.getUnsignedB()));
  Registers d = registersOf(lanes, op.getDestC(), type);
  if (int64_t depth = op.getK(); 2 * a.front().count() == depth &&
                                 2 * b.front().count() == depth &&
                                 d.front().count() == 8 && !op.getClamp()) {
    at.spend(kSize * kSize * depth);
    addRdna4Products(a, b, d, type);
    return setAll(lanes, std::move(d));
  }
  // A 16-bit result fills one half of each 32-bit register.
  int64_t halves = type.width == 16 ? 2 : 1;
  if (op.getK() != kSize || a.front().count() != kSize ||
      b.front().count() != kSize || d.front().count() != 8 * halves ||
      op.getClamp())
    return at.unsupported(
        "it is no instruction of RDNA3 or RDNA4, or it clamps");
  if (!halvesAgree(a) || !halvesAgree(b))
    return at.undefined("the two halves of the subgroup hold different inputs");

  at.spend(kSize * kSize * kSize);
  for (int64_t lane = 0; lane < kLanes; ++lane)
    for (int64_t e = 0; e < d[lane].count(); ++e) {
      Scalar &total = d[lane][e];
      if (e % halves != op.getSubwordOffset() % halves) {
        total = Scalar::poison();
        continue;
      }
      int64_t row = e / halves * 2 + lane / kSize;
      for (int64_t k = 0; k < kSize; ++k)
        addProduct(total, a[lane / kSize * kSize + row][k], b[lane][k], type);
      // The hardware rounds even sums of small integers.
      if (type.isFloat())
        total = roundedAnyway(total, type);
    }
  setAll(lanes, std::move(d));
}

/// A 16 x 8 result. Each four lanes share a row of A and D or a column of B,
/// and an operand has a row of elements for each of its registers.
void mmaSync(Lanes lanes) {
  if (!checkLanes(lanes, 32))
    return;
  const Execution &at = *lanes.front();
  OperandRange operands = at.instruction.op->getOperands();
  ElementType type = at.result().type;
  Registers a = registersOf(lanes, operands[0], type);
  Registers b = registersOf(lanes, operands[1], type);
  Registers d = registersOf(lanes, operands[2], type);
  int64_t run = a.front().sizes.back();
  if (at.slot(operands[0]).type.width * run != 32 || run == 1 ||
      a.front().count() != 2 * b.front().count() || d.front().count() != 4)
    return at.unsupported("its shape or its types are not modelled");
  at.spend(32 * 16 * b.front().count());
  for (int64_t lane = 0; lane < 32; ++lane)
    for (int64_t e = 0; e < 4; ++e)
      for (int64_t part = 0; part < 4; ++part)
        for (int64_t k = 0; k < b.front().count(); ++k)
          addProduct(
              d[lane][e],
              a[lane / 4 * 4 + part][(k / run * 2 + e / 2) * run + k % run],
              b[(lane % 4 * 2 + e % 2) * 4 + part][k], type);
  setAll(lanes, std::move(d));
}

} // namespace

void addMatrixOps(OpTable &table) {
  table.addCollective<mfma, wmma>(Scope::Subgroup);
  table.addCollective("nvgpu.mma.sync", mmaSync, Scope::Subgroup);
}

} // namespace shapefuzz::interpreter
