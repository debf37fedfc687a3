// `vector.print`, and the functions of mlir-runner's libraries. Only the
// numbers are outputs, one by one: passes turn one print into many.

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/outside_ops.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

void write(const Execution &at, StringRef text) {
  at.machine.calls.text += text;
}

void printNumber(const Execution &at, Scalar number, bool isUnsigned) {
  const Slot &operand = at.instruction.operands.front();
  logCall(at, "print");
  CallLog &log = at.machine.calls;
  std::string text;
  if (operand.type.isFloat()) {
    log.turnTo("printed " + operand.declared.str(), operand.type);
    llvm::raw_string_ostream(text) << llvm::format("%g", number.real());
  } else {
    if (number.hasValue() && !isUnsigned)
      number.bits = number.signedValue(operand.type.width);
    log.turnTo("printed integers", {ElementType::Kind::Integer, 64});
    text = isUnsigned ? std::to_string(number.bits)
                      : std::to_string(number.signedValue());
  }
  log.add(number);
  write(at, number.hasValue() ? StringRef(text) : toString(number.state));
}

void printVector(const Execution &at, const Shaped &vector, bool isUnsigned) {
  if (vector.rank() == 0)
    return printNumber(at, at.read(vector, {}), isUnsigned);
  write(at, "( ");
  for (int64_t i = 0; i < vector.sizes.front() && at.spend(1); ++i) {
    write(at, i > 0 ? ", " : "");
    printVector(at, vector.subscript(i), isUnsigned);
  }
  write(at, " )");
}

void print(Execution &at, vector::PrintOp op) {
  if (Value source = op.getSource()) {
    Type element = getElementTypeOrSelf(source);
    Shaped value = at.asShaped(source);
    if (isa<VectorType>(source.getType()) && value.rank() == 0)
      value = value.broadcast(1);
    printVector(at, value,
                element.isUnsignedInteger() || element.isIndex() ||
                    element.isInteger(1));
  }
  if (std::optional<StringRef> literal = op.getStringLiteral())
    return write(at, *literal);
  switch (op.getPunctuation()) {
  case vector::PrintPunctuation::NewLine:
    return write(at, "\n");
  case vector::PrintPunctuation::Comma:
    return write(at, ", ");
  case vector::PrintPunctuation::Open:
    return write(at, "( ");
  case vector::PrintPunctuation::Close:
    return write(at, " )");
  case vector::PrintPunctuation::NoPunctuation:
    return;
  }
}

StringRef calleeOf(const Execution &at) {
  return cast<func::CallOp>(at.instruction.op).getCallee();
}

void printScalar(Execution &at) {
  printNumber(at, at.scalar(at.instruction.operands.front()),
              calleeOf(at) == "printU64");
}

const std::pair<StringRef, StringRef> kPunctuation[] = {{"printClose", " )"},
                                                        {"printComma", ", "},
                                                        {"printNewline", "\n"},
                                                        {"printOpen", "( "}};

void printPunctuation(Execution &at) {
  for (auto [function, text] : kPunctuation)
    if (function == calleeOf(at))
      write(at, text);
}

void printRows(const Execution &at, const Shaped &part, size_t rank) {
  if (part.rank() == 0)
    return printNumber(at, at.read(part, {}), calleeOf(at) == "printMemrefInd");
  write(at, "[");
  for (int64_t i = 0; i < part.sizes.front() && at.spend(1); ++i) {
    if (i > 0)
      write(at, part.rank() > 1
                    ? ", \n" + std::string(rank - part.rank() + 1, ' ')
                    : ", " + std::string(rank, ' '));
    printRows(at, part.subscript(i), rank);
  }
  write(at, "]");
}

void printMemRef(Execution &at) {
  const Slot &operand = at.instruction.operands.front();
  const Shaped &memref = at.shaped(operand);
  write(at,
        llvm::formatv("{0}Memref base@ = 0x0 rank = {1} offset = {2} "
                      "sizes = {3} strides = {4} data = \n",
                      operand.staticSizes ? "" : "Unranked ", memref.rank(),
                      memref.offset - memref.base, formatIndices(memref.sizes),
                      formatIndices(memref.strides))
            .str());
  printRows(at, memref.rank() == 0 ? memref.broadcast(1) : memref,
            memref.rank());
  write(at, "\n");
}

} // namespace

const OpSemantics *findPrintFunction(func::FuncOp declaration) {
  static const OpSemantics kScalar{printScalar};
  static const OpSemantics kMark{printPunctuation};
  static const OpSemantics kMemRef{printMemRef};
  static const llvm::Regex kOfScalar("^print([IUF]64|F32|B?F16)$");
  static const llvm::Regex kOfMemRef(
      "^printMemref([0-4]d)?([IF][0-9]+|BF16|Ind)$");
  StringRef name = declaration.getName();
  ArrayRef<Type> types = declaration.getArgumentTypes();
  if (declaration.getNumResults() > 0 || types.size() > 1)
    return nullptr;
  if (types.empty())
    return llvm::is_contained(llvm::make_first_range(kPunctuation), name)
               ? &kMark
               : nullptr;
  if (isa<ShapedType>(types.front()))
    return kOfMemRef.match(name) ? &kMemRef : nullptr;
  return kOfScalar.match(name) ? &kScalar : nullptr;
}

void addPrintOps(OpTable &table) { table.add<print>(); }

} // namespace shapefuzz::interpreter
