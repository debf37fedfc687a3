#include "device/emulator/bit_functions.h"
#include "device/emulator/lanewise.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

namespace shapefuzz::emulator {
namespace {

/// A parameter of this type is SCC, and stands for no operand.
struct Scc {
  bool value;
};

enum class SetsScc { No, IfNonZero };

template <typename T>
T readScalar(const Registers &registers, const Operand &operand) {
  if constexpr (std::is_same_v<T, Scc>)
    return {registers.scc};
  else
    return static_cast<T>(registers.uniform(operand, typeOf<T>()));
}

template <typename T>
void writeScalar(Registers &registers, const Operand &operand, T value) {
  if constexpr (sizeof(T) == 8)
    registers.setPair(operand.index, value);
  else
    registers.scalars[operand.index] = value;
}

/// A Flagged result sets SCC, and a `bool` result sets nothing else.
template <SetsScc Sets, typename Function, typename Result,
          typename... Parameters>
Semantics scalarOf(Result (Function::*)(Parameters...) const) {
  return computing([](Registers &registers, const Instruction &instruction) {
    constexpr bool isTest = std::is_same_v<Result, bool>;
    const Operand *sources = &instruction.operands[isTest ? 0 : 1];
    Result result = [&]<size_t... Index>(std::index_sequence<Index...>) {
      return Function()(readScalar<Parameters>(registers, sources[Index])...);
    }(std::index_sequence_for<Parameters...>());
    if constexpr (isTest) {
      registers.scc = result;
    } else if constexpr (std::is_integral_v<Result>) {
      writeScalar(registers, instruction.operands[0], result);
      if (Sets == SetsScc::IfNonZero)
        registers.scc = result != 0;
    } else {
      writeScalar(registers, instruction.operands[0], result.value);
      registers.scc = result.flag;
    }
  });
}

template <typename Function>
Semantics scalar(Function) {
  return scalarOf<SetsScc::No>(&Function::operator());
}
template <typename Function>
Semantics scalarTestingZero(Function) {
  return scalarOf<SetsScc::IfNonZero>(&Function::operator());
}

Flagged<uint32_t> withCarry(uint64_t exact) {
  return {static_cast<uint32_t>(exact), exact >> 32 != 0};
}
Flagged<int32_t> withOverflow(int64_t exact) {
  return {static_cast<int32_t>(exact), !llvm::isInt<32>(exact)};
}

void addArithmetic(InstructionSet &set) {
  using U = uint32_t;
  using I = int32_t;
  set.add("s_add_u32 s_add_co_u32",
          scalar([](U a, U b) { return withCarry(uint64_t{a} + b); }));
  set.add("s_sub_u32 s_sub_co_u32",
          scalar([](U a, U b) { return withCarry(uint64_t{a} - b); }));
  set.add("s_addc_u32 s_add_co_ci_u32", scalar([](U a, U b, Scc carry) {
            return withCarry(uint64_t{a} + b + carry.value);
          }));
  set.add("s_subb_u32 s_sub_co_ci_u32", scalar([](U a, U b, Scc borrow) {
            return withCarry(uint64_t{a} - b - borrow.value);
          }));
  set.add("s_add_i32 s_add_co_i32",
          scalar([](I a, I b) { return withOverflow(int64_t{a} + b); }));
  set.add("s_sub_i32 s_sub_co_i32",
          scalar([](I a, I b) { return withOverflow(int64_t{a} - b); }));
  set.add("s_lshl1_add_u32",
          scalar([](U a, U b) { return withCarry(2ULL * a + b); }));
  set.add("s_lshl2_add_u32",
          scalar([](U a, U b) { return withCarry(4ULL * a + b); }));
  set.add("s_lshl3_add_u32",
          scalar([](U a, U b) { return withCarry(8ULL * a + b); }));
  set.add("s_lshl4_add_u32",
          scalar([](U a, U b) { return withCarry(16ULL * a + b); }));
  set.add("s_mul_i32", scalar([](U a, U b) { return a * b; }));
  set.add("s_add_nc_u64", scalar([](uint64_t a, uint64_t b) { return a + b; }));
  set.add("s_sub_nc_u64", scalar([](uint64_t a, uint64_t b) { return a - b; }));
  set.add("s_mul_u64", scalar([](uint64_t a, uint64_t b) { return a * b; }));
  set.add("s_mul_hi_u32",
          scalar([](U a, U b) -> U { return uint64_t{a} * b >> 32; }));
  set.add("s_mul_hi_i32",
          scalar([](I a, I b) -> I { return int64_t{a} * b >> 32; }));
  set.add("s_min_i32",
          scalar([](I a, I b) { return Flagged<I>{std::min(a, b), a < b}; }));
  set.add("s_min_u32",
          scalar([](U a, U b) { return Flagged<U>{std::min(a, b), a < b}; }));
  set.add("s_max_i32",
          scalar([](I a, I b) { return Flagged<I>{std::max(a, b), a >= b}; }));
  set.add("s_max_u32",
          scalar([](U a, U b) { return Flagged<U>{std::max(a, b), a >= b}; }));
  set.add("s_abs_i32",
          scalarTestingZero([](I a) -> U { return std::abs(int64_t{a}); }));
  set.add("s_absdiff_i32", scalarTestingZero([](U a, U b) -> U {
            return static_cast<I>(a - b) < 0 ? b - a : a - b;
          }));
  set.add("s_sext_i32_i8", scalar([](I a) { return extractField(a, 0, 8); }));
  set.add("s_sext_i32_i16", scalar([](int16_t a) -> I { return a; }));

  set.add("s_movk_i32", scalar([](int16_t k) -> I { return k; }));
  set.add("s_cmovk_i32", scalar([](int16_t k, I old, Scc scc) -> I {
                           return scc.value ? k : old;
                         }).with(Implicit::Destination));
  set.add("s_addk_i32 s_addk_co_i32", scalar([](int16_t k, I a) {
                                        return withOverflow(int64_t{a} + k);
                                      }).with(Implicit::Destination));
  set.add("s_mulk_i32", scalar([](int16_t k, U a) -> U {
                          return a * k;
                        }).with(Implicit::Destination));

  set.add("s_pack_ll_b32_b16",
          scalar([](U a, U b) { return packHalves(a, b); }));
  set.add("s_pack_lh_b32_b16",
          scalar([](U a, U b) { return packHalves(a, b >> 16); }));
  set.add("s_pack_hl_b32_b16",
          scalar([](U a, U b) { return packHalves(a >> 16, b); }));
  set.add("s_pack_hh_b32_b16",
          scalar([](U a, U b) { return packHalves(a >> 16, b >> 16); }));
}

/// Adds `s_NAME_bN` and the form that saves EXEC and combines into it.
template <typename U, typename Function>
void addLogic(InstructionSet &set, std::initializer_list<const char *> names,
              Function function) {
  Semantics savingExec =
      computing([](Registers &registers, const Instruction &instruction) {
        Operand exec{.kind = Operand::Kind::Scalar, .index = Registers::exec};
        U old = readScalar<U>(registers, exec);
        U result =
            Function()(readScalar<U>(registers, instruction.operands[1]), old);
        writeScalar(registers, instruction.operands[0], old);
        writeScalar(registers, exec, result);
        registers.scc = result != 0;
      });
  std::string suffix = "_b" + std::to_string(bitWidth<U>);
  for (const char *name : names) {
    set.add("s_" + (name + suffix), scalarTestingZero(function));
    set.add("s_" + (name + ("_saveexec" + suffix)), savingExec);
  }
}

template <typename U>
void addBitwise(InstructionSet &set) {
  using I = std::make_signed_t<U>;
  auto add = [&](std::initializer_list<const char *> stems,
                 const Semantics &semantics) {
    for (const char *stem : stems)
      set.add(stem + std::to_string(bitWidth<U>), semantics);
  };
  addLogic<U>(set, {"and"}, [](U a, U b) { return a & b; });
  addLogic<U>(set, {"or"}, [](U a, U b) { return a | b; });
  addLogic<U>(set, {"xor"}, [](U a, U b) { return a ^ b; });
  addLogic<U>(set, {"nand"}, [](U a, U b) { return ~(a & b); });
  addLogic<U>(set, {"nor"}, [](U a, U b) { return ~(a | b); });
  addLogic<U>(set, {"xnor"}, [](U a, U b) { return ~(a ^ b); });
  addLogic<U>(set, {"andn2", "and_not1"}, [](U a, U b) { return a & ~b; });
  addLogic<U>(set, {"orn2", "or_not1"}, [](U a, U b) { return a | ~b; });
  addLogic<U>(set, {"andn1", "and_not0"}, [](U a, U b) { return ~a & b; });
  addLogic<U>(set, {"orn1", "or_not0"}, [](U a, U b) { return ~a | b; });

  add({"s_mov_b"}, scalar([](U a) { return a; }));
  add({"s_cmov_b"}, scalar([](U a, U old, Scc scc) {
                      return scc.value ? a : old;
                    }).with(Implicit::Destination));
  add({"s_cselect_b"},
      scalar([](U a, U b, Scc scc) { return scc.value ? a : b; }));
  add({"s_not_b"}, scalarTestingZero([](U a) { return ~a; }));
  add({"s_brev_b"}, scalar([](U a) { return llvm::reverseBits(a); }));
  add({"s_lshl_b"},
      scalarTestingZero([](U a, uint32_t b) { return shiftLeft(a, b); }));
  add({"s_lshr_b"},
      scalarTestingZero([](U a, uint32_t b) { return shiftRight(a, b); }));
  add({"s_ashr_i"},
      scalarTestingZero([](I a, uint32_t b) { return shiftRight(a, b); }));
  add({"s_bfm_b"},
      scalar([](uint32_t a, uint32_t b) { return makeField<U>(a, b); }));
  add({"s_bfe_u"}, scalarTestingZero([](U a, uint32_t b) {
        return extractField(a, b, b >> 16 & 0x7f);
      }));
  add({"s_bfe_i"}, scalarTestingZero([](I a, uint32_t b) {
        return extractField(a, b, b >> 16 & 0x7f);
      }));
  add({"s_bcnt0_i32_b"},
      scalarTestingZero([](U a) { return std::popcount(~a); }));
  add({"s_bcnt1_i32_b"},
      scalarTestingZero([](U a) { return std::popcount(a); }));
  add({"s_ff0_i32_b"}, scalar([](U a) { return trailingZeros(~a); }));
  add({"s_ff1_i32_b", "s_ctz_i32_b"},
      scalar([](U a) { return trailingZeros(a); }));
  add({"s_flbit_i32_b", "s_clz_i32_u"},
      scalar([](U a) { return leadingZeros(a); }));
  set.add(sizeof(U) == 4 ? "s_flbit_i32 s_cls_i32"
                         : "s_flbit_i32_i64 s_cls_i32_i64",
          scalar([](I a) { return leadingSignBits(a); }));
  add({"s_bitset0_b"}, scalar([](uint32_t bit, U a) {
                         return a & ~shiftLeft<U>(1, bit);
                       }).with(Implicit::Destination));
  add({"s_bitset1_b"}, scalar([](uint32_t bit, U a) {
                         return a | shiftLeft<U>(1, bit);
                       }).with(Implicit::Destination));
  add({"s_bitcmp0_b"},
      scalar([](U a, uint32_t bit) { return (shiftRight(a, bit) & 1) == 0; }));
  add({"s_bitcmp1_b"},
      scalar([](U a, uint32_t bit) { return (shiftRight(a, bit) & 1) != 0; }));
}

template <typename A, typename B>
void addComparisons(InstructionSet &set, const std::string &stem,
                    const char *type) {
  set.add(stem + "_eq_" + type, scalar([](A a, B b) { return a == b; }));
  set.add(stem + "_lg_" + type, scalar([](A a, B b) { return a != b; }));
  set.add(stem + "_lt_" + type, scalar([](A a, B b) { return a < b; }));
  set.add(stem + "_le_" + type, scalar([](A a, B b) { return a <= b; }));
  set.add(stem + "_gt_" + type, scalar([](A a, B b) { return a > b; }));
  set.add(stem + "_ge_" + type, scalar([](A a, B b) { return a >= b; }));
}

/// A register relative to M0. One out of range is taken as the first.
unsigned relative(const Registers &registers, const Operand &operand) {
  uint64_t index = uint64_t{operand.index} + registers.scalars[Registers::m0];
  return index < Registers::vcc ? index : 0;
}

template <unsigned Dwords>
void addRelativeMoves(InstructionSet &set) {
  std::string width = std::to_string(32 * Dwords);
  set.add("s_movrels_b" + width,
          computing([](Registers &registers, const Instruction &move) {
            unsigned from = relative(registers, move.operands[1]);
            for (unsigned i = 0; i < Dwords; ++i)
              registers.scalars[move.operands[0].index + i] =
                  registers.scalars[from + i];
          }));
  set.add("s_movreld_b" + width,
          computing([](Registers &registers, const Instruction &move) {
            using U = std::conditional_t<Dwords == 1, uint32_t, uint64_t>;
            Operand to = move.operands[0];
            to.index = relative(registers, to);
            writeScalar(registers, to,
                        readScalar<U>(registers, move.operands[1]));
          }));
}

} // namespace

void addScalarOps(InstructionSet &set) {
  addArithmetic(set);
  addBitwise<uint32_t>(set);
  addBitwise<uint64_t>(set);
  addComparisons<int32_t, int32_t>(set, "s_cmp", "i32");
  addComparisons<uint32_t, uint32_t>(set, "s_cmp", "u32");
  addComparisons<uint64_t, uint64_t>(set, "s_cmp", "u64");
  addComparisons<int32_t, int16_t>(set, "s_cmpk", "i32");
  addComparisons<uint32_t, uint16_t>(set, "s_cmpk", "u32");
  addRelativeMoves<1>(set);
  addRelativeMoves<2>(set);
}

} // namespace shapefuzz::emulator
