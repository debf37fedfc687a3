#include "device/emulator/registers.h"

#include "device/emulator/half.h"

#include <algorithm>

namespace shapefuzz::emulator {
namespace {

bool is16Bit(Type type) { return type <= Type::Float16; }
bool isFloat(Type type) {
  return type == Type::Float16 || type == Type::Float32 ||
         type == Type::Float64;
}

enum class Direction { In, Out };

/// MODE has a bit that keeps denormals for each direction, first for f32 and
/// then for the other formats.
bool flushesDenormals(uint32_t mode, Type type, Direction direction) {
  unsigned bit =
      (type == Type::Float32 ? 4 : 6) + (direction == Direction::Out);
  return isFloat(type) && !(mode >> bit & 1);
}

/// `values` and `top` are the same dword but for the lower one of a double.
void flushDenormals(Type type, Lanes &values, const Lanes &top,
                    unsigned limit) {
  uint32_t exponent = type == Type::Float16   ? 0x7c00
                      : type == Type::Float32 ? 0x7f800000
                                              : 0x7ff00000;
  uint32_t sign = &values != &top ? 0 : is16Bit(type) ? 0x8000 : 0x80000000;
  for (unsigned lane = 0; lane < limit; ++lane)
    if (!(top[lane] & exponent))
      values[lane] &= sign;
}

uint32_t fieldMask(Field field) { return field.mask() >> field.offset; }

/// The operand's field, sign extension, absolute value and negation.
class SourceModifiers {
public:
  SourceModifiers(const Operand &operand, Type type, unsigned part)
      : offset(operand.field.offset), keep(fieldMask(operand.field)),
        extend(operand.signExtend ? 1U << (operand.field.width - 1) : 0) {
    uint32_t sign = is16Bit(type) ? 0x8000 : 0x80000000;
    if (type >= Type::Uint64 && part == 0)
      sign = 0;
    clear = operand.absolute ? sign : 0;
    flip = operand.negate ? sign : 0;
  }

  uint32_t operator()(uint32_t bits) const {
    return ((((bits >> offset & keep) ^ extend) - extend) & ~clear) ^ flip;
  }

private:
  uint32_t offset, keep, extend, clear, flip;
};

template <typename Float>
Float scaleAndClamp(const Instruction &instruction, Float value) {
  value *= instruction.outputScale;
  if (!instruction.clamp)
    return value;
  return value > 0 ? std::min<Float>(value, 1) : 0;
}

bool hasOutputModifier(const Instruction &instruction) {
  return instruction.clamp || instruction.outputScale != 1;
}

void placeInField(Field field, OtherBits otherBits, Lanes &values,
                  const Lanes &old, unsigned limit) {
  uint32_t mask = fieldMask(field);
  uint32_t kept =
      otherBits == OtherBits::Preserve ? ~(mask << field.offset) : 0;
  uint32_t sign =
      otherBits == OtherBits::SignExtend ? 1U << (field.width - 1) : 0;
  for (unsigned lane = 0; lane < limit; ++lane)
    values[lane] = (((values[lane] & mask) ^ sign) - sign) << field.offset |
                   (old[lane] & kept);
}

} // namespace

uint64_t Registers::convertConstant(const Operand &operand, Type type) {
  if (operand.kind == Operand::Kind::Float && type < Type::Uint64) {
    double value = std::bit_cast<double>(operand.bits);
    return type == Type::Float16
               ? roundToHalf(value)
               : std::bit_cast<uint32_t>(static_cast<float>(value));
  }
  if (operand.kind == Operand::Kind::Literal && type == Type::Float64)
    return operand.bits << 32;
  if (operand.kind == Operand::Kind::Literal && type == Type::Int64)
    return static_cast<int32_t>(operand.bits);
  return operand.bits;
}

const Lanes &Registers::read(const Operand &operand, Type type, unsigned part,
                             unsigned limit, Lanes &storage) const {
  bool flush = flushesDenormals(mode, type, Direction::In);
  if (operand.isVector() && operand.field.isWhole() && !operand.negate &&
      !operand.absolute && !flush)
    return vectors[operand.index + part];

  SourceModifiers modify(operand, type, part);
  if (operand.isVector()) {
    const Lanes &source = vectors[operand.index + part];
    for (unsigned lane = 0; lane < limit; ++lane)
      storage[lane] = modify(source[lane]);
  } else {
    std::fill_n(storage.begin(), limit,
                modify(uniform(operand, type) >> 32 * part));
  }
  if (flush && type == Type::Float64 && part == 0) {
    Lanes upper;
    flushDenormals(type, storage, read(operand, type, 1, limit, upper), limit);
  } else if (flush) {
    flushDenormals(type, storage, storage, limit);
  }
  return storage;
}

void Registers::finish(const Instruction &instruction, Type type,
                       Lanes &values) const {
  if (hasOutputModifier(instruction) && isFloat(type))
    forEachLane(active(), [&](unsigned lane) {
      uint32_t &bits = values[lane];
      bits = type == Type::Float16
                 ? roundToHalf(scaleAndClamp(instruction, halfToFloat(bits)))
                 : std::bit_cast<uint32_t>(
                       scaleAndClamp(instruction, std::bit_cast<float>(bits)));
    });
  if (flushesDenormals(mode, type, Direction::Out))
    flushDenormals(type, values, values, laneLimit());
}

void Registers::write(const Instruction &instruction, Type type, Lanes &values,
                      Lanes &upper) {
  const Operand &destination = instruction.operands[0];
  if (type < Type::Uint64) {
    finish(instruction, type, values);
    Field field = destination.field.isWhole() && is16Bit(type)
                      ? lowHalf
                      : destination.field;
    if (!field.isWhole())
      placeInField(field, instruction.otherBits, values,
                   vectors[destination.index], laneLimit());
    writeLanes(destination.index, values, active());
    return;
  }

  if (hasOutputModifier(instruction) && isFloat(type))
    forEachLane(active(), [&](unsigned lane) {
      auto bits = std::bit_cast<uint64_t>(scaleAndClamp(
          instruction,
          std::bit_cast<double>(values[lane] | uint64_t{upper[lane]} << 32)));
      values[lane] = bits;
      upper[lane] = bits >> 32;
    });
  if (flushesDenormals(mode, type, Direction::Out)) {
    flushDenormals(type, values, upper, laneLimit());
    flushDenormals(type, upper, upper, laneLimit());
  }
  writeLanes(destination.index, values, active());
  writeLanes(destination.index + 1, upper, active());
}

void Registers::writeLanes(unsigned index, const Lanes &values,
                           LaneMask lanes) {
  Lanes &destination = vectors[index];
  unsigned leading = std::countr_one(lanes);
  std::copy_n(values.begin(), leading, destination.begin());
  forEachLane(lanes & (lanes + 1),
              [&](unsigned lane) { destination[lane] = values[lane]; });
}

} // namespace shapefuzz::emulator
