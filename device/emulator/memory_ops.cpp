#include "device/emulator/bit_functions.h"
#include "device/emulator/float_functions.h"
#include "device/emulator/lanewise.h"
#include "device/emulator/wave.h"

#include "llvm/ADT/StringExtras.h"

namespace shapefuzz::emulator {
namespace {

/// A load or store, by the ends of its mnemonics.
struct Width {
  /// CDNA's spelling, then its spelling for LDS, then RDNA's for both.
  const char *cdna, *cdnaShared, *rdna;
  unsigned bytes;
  MemoryAccess::Placement placement = {};
};

constexpr Width dwordWidths[] = {
    {"dword", "b32", "b32", 4},
    {"dwordx2", "b64", "b64", 8},
    {"dwordx3", "b96", "b96", 12},
    {"dwordx4", "b128", "b128", 16},
};

constexpr Width narrowLoads[] = {
    {"ubyte", "u8", "u8", 1},
    {"sbyte", "i8", "i8", 1, {true}},
    {"ushort", "u16", "u16", 2},
    {"sshort", "i16", "i16", 2, {true}},
    {"ubyte_d16", "u8_d16", "d16_u8", 1, {false, lowHalf}},
    {"sbyte_d16", "i8_d16", "d16_i8", 1, {true, lowHalf}},
    {"short_d16", "u16_d16", "d16_b16", 2, {false, lowHalf}},
    {"ubyte_d16_hi", "u8_d16_hi", "d16_hi_u8", 1, {false, highHalf}},
    {"sbyte_d16_hi", "i8_d16_hi", "d16_hi_i8", 1, {true, highHalf}},
    {"short_d16_hi", "u16_d16_hi", "d16_hi_b16", 2, {false, highHalf}},
};

constexpr Width narrowStores[] = {
    {"byte", "b8", "b8", 1},
    {"short", "b16", "b16", 2},
    {"byte_d16_hi", "b8_d16_hi", "d16_hi_b8", 1, {false, highHalf}},
    {"short_d16_hi", "b16_d16_hi", "d16_hi_b16", 2, {false, highHalf}},
};

constexpr std::pair<const char *, Segment> vectorSegments[] = {
    {"global_", Segment::Global},
    {"flat_", Segment::Flat},
    {"scratch_", Segment::Scratch},
    {"buffer_", Segment::Buffer}};

enum class Direction { Load, Store };

Semantics accessing(Segment segment, Direction direction, Perform perform) {
  bool loads = direction == Direction::Load;
  return {.perform = std::move(perform),
          .counter = segment == Segment::Scalar   ? Counter::Scalar
                     : segment == Segment::Shared ? Counter::Shared
                     : loads                      ? Counter::Load
                                                  : Counter::Store,
          .isFlat = segment == Segment::Flat,
          .loads = loads};
}

/// Stores operand 0 in LDS, one or four dwords apart from the address in M0.
void forwardToShared(Wave &wave, const Instruction &instruction,
                     unsigned bytes) {
  const Operand address{.kind = Operand::Kind::Vector,
                        .index = Registers::moved + 4};
  wave.withEachRegisters([&](Registers &registers) {
    uint32_t first = registers.scalars[Registers::m0] %
                     std::bit_ceil(sharedCapacity(registers.chip));
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      registers.vectors[address.index][lane] =
          first + std::bit_ceil(bytes) * lane;
  });
  MemoryOperands operands(Segment::Shared, instruction, /*hasResult=*/false,
                          /*hasData=*/true);
  operands.address = &address;
  if (wave.state == Wave::State::Running)
    MemoryAccess(wave, instruction, Segment::Shared, operands,
                 instruction.offset)
        .store(instruction.operands[0], bytes, {});
}

Semantics load(Segment segment, const Width &width) {
  return accessing(
      segment, Direction::Load,
      [=](Wave &wave, const Instruction &instruction) {
        MemoryOperands operands(segment, instruction, /*hasResult=*/true,
                                /*hasData=*/false);
        MemoryAccess(wave, instruction, segment, operands, instruction.offset)
            .load(*operands.result, width.bytes, width.placement);
        if (instruction.toShared)
          forwardToShared(wave, instruction, std::max(width.bytes, 4U));
      });
}

Semantics store(Segment segment, const Width &width) {
  return accessing(
      segment, Direction::Store,
      [=](Wave &wave, const Instruction &instruction) {
        MemoryOperands operands(segment, instruction, /*hasResult=*/false,
                                /*hasData=*/true);
        MemoryAccess(wave, instruction, segment, operands, instruction.offset)
            .store(*operands.data, width.bytes, width.placement.field);
      });
}

void addTransfers(InstructionSet &set, llvm::ArrayRef<Width> widths,
                  bool isLoad) {
  auto *transfer = isLoad ? load : store;
  std::string verb = isLoad ? "load_" : "store_";
  for (const Width &width : widths) {
    for (auto [prefix, segment] : vectorSegments)
      for (const char *suffix : {width.cdna, width.rdna})
        set.add(prefix + verb + suffix, transfer(segment, width));
    for (const std::string &stem :
         {std::string(isLoad ? "read_" : "write_"), verb})
      set.add("ds_" + stem + width.cdnaShared,
              transfer(Segment::Shared, width));
  }
}

/// A buffer load says the same with a modifier.
void addLoadsToShared(InstructionSet &set) {
  for (std::string width :
       {"ubyte", "sbyte", "ushort", "sshort", "dword", "dwordx3", "dwordx4"})
    set.add("global_load_lds_" + width, *set.find("global_load_" + width));
}

void addTransposingLoads(InstructionSet &set) {
  for (uint8_t width : {4, 8, 16})
    set.add("ds_read_b64_tr_b" + std::to_string(width),
            load(Segment::Shared,
                 {.bytes = 8, .placement = {false, {}, 16, width}}));
  for (uint8_t width : {8, 16}) {
    Semantics semantics = load(
        Segment::Global, {.bytes = width, .placement = {false, {}, 8, width}});
    semantics.perform = [perform = semantics.perform](
                            Wave &wave, const Instruction &instruction) {
      if (wave.registers.waveSize == 32)
        return perform(wave, instruction);
      wave.fail(DiagnosisKind::Unsupported,
                "the emulator transposes only for waves of 32");
    };
    set.add("global_load_tr_b" + std::to_string(8 * width), semantics);
  }
}

void addScalarLoads(InstructionSet &set) {
  for (const Width &width : llvm::ArrayRef(narrowLoads).take_front(4))
    set.add("s_load_" + std::string(width.rdna), load(Segment::Scalar, width));
  for (unsigned dwords : {1, 2, 3, 4, 8, 16}) {
    Semantics semantics = load(Segment::Scalar, {.bytes = 4 * dwords});
    set.add("s_load_b" + std::to_string(32 * dwords), semantics);
    set.add(dwords == 1 ? "s_load_dword"
                        : "s_load_dwordx" + std::to_string(dwords),
            semantics);
  }
}

/// `bytes` of the operand, from that many bytes in.
Operand upperHalf(Operand operand, unsigned bytes) {
  operand.count = bytes / 4;
  operand.index += operand.count;
  return operand;
}

/// LDS accesses at two offsets, which count in units of `stride` elements.
Semantics sharedPair(bool isLoad, unsigned bytes, unsigned stride) {
  return accessing(
      Segment::Shared, isLoad ? Direction::Load : Direction::Store,
      [=](Wave &wave, const Instruction &instruction) {
        MemoryOperands operands(Segment::Shared, instruction, isLoad, !isLoad);
        auto at = [&](int32_t offset) {
          return MemoryAccess(wave, instruction, Segment::Shared, operands,
                              offset * stride * bytes);
        };
        MemoryAccess first = at(instruction.offset),
                     second = at(instruction.secondOffset);
        if (isLoad) {
          first.load(*operands.result, bytes, {});
          second.load(upperHalf(*operands.result, bytes), bytes, {});
        } else {
          first.store(operands.data[0], bytes, {});
          second.store(operands.data[1], bytes, {});
        }
      });
}

void addSharedPairs(InstructionSet &set) {
  for (unsigned bytes : {4, 8}) {
    std::string width = "_b" + std::to_string(8 * bytes);
    auto add = [&](const char *cdna, const char *rdna, bool isLoad,
                   unsigned stride) {
      for (const char *stem : {cdna, rdna})
        set.add(stem + width, sharedPair(isLoad, bytes, stride));
    };
    add("ds_read2", "ds_load_2addr", /*isLoad=*/true, 1);
    add("ds_read2st64", "ds_load_2addr_stride64", /*isLoad=*/true, 64);
    add("ds_write2", "ds_store_2addr", /*isLoad=*/false, 1);
    add("ds_write2st64", "ds_store_2addr_stride64", /*isLoad=*/false, 64);
  }
}

struct Atomic {
  unsigned bytes;
  MemoryAccess::Update update;
};

template <typename T, typename Function>
Atomic atomic(Function) {
  return {sizeof(T), [](uint64_t old, uint64_t data, uint64_t) {
            return toBits(static_cast<T>(
                Function()(fromBits<T>(old), fromBits<T>(data))));
          }};
}

/// The comparand of a compare-and-swap follows the data in its registers.
void addVectorAtomic(InstructionSet &set, const std::string &name,
                     Atomic atomic) {
  for (auto entry : vectorSegments)
    set.add(entry.first + ("atomic_" + name),
            accessing(entry.second, Direction::Store,
                      [=, segment = entry.second](
                          Wave &wave, const Instruction &instruction) {
                        MemoryOperands operands(segment, instruction,
                                                instruction.returnsOld,
                                                /*hasData=*/true);
                        MemoryAccess(wave, instruction, segment, operands,
                                     instruction.offset)
                            .update(instruction.returnsOld ? operands.result
                                                           : nullptr,
                                    *operands.data,
                                    upperHalf(*operands.data, atomic.bytes),
                                    atomic.bytes, atomic.update);
                      }));
}

void addSharedAtomic(InstructionSet &set, const std::string &verb,
                     const std::string &type, Atomic atomic,
                     bool comparandFirst = false) {
  for (bool returnsOld : {false, true})
    set.add(("ds_" + verb + (returnsOld ? "_rtn_" : "_")).append(type),
            accessing(Segment::Shared, Direction::Store,
                      [=](Wave &wave, const Instruction &instruction) {
                        MemoryOperands operands(Segment::Shared, instruction,
                                                returnsOld,
                                                /*hasData=*/true);
                        MemoryAccess(wave, instruction, Segment::Shared,
                                     operands, instruction.offset)
                            .update(returnsOld ? operands.result : nullptr,
                                    operands.data[comparandFirst],
                                    operands.data[!comparandFirst],
                                    atomic.bytes, atomic.update);
                      }));
}

template <typename U>
void addIntegerAtomics(InstructionSet &set) {
  using I = std::make_signed_t<U>;
  std::string width = std::to_string(bitWidth<U>);
  auto addVector = [&](const std::string &cdna, const std::string &verb,
                       const std::string &letter, Atomic function) {
    addVectorAtomic(set, sizeof(U) == 8 ? cdna + "_x2" : cdna, function);
    addVectorAtomic(set, verb + "_" + letter + width, function);
  };
  auto add = [&](const char *cdna, const char *verb, const char *letter,
                 Atomic function) {
    addVector(cdna, verb, letter, function);
    addSharedAtomic(set, verb, letter + width, function);
  };
  add("add", "add", "u", atomic<U>([](U a, U b) { return a + b; }));
  add("sub", "sub", "u", atomic<U>([](U a, U b) { return a - b; }));
  add("and", "and", "b", atomic<U>([](U a, U b) { return a & b; }));
  add("or", "or", "b", atomic<U>([](U a, U b) { return a | b; }));
  add("xor", "xor", "b", atomic<U>([](U a, U b) { return a ^ b; }));
  add("umin", "min", "u", atomic<U>([](U a, U b) { return std::min(a, b); }));
  add("umax", "max", "u", atomic<U>([](U a, U b) { return std::max(a, b); }));
  add("smin", "min", "i", atomic<I>([](I a, I b) { return std::min(a, b); }));
  add("smax", "max", "i", atomic<I>([](I a, I b) { return std::max(a, b); }));
  add("inc", "inc", "u",
      atomic<U>([](U a, U b) { return a >= b ? 0 : a + 1; }));
  add("dec", "dec", "u",
      atomic<U>([](U a, U b) { return a == 0 || a > b ? b : a - 1; }));

  Atomic swap = atomic<U>([](U, U b) { return b; });
  addVector("swap", "swap", "b", swap);
  for (const char *verb : {"wrxchg", "storexchg"})
    addSharedAtomic(set, verb, "b" + width, swap);
  Atomic compareSwap{sizeof(U),
                     [](uint64_t old, uint64_t data, uint64_t comparand) {
                       return old == comparand ? data : old;
                     }};
  addVector("cmpswap", "cmpswap", "b", compareSwap);
  addSharedAtomic(set, "cmpst", "b" + width, compareSwap,
                  /*comparandFirst=*/true);
  addSharedAtomic(set, "cmpstore", "b" + width, compareSwap);
}

void addFloatAtomic(InstructionSet &set, const std::string &verb,
                    const char *type, Atomic function) {
  addVectorAtomic(set, verb + "_" + type, function);
  addSharedAtomic(set, verb, type, function);
}

template <typename T>
void addFloatAtomics(InstructionSet &set) {
  addFloatAtomic(set, "add", floatName<T>(),
                 atomic<T>([](T a, T b) { return a + b; }));
  for (std::string suffix : {"", "_num"}) {
    addFloatAtomic(set, "min" + suffix, floatName<T>(),
                   atomic<T>([](T a, T b) { return minimum(a, b); }));
    addFloatAtomic(set, "max" + suffix, floatName<T>(),
                   atomic<T>([](T a, T b) { return maximum(a, b); }));
  }
}

template <auto Widen, auto Round>
Atomic packedSum() {
  return atomic<uint32_t>([](uint32_t a, uint32_t b) {
    return packHalves(Round(Widen(a) + Widen(b)),
                      Round(Widen(a >> 16) + Widen(b >> 16)));
  });
}

} // namespace

void addMemoryOps(InstructionSet &set) {
  addTransfers(set, dwordWidths, /*isLoad=*/true);
  addTransfers(set, narrowLoads, /*isLoad=*/true);
  addTransfers(set, dwordWidths, /*isLoad=*/false);
  addTransfers(set, narrowStores, /*isLoad=*/false);
  addLoadsToShared(set);
  addTransposingLoads(set);
  addScalarLoads(set);
  addSharedPairs(set);
  addIntegerAtomics<uint32_t>(set);
  addIntegerAtomics<uint64_t>(set);
  addFloatAtomics<float>(set);
  addFloatAtomics<double>(set);
  addFloatAtomic(set, "pk_add", "f16", packedSum<halfToFloat, roundToHalf>());
  addFloatAtomic(set, "pk_add", "bf16",
                 packedSum<bfloatToFloat, roundToBfloat>());
}

} // namespace shapefuzz::emulator
