#pragma once

#include "device/emulator/data_parallel_move.h"

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace shapefuzz::emulator {

struct Registers;
class Wave;

/// The bits of a 32-bit register that an operand stands for.
struct Field {
  uint8_t offset = 0;
  uint8_t width = 32;

  bool isWhole() const { return width == 32; }
  uint32_t mask() const { return ~0U >> (32 - width) << offset; }
};
inline constexpr Field lowHalf{0, 16};
inline constexpr Field highHalf{16, 16};

/// What a write to a field does to the rest of the register.
enum class OtherBits : uint8_t { Zero, SignExtend, Preserve };

struct Operand {
  enum class Kind : uint8_t {
    /// Absent, or `off`. Reads as zero.
    None,
    Scalar,
    Vector,
    /// `bits` holds the value, sign-extended.
    Integer,
    /// `bits` holds a double, to be given the format of the operand.
    Float,
    /// `bits` holds 32 bits, which widen by the type of the operand.
    Literal,
  };

  Kind kind = Kind::None;
  /// The first register, in the numbering of Registers, and how many follow.
  uint16_t index = 0;
  uint8_t count = 0;
  Field field;
  bool negate = false;
  bool absolute = false;
  bool signExtend = false;
  uint64_t bits = 0;

  bool isVector() const { return kind == Kind::Vector; }
  bool isScalar() const { return kind == Kind::Scalar; }
};

/// The kinds of operation that complete later, each in its own order. gfx12 has
/// a counter for each. Earlier chips count Shared and Scalar together, and CDNA
/// takes a store for a Load.
enum class Counter : uint8_t { Load, Store, Shared, Scalar };
inline constexpr Counter allCounters[] = {Counter::Load, Counter::Store,
                                          Counter::Shared, Counter::Scalar};

struct Instruction;
/// Touches nothing but registers, so that it can run on a wave's twin too.
using Compute = std::function<void(Registers &, const Instruction &)>;
/// Touches memory or the state of the wave, and may fail.
using Perform = std::function<void(Wave &, const Instruction &)>;

struct Instruction {
  /// Exactly one of the two is set.
  Compute compute;
  Perform perform;

  /// In the order of the assembly syntax, then any implicit one.
  std::array<Operand, 6> operands;
  uint8_t operandCount = 0;
  /// Of the encoding, in bytes.
  uint8_t size = 0;
  /// What it counts towards the limit that tells a hang.
  unsigned steps = 1;

  OtherBits otherBits = OtherBits::Zero;
  bool clamp = false;
  float outputScale = 1;
  /// One bit for each source.
  uint8_t opSel = 0;
  std::optional<uint8_t> opSelHigh;
  uint8_t negateLow = 0;
  uint8_t negateHigh = 0;
  /// `abid`: which part of its index register a sparse product uses.
  uint8_t indexSet = 0;
  /// `cbsz` and `blgp`: the formats of A and B in a product of small floats.
  std::array<uint8_t, 2> formats = {};
  /// Of `v_bitop3`.
  uint8_t truthTable = 0;

  std::optional<Counter> counter;
  /// A flat access also counts as Shared.
  bool isFlat = false;
  /// Operand 0 gets its value when the instruction completes.
  bool loads = false;
  /// Of `s_waitcnt`: how many operations of each Counter may stay in flight.
  std::array<std::optional<uint8_t>, std::size(allCounters)> allowed;

  int32_t offset = 0;
  /// Of an LDS instruction with two addresses.
  int32_t secondOffset = 0;
  bool offsetEnabled = false;
  bool indexEnabled = false;
  /// An atomic returns the old value.
  bool returnsOld = false;
  /// The access goes past a cache, as atomic and volatile ones do.
  bool coherent = false;
  /// A load goes on from operand 0, which is Registers::moved, into LDS.
  bool toShared = false;

  std::unique_ptr<DataParallelMove> move;
  /// The halves of a dual-issue pair, or the operation behind `move`.
  std::vector<Instruction> parts;
  std::string text;
};

} // namespace shapefuzz::emulator
