#include "device/emulator/float_functions.h"
#include "device/emulator/lanewise.h"

#include "llvm/ADT/ArrayRef.h"

namespace shapefuzz::emulator {
namespace {

/// A predicate is the set of relations for which it holds.
enum Relation : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

struct Predicate {
  const char *name;
  unsigned relations;
};

constexpr unsigned ordered = Less | Equal | Greater;
constexpr Predicate predicates[] = {
    {"f", 0},
    {"lt", Less},
    {"eq", Equal},
    {"le", Less | Equal},
    {"gt", Greater},
    {"lg", Less | Greater},
    {"ne", Less | Greater},
    {"ge", Greater | Equal},
    {"o", ordered},
    {"u", Unordered},
    {"nge", Unordered | Less},
    {"nlg", Unordered | Equal},
    {"ngt", Unordered | Less | Equal},
    {"nle", Unordered | Greater},
    {"neq", Unordered | Less | Greater},
    {"nlt", Unordered | Greater | Equal},
    {"t", Unordered | ordered},
    {"tru", Unordered | ordered},
};

/// Gives the lanes below the limit in which a test of two sources holds.
using Test = LaneMask (*)(const Registers &, const Operand *sources,
                          unsigned relations);

template <typename T>
LaneMask compare(const Registers &registers, const Operand *sources,
                 unsigned relations) {
  unsigned limit = registers.laneLimit();
  Source<T> left(registers, sources[0], limit);
  Source<T> right(registers, sources[1], limit);
  LaneMask holds = 0;
  for (unsigned lane = 0; lane < limit; ++lane) {
    T a = left[lane], b = right[lane];
    unsigned relation = (a < b) * Less | (a == b) * Equal | (a > b) * Greater;
    holds |= LaneMask{((relation ? relation : Unordered) & relations) != 0}
             << lane;
  }
  return holds;
}

/// The position of a value's class in the mask of `v_cmp_class`.
template <typename Bits, unsigned FractionWidth>
unsigned classify(Bits bits) {
  constexpr Bits signBit = Bits{1} << (8 * sizeof(Bits) - 1);
  constexpr Bits smallestNormal = Bits{1} << FractionWidth;
  constexpr Bits infinity = signBit - smallestNormal;
  Bits magnitude = bits & (signBit - 1);
  if (magnitude > infinity)
    return magnitude >> (FractionWidth - 1) & 1;
  unsigned distanceFromZero =
      (magnitude > 0) + (magnitude >= smallestNormal) + (magnitude == infinity);
  return bits & signBit ? 5 - distanceFromZero : 6 + distanceFromZero;
}

template <typename T, typename Bits, unsigned FractionWidth>
LaneMask testClass(const Registers &registers, const Operand *sources,
                   unsigned /*relations*/) {
  // Read as an integer, so that neither denormals nor signalling NaNs change.
  Operand value = sources[0];
  if (!value.isVector()) {
    value.bits = registers.uniform(value, typeOf<T>());
    value.kind = Operand::Kind::Integer;
  }
  unsigned limit = registers.laneLimit();
  Source<Bits> bits(registers, value, limit);
  Source<uint32_t> classes(registers, sources[1], limit);
  LaneMask holds = 0;
  for (unsigned lane = 0; lane < limit; ++lane)
    holds |=
        LaneMask{classes[lane] >> classify<Bits, FractionWidth>(bits[lane]) & 1}
        << lane;
  return holds;
}

void addTest(InstructionSet &set, const std::string &name, Test test,
             unsigned relations) {
  for (bool writesExec : {false, true}) {
    auto compute = [=](Registers &registers, const Instruction &instruction) {
      // On RDNA, v_cmpx names no destination.
      bool hasDestination = instruction.operandCount == 3;
      LaneMask holds =
          test(registers, &instruction.operands[hasDestination], relations) &
          registers.active();
      if (hasDestination)
        registers.setMask(instruction.operands[0].index, holds);
      if (writesExec)
        registers.setMask(Registers::exec, holds);
    };
    set.add((writesExec ? "v_cmpx_" : "v_cmp_") + name, {.compute = compute});
  }
}

} // namespace

void addCompareOps(InstructionSet &set) {
  static constexpr std::pair<const char *, Test> types[] = {
      {"_i16", compare<int16_t>}, {"_u16", compare<uint16_t>},
      {"_i32", compare<int32_t>}, {"_u32", compare<uint32_t>},
      {"_i64", compare<int64_t>}, {"_u64", compare<uint64_t>},
      {"_f16", compare<Half>},    {"_f32", compare<float>},
      {"_f64", compare<double>}};
  for (auto [type, test] : types)
    for (const Predicate &predicate : predicates)
      addTest(set, std::string(predicate.name) + type, test,
              predicate.relations);
  addTest(set, "class_f16", testClass<Half, uint16_t, 10>, 0);
  addTest(set, "class_f32", testClass<float, uint32_t, 23>, 0);
  addTest(set, "class_f64", testClass<double, uint64_t, 52>, 0);
}

} // namespace shapefuzz::emulator
