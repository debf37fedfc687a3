#include "device/emulator/bit_functions.h"
#include "device/emulator/lanewise.h"

#include "llvm/Support/MathExtras.h"

namespace shapefuzz::emulator {
namespace {

using U = uint32_t;
using I = int32_t;
using U16 = uint16_t;
using I16 = int16_t;
using U64 = uint64_t;
using I64 = int64_t;

I64 multiply24(U a, U b) { return I64{a & 0xffffff} * (b & 0xffffff); }
I64 multiply24(I a, I b) {
  return I64{extractField(a, 0, 24)} * extractField(b, 0, 24);
}

Flagged<Exact<U>> withCarry(I64 exact) { return {{exact}, exact >> 32 != 0}; }

template <unsigned Width>
Semantics sumOfDifferences() {
  return lanewise([](U a, U b, U c) {
    I64 sum = c;
    for (unsigned offset = 0; offset < 32; offset += Width)
      sum += std::abs(I64{extractField(a, offset, Width)} -
                      extractField(b, offset, Width));
    return Exact<U>{sum};
  });
}

void addSums(InstructionSet &set) {
  set.add("v_add_u32 v_add_nc_u32",
          lanewise([](U a, U b) { return Exact<U>{I64{a} + b}; }));
  set.add("v_sub_u32 v_sub_nc_u32",
          lanewise([](U a, U b) { return Exact<U>{I64{a} - b}; }));
  set.add("v_subrev_u32 v_subrev_nc_u32",
          lanewise([](U a, U b) { return Exact<U>{I64{b} - a}; }));
  set.add("v_add_i32 v_add_nc_i32",
          lanewise([](I a, I b) { return Exact<I>{I64{a} + b}; }));
  set.add("v_sub_i32 v_sub_nc_i32",
          lanewise([](I a, I b) { return Exact<I>{I64{a} - b}; }));
  set.add("v_add_u16 v_add_nc_u16",
          lanewise([](U16 a, U16 b) { return Exact<U16>{a + b}; }));
  set.add("v_sub_u16 v_sub_nc_u16",
          lanewise([](U16 a, U16 b) { return Exact<U16>{a - b}; }));
  set.add("v_subrev_u16",
          lanewise([](U16 a, U16 b) { return Exact<U16>{b - a}; }));
  set.add("v_add_i16 v_add_nc_i16",
          lanewise([](I16 a, I16 b) { return Exact<I16>{a + b}; }));
  set.add("v_sub_i16 v_sub_nc_i16",
          lanewise([](I16 a, I16 b) { return Exact<I16>{a - b}; }));

  set.add("v_add_co_u32",
          lanewise([](U a, U b) { return withCarry(I64{a} + b); }));
  set.add("v_sub_co_u32",
          lanewise([](U a, U b) { return withCarry(I64{a} - b); }));
  set.add("v_subrev_co_u32",
          lanewise([](U a, U b) { return withCarry(I64{b} - a); }));
  set.add("v_addc_co_u32 v_add_co_ci_u32", lanewise([](U a, U b, bool carry) {
            return withCarry(I64{a} + b + carry);
          }));
  set.add("v_subb_co_u32 v_sub_co_ci_u32", lanewise([](U a, U b, bool borrow) {
            return withCarry(I64{a} - b - borrow);
          }));
  set.add("v_subbrev_co_u32 v_subrev_co_ci_u32",
          lanewise([](U a, U b, bool borrow) {
            return withCarry(I64{b} - a - borrow);
          }));

  set.add("v_add3_u32", lanewise([](U a, U b, U c) { return a + b + c; }));
  set.add("v_xad_u32", lanewise([](U a, U b, U c) { return (a ^ b) + c; }));
  set.add("v_add_lshl_u32",
          lanewise([](U a, U b, U c) { return shiftLeft(a + b, c); }));
  set.add("v_lshl_add_u32",
          lanewise([](U a, U b, U c) { return shiftLeft(a, b) + c; }));
  set.add("v_lshl_add_u64",
          lanewise([](U64 a, U b, U64 c) { return (a << (b & 7)) + c; }));
  set.add("v_sad_u8", sumOfDifferences<8>());
  set.add("v_sad_u16", sumOfDifferences<16>());
  set.add("v_sad_u32", sumOfDifferences<32>());
}

void addProducts(InstructionSet &set) {
  set.add("v_mul_lo_u32", lanewise([](U a, U b) { return a * b; }));
  set.add("v_mul_hi_u32",
          lanewise([](U a, U b) -> U { return U64{a} * b >> 32; }));
  set.add("v_mul_hi_i32",
          lanewise([](I a, I b) -> I { return I64{a} * b >> 32; }));
  set.add("v_mul_lo_u16",
          lanewise([](U16 a, U16 b) -> U16 { return U{a} * b; }));
  set.add("v_mul_u32_u24",
          lanewise([](U a, U b) { return Exact<U>{multiply24(a, b)}; }));
  set.add("v_mul_i32_i24",
          lanewise([](I a, I b) { return Exact<I>{multiply24(a, b)}; }));
  set.add("v_mul_hi_u32_u24",
          lanewise([](U a, U b) -> U { return multiply24(a, b) >> 32; }));
  set.add("v_mul_hi_i32_i24",
          lanewise([](I a, I b) -> I { return multiply24(a, b) >> 32; }));
  set.add("v_mad_u32_u24", lanewise([](U a, U b, U c) {
            return Exact<U>{multiply24(a, b) + c};
          }));
  set.add("v_mad_i32_i24", lanewise([](I a, I b, I c) {
            return Exact<I>{multiply24(a, b) + c};
          }));
  set.add("v_mad_u16 v_mad_legacy_u16", lanewise([](U16 a, U16 b, U16 c) {
            return Exact<U16>{I64{a} * b + c};
          }));
  set.add("v_mad_i16 v_mad_legacy_i16", lanewise([](I16 a, I16 b, I16 c) {
            return Exact<I16>{I64{a} * b + c};
          }));
  set.add("v_mad_u32_u16",
          lanewise([](U16 a, U16 b, U c) { return Exact<U>{I64{a} * b + c}; }));
  set.add("v_mad_i32_i16",
          lanewise([](I16 a, I16 b, I c) { return Exact<I>{I64{a} * b + c}; }));
  set.add("v_mad_u64_u32 v_mad_co_u64_u32", lanewise([](U a, U b, U64 c) {
            U64 sum = U64{a} * b + c;
            return Flagged<U64>{sum, sum < c};
          }));
  set.add("v_mad_i64_i32 v_mad_co_i64_i32", lanewise([](I a, I b, I64 c) {
            I64 sum = 0;
            bool overflowed = llvm::AddOverflow(I64{a} * b, c, sum);
            // The flag is bit 64 of the exact sum.
            return Flagged<I64>{sum, (sum < 0) != overflowed};
          }));
}

template <typename T>
void addOrderings(InstructionSet &set, const std::string &type) {
  set.add("v_min_" + type, lanewise([](T a, T b) { return std::min(a, b); }));
  set.add("v_max_" + type, lanewise([](T a, T b) { return std::max(a, b); }));
  set.add("v_min3_" + type,
          lanewise([](T a, T b, T c) { return std::min(std::min(a, b), c); }));
  set.add("v_max3_" + type,
          lanewise([](T a, T b, T c) { return std::max(std::max(a, b), c); }));
  set.add("v_med3_" + type, lanewise([](T a, T b, T c) {
            return std::clamp(c, std::min(a, b), std::max(a, b));
          }));
  if constexpr (sizeof(T) == 4) {
    set.add("v_minmax_" + type, lanewise([](T a, T b, T c) {
              return std::max(std::min(a, b), c);
            }));
    set.add("v_maxmin_" + type, lanewise([](T a, T b, T c) {
              return std::min(std::max(a, b), c);
            }));
  }
}

template <typename T>
void addShifts(InstructionSet &set) {
  using Signed = std::make_signed_t<T>;
  std::string width = std::to_string(bitWidth<T>);
  set.add("v_lshlrev_b" + width,
          lanewise([](U by, T a) { return shiftLeft(a, by); }));
  set.add("v_lshrrev_b" + width,
          lanewise([](U by, T a) { return shiftRight(a, by); }));
  set.add("v_ashrrev_i" + width,
          lanewise([](U by, Signed a) { return shiftRight(a, by); }));
}

/// Bit `4a + 2b + c` of the table is the result for those bits of the sources.
template <typename T>
void lookUpBits(Registers &registers, const Instruction &instruction) {
  unsigned limit = registers.laneLimit();
  Source<T> a(registers, instruction.operands[1], limit),
      b(registers, instruction.operands[2], limit),
      c(registers, instruction.operands[3], limit);
  Results<T> results;
  for (unsigned lane = 0; lane < limit; ++lane) {
    T bits = 0;
    for (unsigned row = 0; row < 8; ++row)
      if (instruction.truthTable >> row & 1)
        bits |= (row & 4 ? a[lane] : ~a[lane]) &
                (row & 2 ? b[lane] : ~b[lane]) & (row & 1 ? c[lane] : ~c[lane]);
    results.set(lane, bits, /*clamp=*/false);
  }
  results.write(registers, instruction);
}

template <typename Byte>
Semantics shiftAndPack() {
  return lanewise([](I a, I b, U by) -> U16 {
    return static_cast<uint8_t>(saturate<Byte>(shiftRight(a, by))) |
           static_cast<uint8_t>(saturate<Byte>(shiftRight(b, by))) << 8;
  });
}

template <typename T>
void addLogic(InstructionSet &set) {
  std::string width = std::to_string(bitWidth<T>);
  set.add("v_bitop3_b" + width, computing(lookUpBits<T>));
  set.add("v_and_b" + width, lanewise([](T a, T b) -> T { return a & b; }));
  set.add("v_or_b" + width, lanewise([](T a, T b) -> T { return a | b; }));
  set.add("v_xor_b" + width, lanewise([](T a, T b) -> T { return a ^ b; }));
  set.add("v_not_b" + width, lanewise([](T a) -> T { return ~a; }));
  Semantics select =
      lanewise([](T a, T b, bool second) { return second ? b : a; });
  set.add("v_cndmask_b" + width, select);
  if constexpr (sizeof(T) == 4)
    set.add("v_dual_cndmask_b32", std::move(select).with(Implicit::Vcc));
}

U permuteBytes(U high, U low, U selectors) {
  U64 bytes = U64{high} << 32 | low;
  U result = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    U selector = selectors >> shift & 0xff;
    U byte = selector == 12 ? 0 : 0xff;
    if (selector < 8)
      byte = bytes >> 8 * selector & 0xff;
    else if (selector < 12) // The sign of one of the four halves.
      byte *= bytes >> (16 * (selector - 8) + 15) & 1;
    result |= byte << shift;
  }
  return result;
}

void addBitOps(InstructionSet &set) {
  set.add("v_mov_b16", lanewise([](U16 a) { return a; }));
  set.add("v_mov_b64", lanewise([](U64 a) { return a; }));
  set.add("v_xnor_b32", lanewise([](U a, U b) { return ~(a ^ b); }));
  set.add("v_or3_b32", lanewise([](U a, U b, U c) { return a | b | c; }));
  set.add("v_xor3_b32", lanewise([](U a, U b, U c) { return a ^ b ^ c; }));
  set.add("v_and_or_b32", lanewise([](U a, U b, U c) { return (a & b) | c; }));
  set.add("v_lshl_or_b32",
          lanewise([](U a, U b, U c) { return shiftLeft(a, b) | c; }));
  set.add("v_bfi_b32",
          lanewise([](U a, U b, U c) { return (a & b) | (~a & c); }));
  set.add("v_bfe_u32",
          lanewise([](U a, U b, U c) { return extractField(a, b, c & 31); }));
  set.add("v_bfe_i32",
          lanewise([](I a, U b, U c) { return extractField(a, b, c & 31); }));
  set.add("v_bfm_b32", lanewise([](U a, U b) { return makeField<U>(a, b); }));
  set.add("v_bfrev_b32", lanewise([](U a) { return llvm::reverseBits(a); }));
  set.add("v_bcnt_u32_b32",
          lanewise([](U a, U b) { return std::popcount(a) + b; }));
  set.add("v_ffbh_u32 v_clz_i32_u32",
          lanewise([](U a) { return leadingZeros(a); }));
  set.add("v_ffbl_b32 v_ctz_i32_b32",
          lanewise([](U a) { return trailingZeros(a); }));
  set.add("v_ffbh_i32 v_cls_i32",
          lanewise([](I a) { return leadingSignBits(a); }));
  set.add("v_alignbit_b32", lanewise([](U a, U b, U c) -> U {
            return (U64{a} << 32 | b) >> (c & 31);
          }));
  set.add("v_alignbyte_b32", lanewise([](U a, U b, U c) -> U {
            return (U64{a} << 32 | b) >> 8 * (c & 3);
          }));
  set.add("v_perm_b32",
          lanewise([](U a, U b, U c) { return permuteBytes(a, b, c); }));
}

} // namespace

void addIntegerOps(InstructionSet &set) {
  addSums(set);
  addProducts(set);
  addOrderings<U>(set, "u32");
  addOrderings<I>(set, "i32");
  addOrderings<U16>(set, "u16");
  addOrderings<I16>(set, "i16");
  addShifts<U16>(set);
  addShifts<U>(set);
  addShifts<U64>(set);
  addLogic<U16>(set);
  addLogic<U>(set);
  addBitOps(set);
  set.add("v_ashr_pk_i8_i32", shiftAndPack<int8_t>());
  set.add("v_ashr_pk_u8_i32", shiftAndPack<uint8_t>());
}

} // namespace shapefuzz::emulator
