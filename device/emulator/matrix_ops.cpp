// MFMA, SMFMAC and WMMA: D = A * B + C, with the matrices spread over the
// registers of a whole wave. They ignore EXEC.

#include "device/emulator/bit_functions.h"
#include "device/emulator/byte_float.h"
#include "device/emulator/lanewise.h"

namespace shapefuzz::emulator {
namespace {

/// Roughly how many plain instructions take as long to emulate.
constexpr unsigned stepsPerProduct = 128;

enum class Element { I4, I8, I32, Fp8, Bf8, F16, Bf16, F32, F64 };

unsigned widthOf(Element element) {
  static constexpr unsigned widths[] = {4, 8, 32, 8, 8, 16, 16, 32, 64};
  return widths[static_cast<unsigned>(element)];
}

bool isFloat(Element element) { return element >= Element::Fp8; }

/// Where an element lives: the `item`th one in a lane's registers.
struct Slot {
  unsigned lane;
  unsigned item;
};

/// Reads and writes the elements of one operand. A double holds each exactly.
struct Fragment {
  const Operand &operand;
  Element element;
  bool isSigned = true;

  /// A constant stands for every element.
  uint64_t constantBits(const Registers &registers) const {
    if (element == Element::Bf16 && operand.kind == Operand::Kind::Float)
      return registers.uniform(operand, Type::Float32) >> 16;
    return registers.uniform(operand, element == Element::F64 ? Type::Float64
                                      : element == Element::F16
                                          ? Type::Float16
                                          : Type::Float32);
  }

  uint64_t bitsAt(const Registers &registers, Slot slot) const {
    if (!operand.isVector())
      return constantBits(registers);
    unsigned bit = slot.item * widthOf(element);
    uint64_t bits = registers.dword(operand, slot.lane, bit / 32) >> bit % 32;
    if (element == Element::F64)
      bits |= uint64_t{registers.dword(operand, slot.lane, bit / 32 + 1)} << 32;
    return bits;
  }

  double get(const Registers &registers, Slot slot) const {
    uint64_t bits = bitsAt(registers, slot);
    switch (element) {
    case Element::Fp8:
      return widenByte(ByteFloat::Fp8, bits);
    case Element::Bf8:
      return widenByte(ByteFloat::Bf8, bits);
    case Element::F16:
      return halfToFloat(bits);
    case Element::Bf16:
      return bfloatToFloat(bits);
    case Element::F32:
      return fromBits<float>(bits);
    case Element::F64:
      return fromBits<double>(bits);
    default:
      return isSigned ? extractField<int64_t>(bits, 0, widthOf(element))
                      : static_cast<int64_t>(
                            extractField(bits, 0, widthOf(element)));
    }
  }

  void set(Registers &registers, Slot slot, double value, bool clamp) const {
    unsigned index = operand.index + slot.item * widthOf(element) / 32;
    uint32_t &dword = registers.vectors[index][slot.lane];
    if (element == Element::F64) {
      dword = toBits(value);
      registers.vectors[index + 1][slot.lane] = toBits(value) >> 32;
    } else if (element == Element::F32) {
      dword = toBits(static_cast<float>(value));
    } else if (element == Element::I32) {
      auto exact = static_cast<int64_t>(value);
      dword = clamp ? saturate<int32_t>(exact) : exact;
    } else {
      uint16_t half =
          element == Element::F16 ? roundToHalf(value) : roundToBfloat(value);
      dword = slot.item % 2 ? packHalves(dword, half)
                            : packHalves(half, dword >> 16);
    }
  }
};

/// `blocks` products of a `size` x `depth` and a `depth` x `size` matrix.
struct Shape {
  unsigned size;
  unsigned depth;
  unsigned blocks;
  Element input;
  Element output;
  Element secondInput = input;
  /// A keeps two of every four values of k, operand 3 says which, and C is D.
  bool isSparse = false;
};

/// A source of every lane, decoded once. Lanes are last so that a row of B is
/// contiguous.
using Decoded = std::array<std::array<double, maxLanes>, 16>;

/// Decodes A (0) or B (1). On WMMA, `neg_lo` makes integers signed, and
/// `neg_lo` and `neg_hi` negate the even and the odd floats.
void decode(const Registers &registers, const Instruction &instruction,
            unsigned source, Element element, unsigned items,
            Decoded &decoded) {
  bool negates[] = {(instruction.negateLow >> source & 1) != 0,
                    (instruction.negateHigh >> source & 1) != 0};
  bool isMfma = isCdna(registers.chip);
  Fragment fragment{instruction.operands[source + 1], element,
                    /*isSigned=*/isMfma || negates[0]};
  for (unsigned item = 0; item < items; ++item) {
    double sign = isFloat(element) && negates[item % 2] ? -1 : 1;
    for (unsigned lane = 0; lane < registers.waveSize; ++lane)
      decoded[item][lane] = sign * fragment.get(registers, {lane, item});
  }
}

/// For C, `neg_hi` takes the absolute value and `neg_lo` negates.
double modifyAddend(const Instruction &instruction, double value) {
  if (instruction.negateHigh & 4)
    value = std::fabs(value);
  return instruction.negateLow & 4 ? -value : value;
}

/// Adds `a` times a row of B to a row of D. With f32 and f64 inputs hardware
/// chains fused multiply-adds; narrower products are summed here without loss.
void accumulateRow(const Shape &shape, double a, const double *b,
                   double *sums) {
  if (shape.input == Element::F32)
    for (unsigned j = 0; j < shape.size; ++j)
      sums[j] = std::fmaf(a, b[j], sums[j]);
  else if (shape.input == Element::F64)
    for (unsigned j = 0; j < shape.size; ++j)
      sums[j] = std::fma(a, b[j], sums[j]);
  else
    for (unsigned j = 0; j < shape.size; ++j)
      sums[j] += a * b[j];
}

/// The item of B that meets the `item`th one that `lane` holds of a sparse A.
unsigned sparsePartner(const Registers &registers,
                       const Instruction &instruction, unsigned items,
                       unsigned lane, unsigned item) {
  uint32_t indices = registers.dword(instruction.operands[3], lane);
  unsigned bit = 2 * (instruction.indexSet * items + item) % 32;
  return item / 2 * 4 + (indices >> bit & 3);
}

/// One row of D in one block: where it starts, and the lanes at which the A
/// and B that it uses start.
struct Row {
  Slot output;
  unsigned firstInputLane;
};

/// `rowOf(block, i)` gives a Row. A lane holds `items` consecutive values of k;
/// the next ones are `size * blocks` lanes further on.
template <typename RowOf>
void multiply(Registers &registers, const Instruction &instruction,
              const Shape &shape, unsigned items, RowOf rowOf) {
  const auto &operands = instruction.operands;
  Decoded a, b;
  unsigned kept = items >> shape.isSparse;
  decode(registers, instruction, 0, shape.input, kept, a);
  decode(registers, instruction, 1, shape.secondInput, items, b);
  Fragment addend{operands[shape.isSparse ? 0 : 3], shape.output};
  Fragment result{operands[0], shape.output};

  // At most 64 rows of 32; all of C is read before D, which may overlap it.
  double sums[maxLanes][32];
  unsigned rows = shape.blocks * shape.size;
  for (unsigned r = 0; r < rows; ++r) {
    unsigned i = r % shape.size;
    Row row = rowOf(r / shape.size, i);
    for (unsigned j = 0; j < shape.size; ++j)
      sums[r][j] = modifyAddend(
          instruction,
          addend.get(registers, {row.output.lane + j, row.output.item}));
    for (unsigned k = 0; k < shape.depth >> shape.isSparse; ++k) {
      unsigned lane = row.firstInputLane + k / kept * rows, item = k % kept;
      unsigned partner = shape.isSparse ? sparsePartner(registers, instruction,
                                                        kept, lane + i, item)
                                        : item;
      accumulateRow(shape, a[item][lane + i], &b[partner][lane], sums[r]);
    }
  }
  for (unsigned r = 0; r < rows; ++r) {
    Slot first = rowOf(r / shape.size, r % shape.size).output;
    for (unsigned j = 0; j < shape.size; ++j)
      result.set(registers, {first.lane + j, first.item}, sums[r][j],
                 instruction.clamp);
  }
}

void mfma(Registers &registers, const Instruction &instruction,
          const Shape &shape) {
  // A lane holds `group` consecutive rows of a column. Groups, of all blocks in
  // turn, go across the wave and then on to the next registers. With f64 a
  // group is one row, and the blocks take turns.
  bool isDouble = shape.output == Element::F64;
  unsigned group = isDouble ? 1 : 4;
  unsigned groupsAcross = maxLanes / shape.size;
  unsigned items = shape.depth * shape.size * shape.blocks / maxLanes;
  multiply(registers, instruction, shape, items,
           [&](unsigned block, unsigned i) {
             unsigned position = isDouble ? i * shape.blocks + block
                                          : (block * shape.size + i) / group;
             return Row{{position % groupsAcross * shape.size,
                         position / groupsAcross * group + i % group},
                        block * shape.size};
           });
}

/// Every 16 lanes must hold all of A and B. They compute their own rows from
/// their own copy here, so that a missing copy shows.
void wmma(Registers &registers, const Instruction &instruction,
          const Shape &shape) {
  bool isNarrow = widthOf(shape.output) == 16;
  unsigned copies = registers.waveSize / shape.size;
  unsigned half = instruction.opSel >> 2 & 1;
  multiply(registers, instruction, shape, shape.depth,
           [&](unsigned, unsigned i) {
             unsigned lane = i % copies * shape.size, item = i / copies;
             return Row{{lane, isNarrow ? 2 * item + half : item}, lane};
           });
}

struct Form {
  const char *mnemonic;
  Shape shape;
};

using enum Element;
constexpr Form mfmaForms[] = {
    {"v_mfma_f32_32x32x1_2b_f32", {32, 1, 2, F32, F32}},
    {"v_mfma_f32_16x16x1_4b_f32", {16, 1, 4, F32, F32}},
    {"v_mfma_f32_4x4x1_16b_f32", {4, 1, 16, F32, F32}},
    {"v_mfma_f32_32x32x2_f32", {32, 2, 1, F32, F32}},
    {"v_mfma_f32_16x16x4_f32", {16, 4, 1, F32, F32}},
    {"v_mfma_f32_32x32x4_2b_f16", {32, 4, 2, F16, F32}},
    {"v_mfma_f32_16x16x4_4b_f16", {16, 4, 4, F16, F32}},
    {"v_mfma_f32_4x4x4_16b_f16", {4, 4, 16, F16, F32}},
    {"v_mfma_f32_32x32x8_f16", {32, 8, 1, F16, F32}},
    {"v_mfma_f32_16x16x16_f16", {16, 16, 1, F16, F32}},
    {"v_mfma_f32_32x32x4_2b_bf16", {32, 4, 2, Bf16, F32}},
    {"v_mfma_f32_16x16x4_4b_bf16", {16, 4, 4, Bf16, F32}},
    {"v_mfma_f32_4x4x4_16b_bf16", {4, 4, 16, Bf16, F32}},
    {"v_mfma_f32_32x32x8_bf16", {32, 8, 1, Bf16, F32}},
    {"v_mfma_f32_16x16x16_bf16", {16, 16, 1, Bf16, F32}},
    {"v_mfma_i32_32x32x4_2b_i8", {32, 4, 2, I8, I32}},
    {"v_mfma_i32_16x16x4_4b_i8", {16, 4, 4, I8, I32}},
    {"v_mfma_i32_4x4x4_16b_i8", {4, 4, 16, I8, I32}},
    {"v_mfma_i32_32x32x16_i8", {32, 16, 1, I8, I32}},
    {"v_mfma_i32_16x16x32_i8", {16, 32, 1, I8, I32}},
    {"v_mfma_f64_16x16x4_f64", {16, 4, 1, F64, F64}},
    {"v_mfma_f64_4x4x4_4b_f64", {4, 4, 4, F64, F64}},
    {"v_mfma_f32_16x16x32_fp8_fp8", {16, 32, 1, Fp8, F32, Fp8}},
    {"v_mfma_f32_16x16x32_fp8_bf8", {16, 32, 1, Fp8, F32, Bf8}},
    {"v_mfma_f32_16x16x32_bf8_fp8", {16, 32, 1, Bf8, F32, Fp8}},
    {"v_mfma_f32_16x16x32_bf8_bf8", {16, 32, 1, Bf8, F32, Bf8}},
    {"v_mfma_f32_32x32x16_fp8_fp8", {32, 16, 1, Fp8, F32, Fp8}},
    {"v_mfma_f32_32x32x16_fp8_bf8", {32, 16, 1, Fp8, F32, Bf8}},
    {"v_mfma_f32_32x32x16_bf8_fp8", {32, 16, 1, Bf8, F32, Fp8}},
    {"v_mfma_f32_32x32x16_bf8_bf8", {32, 16, 1, Bf8, F32, Bf8}},
};

constexpr Form sparseForms[] = {
    {"v_smfmac_f32_16x16x32_f16", {16, 32, 1, F16, F32}},
    {"v_smfmac_f32_32x32x16_f16", {32, 16, 1, F16, F32}},
    {"v_smfmac_f32_16x16x32_bf16", {16, 32, 1, Bf16, F32}},
    {"v_smfmac_f32_32x32x16_bf16", {32, 16, 1, Bf16, F32}},
    {"v_smfmac_i32_16x16x64_i8", {16, 64, 1, I8, I32}},
    {"v_smfmac_i32_32x32x32_i8", {32, 32, 1, I8, I32}},
    {"v_smfmac_f32_16x16x64_fp8_fp8", {16, 64, 1, Fp8, F32, Fp8}},
    {"v_smfmac_f32_16x16x64_fp8_bf8", {16, 64, 1, Fp8, F32, Bf8}},
    {"v_smfmac_f32_16x16x64_bf8_fp8", {16, 64, 1, Bf8, F32, Fp8}},
    {"v_smfmac_f32_16x16x64_bf8_bf8", {16, 64, 1, Bf8, F32, Bf8}},
    {"v_smfmac_f32_32x32x32_fp8_fp8", {32, 32, 1, Fp8, F32, Fp8}},
    {"v_smfmac_f32_32x32x32_fp8_bf8", {32, 32, 1, Fp8, F32, Bf8}},
    {"v_smfmac_f32_32x32x32_bf8_fp8", {32, 32, 1, Bf8, F32, Fp8}},
    {"v_smfmac_f32_32x32x32_bf8_bf8", {32, 32, 1, Bf8, F32, Bf8}},
};

constexpr Form wmmaForms[] = {
    {"v_wmma_f32_16x16x16_f16", {16, 16, 1, F16, F32}},
    {"v_wmma_f32_16x16x16_bf16", {16, 16, 1, Bf16, F32}},
    {"v_wmma_f16_16x16x16_f16", {16, 16, 1, F16, F16}},
    {"v_wmma_bf16_16x16x16_bf16", {16, 16, 1, Bf16, Bf16}},
    {"v_wmma_i32_16x16x16_iu8", {16, 16, 1, I8, I32}},
    {"v_wmma_i32_16x16x16_iu4", {16, 16, 1, I4, I32}},
};

} // namespace

void addMatrixOps(InstructionSet &set) {
  auto add = [&](const Form &form, auto *execute) {
    set.add(form.mnemonic,
            {.compute =
                 [shape = form.shape, execute](Registers &registers,
                                               const Instruction &instruction) {
                   execute(registers, instruction, shape);
                 },
             .clamps = form.shape.output == I32,
             .steps = stepsPerProduct});
  };
  for (const Form &form : mfmaForms)
    add(form, mfma);
  for (Form form : sparseForms) {
    form.shape.isSparse = true;
    add(form, mfma);
  }
  for (const Form &form : wmmaForms)
    add(form, wmma);
}

} // namespace shapefuzz::emulator
