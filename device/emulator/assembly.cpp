#include "device/emulator/assembly.h"

#include "device/emulator/data_parallel_move.h"
#include "device/emulator/global_memory.h"
#include "device/emulator/instruction_set.h"
#include "device/emulator/registers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace shapefuzz::emulator {
namespace {

using llvm::StringRef;
using Kind = Operand::Kind;

/// Splits at spaces and commas outside brackets.
llvm::SmallVector<StringRef, 12> tokenize(StringRef text) {
  llvm::SmallVector<StringRef, 12> tokens;
  size_t start = 0;
  int depth = 0;
  for (size_t i = 0; i <= text.size(); ++i) {
    char c = i < text.size() ? text[i] : ' ';
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (depth > 0 || (c != ' ' && c != ','))
      continue;
    if (i > start)
      tokens.push_back(text.slice(start, i));
    start = i + 1;
  }
  return tokens;
}

Operand scalarRegister(uint16_t index, uint8_t count = 1) {
  return {.kind = Kind::Scalar, .index = index, .count = count};
}
Operand integer(uint64_t value) {
  return {.kind = Kind::Integer, .bits = value};
}

std::optional<Operand> parseName(StringRef text) {
  return llvm::StringSwitch<std::optional<Operand>>(text)
      .Case("off", Operand{})
      .Case("null", Operand{.kind = Kind::Integer, .index = Registers::discard})
      .Case("vcc", scalarRegister(Registers::vcc, 2))
      .Case("vcc_lo", scalarRegister(Registers::vcc))
      .Case("vcc_hi", scalarRegister(Registers::vcc + 1))
      .Case("exec", scalarRegister(Registers::exec, 2))
      .Case("exec_lo", scalarRegister(Registers::exec))
      .Case("exec_hi", scalarRegister(Registers::exec + 1))
      .Case("flat_scratch_lo", scalarRegister(Registers::flatScratch))
      .Case("flat_scratch_hi", scalarRegister(Registers::flatScratch + 1))
      .Case("m0", scalarRegister(Registers::m0))
      .Case("src_shared_base", integer(sharedAperture))
      .Case("src_private_base", integer(privateAperture))
      .Default(std::nullopt);
}

/// `s4`, `v[2:3]`, `a7`, `v1.h`, `ttmp9`.
std::optional<Operand> parseRegister(StringRef text) {
  Operand operand{.kind = Kind::Vector};
  unsigned bank = 0;
  if (text.consume_front("a")) {
    bank = Registers::firstAccumulator;
  } else if (!text.consume_front("v")) {
    operand.kind = Kind::Scalar;
    if (text.consume_front("ttmp"))
      bank = Registers::firstTemporary;
    else if (!text.consume_front("s"))
      return std::nullopt;
  }
  if (text.consume_back(".l"))
    operand.field = lowHalf;
  else if (text.consume_back(".h"))
    operand.field = highHalf;
  auto [firstText, lastText] = text.trim("[]").split(':');
  unsigned first = 0, last = 0;
  if (firstText.getAsInteger(10, first) ||
      (lastText.empty() ? firstText : lastText).getAsInteger(10, last) ||
      last >= Registers::firstAccumulator || last - first >= 32)
    return std::nullopt;
  operand.index = bank + first;
  operand.count = last - first + 1;
  return operand;
}

std::optional<Operand> parseNumber(StringRef text) {
  int64_t value = 0;
  if (!text.getAsInteger(0, value))
    return Operand{.kind =
                       text.starts_with("0x") ? Kind::Literal : Kind::Integer,
                   .bits = static_cast<uint64_t>(value)};
  double real = 0;
  if (text.contains('.') && !text.getAsDouble(real))
    return Operand{.kind = Kind::Float, .bits = std::bit_cast<uint64_t>(real)};
  return std::nullopt;
}

std::optional<Operand> parseOperand(StringRef text) {
  if (std::optional<Operand> number = parseNumber(text))
    return number;
  auto unwrap = [&](StringRef open, StringRef close) {
    return text.consume_front(open) && text.consume_back(close);
  };
  bool negate = unwrap("-", "") || unwrap("neg(", ")");
  bool absolute = unwrap("|", "|");
  bool signExtend = unwrap("sext(", ")");
  unwrap("lit(", ")");
  std::optional<Operand> operand = parseRegister(text);
  if (!operand)
    operand = parseName(text);
  if (!operand)
    operand = parseNumber(text);
  if (operand) {
    operand->negate = negate;
    operand->absolute = absolute;
    operand->signExtend = signExtend;
  }
  return operand;
}

std::optional<Field> parseField(StringRef text) {
  return llvm::StringSwitch<std::optional<Field>>(text)
      .Case("BYTE_0", Field{0, 8})
      .Case("BYTE_1", Field{8, 8})
      .Case("BYTE_2", Field{16, 8})
      .Case("BYTE_3", Field{24, 8})
      .Case("WORD_0", lowHalf)
      .Case("WORD_1", highHalf)
      .Case("DWORD", Field{})
      .Default(std::nullopt);
}

/// A number, or a list of them in brackets.
llvm::SmallVector<int, 8> parseNumbers(StringRef text) {
  llvm::SmallVector<int, 8> numbers;
  for (StringRef item : llvm::split(text.trim("[]"), ','))
    if (int number = 0; !item.getAsInteger(0, number))
      numbers.push_back(number);
  return numbers;
}

uint8_t toMask(llvm::ArrayRef<int> flags) {
  uint8_t mask = 0;
  for (size_t i = 0; i < flags.size(); ++i)
    mask |= (flags[i] != 0) << i;
  return mask;
}

llvm::Error unknown(const llvm::Twine &what) {
  return llvm::createStringError(what);
}

class Parser {
public:
  Parser(uint32_t firstWord, Chip chip) : firstWord(firstWord), chip(chip) {}

  llvm::Expected<Instruction> parse(StringRef text) {
    auto tokens = tokenize(text);
    if (tokens.empty())
      return unknown("an instruction without a name");
    StringRef mnemonic = tokens.front();
    const Semantics *semantics = findSemantics(mnemonic);
    if (!semantics)
      return unknown(mnemonic);
    result.compute = semantics->compute;
    result.perform = semantics->perform;
    result.steps = semantics->steps;
    result.counter = semantics->counter;
    result.isFlat = semantics->isFlat;
    result.loads = semantics->loads;
    firstSource = semantics->destinations;
    if (semantics->ignoresOperands)
      return std::move(result);

    isSparse = mnemonic.starts_with("v_smfmac_");
    hasFormats = mnemonic.ends_with("_f8f6f4");
    if (mnemonic.contains("_load_lds_") || llvm::is_contained(tokens, "lds")) {
      result.toShared = true;
      append({.kind = Kind::Vector, .index = Registers::moved, .count = 1});
    }
    for (StringRef token : llvm::drop_begin(tokens))
      if (!addOperand(token) && !addAllowance(token) && !addModifier(token))
        return unknown(mnemonic + " with " + token);
    // On other instructions `glc` only bypasses a cache.
    result.returnsOld &= mnemonic.contains("_atomic_");
    if (result.clamp && !semantics->clamps)
      return unknown(mnemonic + " with clamp");
    if (result.counter == Counter::Store && (result.returnsOld || isCdna(chip)))
      result.counter = Counter::Load;
    if (semantics->implicit == Implicit::Destination)
      append(result.operands[0]);
    else if (semantics->implicit == Implicit::Vcc)
      append(scalarRegister(Registers::vcc));
    if (!move || mnemonic.contains("_swap_"))
      return std::move(result);
    if (!result.compute || mnemonic.starts_with("v_cmpx"))
      return unknown(mnemonic);
    return wrapInMove();
  }

private:
  /// Strips the encoding's suffix from `mnemonic`.
  const Semantics *findSemantics(StringRef &mnemonic) {
    bool hasShortForm = false;
    for (StringRef suffix : {"_dpp", "_sdwa", "_e32", "_e64"})
      hasShortForm |= mnemonic.consume_back(suffix);
    // On CDNA the 16-bit instructions with a short form clear the upper half.
    result.otherBits =
        isCdna(chip) && (hasShortForm || mnemonic.contains("_legacy_"))
            ? OtherBits::Zero
            : OtherBits::Preserve;
    const InstructionSet &set = InstructionSet::of(chip);
    if (const Semantics *semantics = set.find(mnemonic))
      return semantics;
    StringRef single = mnemonic;
    return single.consume_front("v_dual_") ? set.find("v_" + single.str())
                                           : nullptr;
  }

  bool append(const Operand &operand) {
    if (result.operandCount == result.operands.size())
      return false;
    result.operands[result.operandCount++] = operand;
    return true;
  }

  bool addOperand(StringRef token) {
    if (token.starts_with("hwreg("))
      return append(integer(firstWord & 0xffff));
    if (token.starts_with("gpr_idx("))
      return append(integer(firstWord >> 8 & 0xf));
    std::optional<Operand> operand = parseOperand(token);
    return operand && append(*operand);
  }

  /// `vmcnt(2)`.
  bool addAllowance(StringRef token) {
    auto [name, rest] = token.split('(');
    uint8_t count = 0;
    if (!name.ends_with("cnt") || rest.consumeInteger(10, count))
      return false;
    auto allow = [&](Counter counter) {
      result.allowed[llvm::to_underlying(counter)] = count;
    };
    if (name == "vmcnt")
      allow(Counter::Load);
    if (name == "lgkmcnt")
      for (Counter counter : {Counter::Shared, Counter::Scalar})
        allow(counter);
    return true;
  }

  bool addSubDwordModifier(StringRef name, StringRef value) {
    if (name == "dst_unused") {
      result.otherBits = value == "UNUSED_PAD"    ? OtherBits::Zero
                         : value == "UNUSED_SEXT" ? OtherBits::SignExtend
                                                  : OtherBits::Preserve;
      // A 16-bit result that fills the dword is padded, whatever this says.
      if (result.operands[0].field.isWhole())
        result.otherBits = OtherBits::Zero;
      return true;
    }
    std::optional<Field> field = parseField(value);
    if (field)
      result
          .operands[name == "dst_sel" ? 0 : firstSource + (name == "src1_sel")]
          .field = *field;
    return field.has_value();
  }

  /// One flag for each source, and then maybe one for the destination.
  void selectHalves(llvm::ArrayRef<int> flags) {
    result.opSel = toMask(flags);
    for (size_t i = 0; i < flags.size(); ++i)
      if (flags[i])
        result.operands[i + 1 < result.operandCount ? i + 1 : 0].field =
            highHalf;
  }

  bool addArithmeticModifier(StringRef name, llvm::ArrayRef<int> numbers) {
    if (name == "clamp")
      result.clamp = true;
    else if (name == "mul" && numbers.size() == 1)
      result.outputScale = numbers[0];
    else if (name == "div")
      result.outputScale = 0.5;
    else if (name == "op_sel")
      selectHalves(numbers);
    else if (name == "op_sel_hi")
      result.opSelHigh = toMask(numbers);
    else if (name == "neg_lo")
      result.negateLow = toMask(numbers);
    else if (name == "neg_hi")
      result.negateHigh = toMask(numbers);
    else if (name == "abid" && isSparse && numbers.size() == 1)
      result.indexSet = numbers[0];
    else if ((name == "cbsz" || name == "blgp") && hasFormats &&
             numbers.size() == 1 && numbers[0] <= 4)
      result.formats[name == "blgp"] = numbers[0];
    else if (name == "bitop3" && numbers.size() == 1)
      result.truthTable = numbers[0];
    else if (name == "byte_sel" && numbers.size() == 1)
      result.operands[1].field = {static_cast<uint8_t>(8 * numbers[0]), 8};
    else
      return false;
    return true;
  }

  bool addMemoryModifier(StringRef name, llvm::ArrayRef<int> numbers) {
    if ((name == "offset" || name == "offset0") && numbers.size() == 1)
      result.offset = numbers[0];
    else if (name == "offset1" && numbers.size() == 1)
      result.secondOffset = numbers[0];
    else if (name == "offen")
      result.offsetEnabled = true;
    else if (name == "idxen")
      result.indexEnabled = true;
    else if (name == "glc" || name == "sc0")
      result.coherent = result.returnsOld = true;
    else if (name == "sc1")
      result.coherent = true;
    else
      return name == "slc" || name == "dlc" || name == "nt" || name == "lds";
    return true;
  }

  bool addModifier(StringRef token) {
    auto [name, value] = token.split(':');
    if (name.starts_with("dst_") || name == "src0_sel" || name == "src1_sel")
      return addSubDwordModifier(name, value);
    if (name == "th" || name == "scope") {
      result.returnsOld |= value.ends_with("_RETURN");
      result.coherent |= name == "scope";
      return true;
    }
    if (value.starts_with("swizzle(")) {
      // The patterns above are rotations and FFT shuffles.
      result.offset = firstWord & 0xffff;
      return result.offset < 0xc000;
    }
    auto numbers = parseNumbers(value);
    if (addArithmeticModifier(name, numbers) ||
        addMemoryModifier(name, numbers))
      return true;
    if (!move)
      move = std::make_unique<DataParallelMove>();
    return applyMoveModifier(name, numbers, *move);
  }

  Instruction wrapInMove() {
    Instruction outer{
        .compute = issueMoved, .operandCount = 2, .move = std::move(move)};
    Operand &source = result.operands[firstSource];
    outer.operands = {result.operands[0], source};
    source.index = Registers::moved;
    outer.parts.push_back(std::move(result));
    return outer;
  }

  uint32_t firstWord;
  Chip chip;
  Instruction result;
  unsigned firstSource = 1;
  bool isSparse = false;
  bool hasFormats = false;
  std::unique_ptr<DataParallelMove> move;
};

} // namespace

llvm::Expected<Instruction> parseInstruction(StringRef text, uint32_t firstWord,
                                             Chip chip) {
  auto [first, second] = text.split(" :: ");
  if (second.empty())
    return Parser(firstWord, chip).parse(text);
  Instruction pair{.compute = issueDual};
  for (StringRef half : {first, second})
    if (llvm::Error error = Parser(firstWord, chip)
                                .parse(half)
                                .moveInto(pair.parts.emplace_back()))
      return error;
  return pair;
}

} // namespace shapefuzz::emulator
