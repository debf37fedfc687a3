// MFMA, SMFMAC and WMMA: D = A * B + C, with the matrices spread over the
// registers of a whole wave. They ignore EXEC.

#include "device/emulator/bit_functions.h"
#include "device/emulator/lanewise.h"
#include "device/emulator/small_float.h"

#include "llvm/Support/FormatVariadic.h"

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
      return widen(formatOn(registers.chip, SmallFloat::Fp8), bits);
    case Element::Bf8:
      return widen(formatOn(registers.chip, SmallFloat::Bf8), bits);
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
  /// See decodeScaled.
  bool isScaled = false;
};

/// A source of every lane, decoded once. Lanes are last so that a row of B is
/// contiguous.
using Decoded = std::array<std::array<double, maxLanes>, 32>;
using Factors = std::array<Decoded, 2>;

/// Where a lane's `item`th value of k is, if the lanes hold `items` consecutive
/// ones each. An MFMA operand of eight registers is two of four, each with half
/// of the values of k.
Slot slotOf(const Operand &operand, Slot plain, unsigned size, unsigned items) {
  if (operand.count != 8)
    return plain;
  unsigned k = plain.lane / size * items + plain.item;
  unsigned run = items / 2, runsAcross = maxLanes / size;
  return {k / run % runsAcross * size + plain.lane % size,
          k / run / runsAcross * run + k % run};
}

/// On WMMA, `neg_lo` makes integers signed, and `neg_lo` and `neg_hi` negate
/// the even and the odd floats.
void decode(const Registers &registers, const Instruction &instruction,
            const Shape &shape, unsigned items, Factors &factors) {
  bool isMfma = isCdna(registers.chip);
  for (unsigned source = 0; source < 2; ++source) {
    bool negates[] = {(instruction.negateLow >> source & 1) != 0,
                      (instruction.negateHigh >> source & 1) != 0};
    Fragment fragment{instruction.operands[source + 1],
                      source ? shape.secondInput : shape.input,
                      /*isSigned=*/isMfma || negates[0]};
    for (unsigned item = 0; item < items >> (shape.isSparse && !source);
         ++item) {
      double sign = isFloat(fragment.element) && negates[item % 2] ? -1 : 1;
      for (unsigned lane = 0; lane < registers.waveSize; ++lane)
        factors[source][item][lane] =
            sign * fragment.get(registers,
                                isMfma ? slotOf(fragment.operand, {lane, item},
                                                shape.size, items)
                                       : Slot{lane, item});
    }
  }
}

/// The instruction says which small floats they are. Operands 4 and 5, if there
/// are any, have a scale for each lane's 32 values, in the byte that `op_sel`
/// and `op_sel_hi` choose.
void decodeScaled(const Registers &registers, const Instruction &instruction,
                  const Shape &shape, unsigned items, Factors &factors) {
  for (unsigned source = 0; source < 2; ++source) {
    const Operand &operand = instruction.operands[1 + source];
    const Operand &scales = instruction.operands[4 + source];
    auto format = static_cast<SmallFloat>(instruction.formats[source]);
    unsigned width = widthOf(format);
    unsigned byte = (instruction.opSel >> source & 1) +
                    2 * (instruction.opSelHigh.value_or(0) >> source & 1);
    for (unsigned lane = 0; lane < maxLanes; ++lane) {
      double scale = scales.kind == Operand::Kind::None
                         ? 1
                         : widenScale(registers.dword(scales, lane) >>
                                      (scales.isVector() ? 8 * byte : 23));
      for (unsigned item = 0; item < items; ++item) {
        Slot slot = width == 8
                        ? slotOf(operand, {lane, item}, shape.size, items)
                        : Slot{lane, item};
        unsigned bit = slot.item * width;
        uint64_t bits =
            registers.dword(operand, slot.lane, bit / 32) |
            uint64_t{registers.dword(operand, slot.lane, bit / 32 + 1)} << 32;
        factors[source][item][lane] = scale * widen(format, bits >> bit % 32);
      }
    }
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
  Factors factors;
  (shape.isScaled ? decodeScaled : decode)(registers, instruction, shape, items,
                                           factors);
  const auto &[a, b] = factors;
  unsigned kept = items >> shape.isSparse;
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
void rdna3Wmma(Registers &registers, const Instruction &instruction,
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

/// The lanes share the values of k, as long as each gets a whole register. A
/// and B order them alike, so that their order does not matter here.
void rdna4Wmma(Registers &registers, const Instruction &instruction,
               const Shape &shape) {
  unsigned rows = shape.size * shape.size / registers.waveSize;
  unsigned items = std::max(shape.depth * shape.size / registers.waveSize,
                            32 / widthOf(shape.input));
  multiply(registers, instruction, shape, items, [&](unsigned, unsigned i) {
    return Row{{i / 8 * 16 + i % 8 / rows * 32, i % rows}, 0};
  });
}

using enum Element;
constexpr Shape mfmaShapes[] = {
    {32, 1, 2, F32, F32},   {16, 1, 4, F32, F32},   {4, 1, 16, F32, F32},
    {32, 2, 1, F32, F32},   {16, 4, 1, F32, F32},   {32, 4, 2, F16, F32},
    {16, 4, 4, F16, F32},   {4, 4, 16, F16, F32},   {32, 8, 1, F16, F32},
    {16, 16, 1, F16, F32},  {32, 16, 1, F16, F32},  {16, 32, 1, F16, F32},
    {32, 2, 2, Bf16, F32},  {16, 2, 4, Bf16, F32},  {4, 2, 16, Bf16, F32},
    {32, 4, 1, Bf16, F32},  {16, 8, 1, Bf16, F32},  {32, 4, 2, Bf16, F32},
    {16, 4, 4, Bf16, F32},  {4, 4, 16, Bf16, F32},  {32, 8, 1, Bf16, F32},
    {16, 16, 1, Bf16, F32}, {32, 16, 1, Bf16, F32}, {16, 32, 1, Bf16, F32},
    {32, 4, 2, I8, I32},    {16, 4, 4, I8, I32},    {4, 4, 16, I8, I32},
    {32, 8, 1, I8, I32},    {16, 16, 1, I8, I32},   {32, 16, 1, I8, I32},
    {16, 32, 1, I8, I32},   {32, 32, 1, I8, I32},   {16, 64, 1, I8, I32},
    {16, 4, 1, F64, F64},   {4, 4, 4, F64, F64},    {16, 32, 1, Fp8, F32},
    {32, 16, 1, Fp8, F32}};

/// CDNA4 also has each with twice the depth.
constexpr Shape sparseShapes[] = {
    {16, 32, 1, F16, F32},  {32, 16, 1, F16, F32}, {16, 32, 1, Bf16, F32},
    {32, 16, 1, Bf16, F32}, {16, 64, 1, I8, I32},  {32, 32, 1, I8, I32},
    {16, 64, 1, Fp8, F32},  {32, 32, 1, Fp8, F32}};

constexpr Shape wmmaShapes[] = {{16, 16, 1, F16, F32}, {16, 16, 1, Bf16, F32},
                                {16, 16, 1, F16, F16}, {16, 16, 1, Bf16, Bf16},
                                {16, 16, 1, I8, I32},  {16, 16, 1, I4, I32},
                                {16, 32, 1, I4, I32},  {16, 16, 1, Fp8, F32}};

std::string nameOf(Element element) {
  static constexpr const char *names[] = {"i4",  "i8",   "i32", "fp8", "bf8",
                                          "f16", "bf16", "f32", "f64"};
  return names[static_cast<unsigned>(element)];
}

/// "v_mfma_f32_4x4x4_16b_bf16", which CDNA2 calls "v_mfma_f32_4x4x4bf16_1k".
std::string mnemonicOf(Chip chip, llvm::StringRef family, const Shape &shape) {
  std::string stem =
      llvm::formatv("v_{0}_{1}_{2}x{2}x{3}", family, nameOf(shape.output),
                    shape.size, shape.depth);
  std::string input = shape.isScaled ? "f8f6f4" : nameOf(shape.input);
  if (architectureOf(chip) == Architecture::Cdna2)
    return stem + input +
           (shape.input == Bf16 &&
                    shape.size * shape.depth * shape.blocks == 4 * maxLanes
                ? "_1k"
                : "");
  if (shape.blocks > 1)
    stem += "_" + std::to_string(shape.blocks) + "b";
  if (!isCdna(chip) && !isFloat(shape.input))
    input.insert(1, "u");
  if (!shape.isScaled && (shape.input == Fp8 || shape.input == Bf8))
    input += "_" + nameOf(shape.secondInput);
  return stem + "_" + input;
}

using Execute = void (*)(Registers &, const Instruction &, const Shape &);

void addForm(InstructionSet &set, llvm::StringRef family, const Shape &shape,
             Execute execute) {
  set.add(mnemonicOf(set.chip, family, shape),
          {.compute =
               [=](Registers &registers, const Instruction &instruction) {
                 execute(registers, instruction, shape);
               },
           .clamps = shape.output == I32,
           .steps = stepsPerProduct});
}

/// Fp8 stands for each pair of it and Bf8.
void addForms(InstructionSet &set, llvm::StringRef family, Shape shape,
              Execute execute) {
  if (shape.input != Fp8)
    return addForm(set, family, shape, execute);
  for (Element first : {Fp8, Bf8})
    for (Element second : {Fp8, Bf8}) {
      shape.input = first;
      shape.secondInput = second;
      addForm(set, family, shape, execute);
    }
}

} // namespace

void addMatrixOps(InstructionSet &set) {
  if (!isCdna(set.chip)) {
    for (const Shape &shape : wmmaShapes)
      addForms(set, "wmma", shape,
               architectureOf(set.chip) == Architecture::Rdna3 ? rdna3Wmma
                                                               : rdna4Wmma);
    return;
  }
  for (const Shape &shape : mfmaShapes)
    addForms(set, "mfma", shape, mfma);
  for (Shape shape : sparseShapes) {
    shape.isSparse = true;
    addForms(set, "smfmac", shape, mfma);
    shape.depth *= 2;
    addForms(set, "smfmac", shape, mfma);
  }
  for (llvm::StringRef family : {"mfma", "mfma_scale"})
    for (unsigned size : {16, 32})
      addForm(set, family,
              {size, 32 * maxLanes / size, 1, Fp8, F32, Fp8, /*isSparse=*/false,
               /*isScaled=*/true},
              mfma);
}

} // namespace shapefuzz::emulator
