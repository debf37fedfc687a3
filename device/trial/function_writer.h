#pragma once

#include "device/trial/random_function.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace shapefuzz::trial {

inline constexpr ValueType i32{ValueType::Integer, 32};
inline constexpr ValueType i1{ValueType::Integer, 1};

struct Value {
  ValueType type;
  std::string name;

  std::string typed() const { return type.text() + " " + name; }
};

/// Writes the body of a RandomFunction as text, and makes up its constants and
/// its input.
class FunctionWriter {
protected:
  explicit FunctionWriter(uint64_t seed) : random(seed) {
    result.input.resize(RandomFunction::threads * inputSlots *
                        RandomFunction::slotBytes);
    uniformPercent = pick({0, 20, 50, 100});
  }

  uint64_t below(uint64_t limit) { return random() % limit; }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Favours the edges of the type. Never a signalling NaN.
  uint64_t interestingBits(ValueType type) {
    uint64_t top = uint64_t{1} << (type.width - 1), any = random();
    uint64_t bits =
        pick<uint64_t>({any, any, any >> below(64), below(8), -below(8),
                        below(70), top - below(2), top >> below(type.width)});
    bits &= llvm::maskTrailingOnes<uint64_t>(type.width);
    if (!type.isFloat())
      return bits;
    llvm::APFloat value(type.format(), llvm::APInt(type.width, bits));
    if (percent(55)) {
      double small = static_cast<double>(below(4001)) - 2000;
      value =
          llvm::APFloat(pick<double>({small, small / 8, small / 1000, 0.5, -1,
                                      1, 2, -4, 0, INFINITY, -INFINITY}));
      bool losesInfo = false;
      value.convert(type.format(), llvm::RoundingMode::NearestTiesToEven,
                    &losesInfo);
    }
    return (value.isNaN() ? value.makeQuiet() : value)
        .bitcastToAPInt()
        .getZExtValue();
  }

  static Value splat(ValueType type, uint64_t bits) {
    std::string element = type.withLength(1).text();
    std::string text =
        type.isFloat()
            ? llvm::formatv("bitcast (i{0} {1} to {2})", type.width, bits,
                            element)
            : std::to_string(bits &
                             llvm::maskTrailingOnes<uint64_t>(type.width));
    return {type, type.length == 1
                      ? text
                      : llvm::formatv("splat ({0} {1})", element, text)};
  }

  Value constant(ValueType type) {
    if (type.length == 1 || percent(50))
      return splat(type, interestingBits(type));
    std::vector<std::string> elements(type.length);
    for (std::string &element : elements)
      element = constant(type.withLength(1)).typed();
    return {type, "<" + llvm::join(elements, ", ") + ">"};
  }

  void line(const std::string &text) { result.body += "  " + text + "\n"; }
  std::string freshName() { return "v" + std::to_string(nextName++); }
  template <typename... Arguments>
  Value emit(ValueType type, const char *format,
             const Arguments &...arguments) {
    Value value{type, "%" + freshName()};
    line(value.name + " = " + llvm::formatv(format, arguments...).str());
    return value;
  }
  void beginBlock(const std::string &label) {
    result.body += label + ":\n";
    block = label;
  }

  Value binary(const char *op, const Value &a, const Value &b) {
    return emit(a.type, "{0} {1}, {2}", op, a.typed(), b.name);
  }
  Value compare(const char *op, const Value &a, const Value &b) {
    return emit(a.type.withIntegers(1), "{0} {1}, {2}", op, a.typed(), b.name);
  }
  Value cast(const char *op, const Value &a, ValueType to) {
    return emit(to, "{0} {1} to {2}", op, a.typed(), to.text());
  }
  Value select(const Value &condition, const Value &a, const Value &b) {
    return emit(a.type, "select {0}, {1}, {2}", condition.typed(), a.typed(),
                b.typed());
  }
  Value intrinsic(ValueType type, const char *name,
                  std::initializer_list<Value> operands) {
    return emit(
        type, "call {0} @llvm.{1}({2})", type.text(), name,
        llvm::join(
            llvm::map_range(operands, [](const Value &v) { return v.typed(); }),
            ", "));
  }
  Value withoutNan(const Value &a) {
    return select(compare("fcmp ord", a, a), a, splat(a.type, 0));
  }
  /// Targets pack vectors of i1 differently in memory, so bytes go there.
  static ValueType stored(ValueType type) {
    return type.width == 1 ? type.withIntegers(8) : type;
  }

  Value input(ValueType type) {
    if (type.width == 1)
      return cast("trunc", input(stored(type)), type);
    if (nextInput == inputSlots)
      return constant(type);
    unsigned offset = nextInput++ * RandomFunction::slotBytes,
             bytes = type.width / 8;
    for (unsigned thread = 0; thread < RandomFunction::threads; ++thread)
      for (unsigned i = 0; i < type.length; ++i) {
        uint64_t bits = interestingBits(type);
        std::memcpy(
            &result.input[thread * inputSlots * RandomFunction::slotBytes +
                          offset + i * bytes],
            &bits, bytes);
      }
    const char *row = percent(uniformPercent) ? "ptr %in"
                      : percent(20)           ? "ptr addrspace(7) %buffer"
                                              : "ptr %row";
    Value address = emit(type, "getelementptr i8, {0}, i32 {1}", row, offset);
    return emit(type, "load {0}, {1} {2}, align {3}", type.text(),
                llvm::StringRef(row).rsplit(' ').first, address.name,
                pick({bytes, 16U}));
  }

  void output(Value value) {
    if (value.type.width == 1)
      value = cast("zext", value, stored(value.type));
    Value address = emit(i32, "getelementptr i8, ptr %results, i32 {0}",
                         result.outputs.size() * RandomFunction::slotBytes);
    line(llvm::formatv("store {0}, ptr {1}, align {2}", value.typed(),
                       address.name, pick({value.type.width / 8, 16U})));
    result.outputs.push_back(value.type);
  }

  RandomFunction result;
  /// The label of the block that is being written.
  std::string block = "entry";

private:
  static constexpr unsigned inputSlots = RandomFunction::inputSlots;

  std::mt19937_64 random;
  /// How many inputs are the same for all threads, which selects scalar code.
  unsigned uniformPercent = 0;
  unsigned nextName = 0;
  unsigned nextInput = 0;
};

} // namespace shapefuzz::trial
