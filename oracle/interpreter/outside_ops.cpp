#include "oracle/interpreter/outside_ops.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/float_arithmetic.h"
#include "oracle/interpreter/kernel_marks.h"
#include "oracle/interpreter/memrefs.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace shapefuzz::interpreter {

using namespace mlir;

namespace {

constexpr size_t kMostLogged = size_t{1} << 22;
constexpr uint64_t kStepsOfCall = 200;
/// What a dynamic size of an arbitrary value is.
constexpr int64_t kArbitrarySize = 8;

/// Whether the program says when it runs, among other such ops.
bool isInOrder(const Execution &at) {
  return !at.frame.strand->isParallel() && at.cached([&] {
    Operation *op = at.instruction.op->getParentOp();
    while (
        isa<scf::ForOp, scf::IfOp, scf::WhileOp, scf::ExecuteRegionOp,
            scf::IndexSwitchOp, affine::AffineForOp, affine::AffineIfOp>(op) ||
        op->getName().getStringRef() == "memref.alloca_scope")
      op = op->getParentOp();
    return isa<func::FuncOp>(op);
  });
}

void logOperand(const Execution &at, StringRef name, size_t number) {
  const Slot &operand = at.instruction.operands[number];
  Shaped value = at.asShaped(operand.value);
  CallLog &log = at.machine.calls;
  log.turnTo(llvm::formatv("{0} operand {1} of {2}", operand.declared.str(),
                           number, name),
             operand.type);
  log.addSizes(value.sizes);
  if (log.size() + value.count() > kMostLogged)
    return at.unsupported("it is given too many elements to compare");
  at.forEachIndex(value.sizes, [&](const Shape &indices) {
    log.add(at.read(value, indices));
  });
}

/// Small, so that floats stay exact and an index is mostly in bounds, and never
/// zero, which is no step and no divisor.
Scalar arbitraryElement(ElementType type, uint64_t key) {
  auto number = static_cast<int64_t>(llvm::stable_hash_combine(key, 0) % 6);
  if (type.kind == ElementType::Kind::Index)
    return Scalar::ofInteger(1 + number % 3);
  return Scalar::decode(type.fromInteger(number - (number < 3 ? 3 : 2)), type);
}

void fill(const Execution &at, const Shaped &value, ElementType declared,
          uint64_t key) {
  at.forEachIndex(value.sizes, [&](const Shape &indices) {
    at.write(value, indices, arbitraryElement(declared, ++key));
  });
}

bool mayWriteTo(const Execution &at, size_t number) {
  const Slot &operand = at.instruction.operands[number];
  if (!isa<BaseMemRefType>(operand.value.getType()) ||
      at.shaped(operand).buffer->isConstant)
    return false;
  auto call = dyn_cast<func::CallOp>(at.instruction.op);
  auto access =
      call ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                 call, call.getCalleeAttr())
                 .getArgAttrOfType<StringAttr>(number, "bufferization.access")
           : nullptr;
  return !access || access.strref().contains("write");
}

/// Its values follow from its name and from how often it has run, and not from
/// its operands, which a pass may refine.
void runArbitrary(Execution &at) {
  std::string name = outsideNameOf(at.instruction.op);
  uint64_t earlier = logCall(at, name);
  uint64_t key = llvm::stable_hash_combine(llvm::xxh3_64bits(name), earlier);
  bool hasPlace = isInOrder(at);
  if (!hasPlace && earlier > 0 && !at.instruction.results.empty() &&
      !at.instruction.op->getParentOfType<gpu::WarpExecuteOnLane0Op>())
    return at.unsupported("which of its values an iteration gets is open");
  for (size_t number : llvm::seq(at.instruction.operands.size()))
    logOperand(at, name, number);
  for (auto [number, operand] : llvm::enumerate(at.instruction.operands))
    if (hasPlace && !at.failed() && mayWriteTo(at, number))
      fill(at, at.shaped(operand), operand.declared,
           llvm::stable_hash_combine(key, ~number));
  for (auto [number, result] : llvm::enumerate(at.instruction.results)) {
    Shape sizes(result.staticSizes.value_or(Indices()));
    llvm::replace(sizes, ShapedType::kDynamic, kArbitrarySize);
    Shaped value = at.create(result.type, sizes);
    fill(at, value, result.declared, llvm::stable_hash_combine(key, number));
    if (isa<BaseMemRefType>(result.value.getType()))
      value = copyToNewMemRef(at, result.value.getType(), value);
    at.set(std::move(value), number);
  }
}

double numberOr(Operation *op, StringRef name, double otherwise) {
  auto number = op->getAttrOfType<FloatAttr>(name);
  return number ? number.getValueAsDouble() : otherwise;
}

/// The right side of a `check.expect_*`; nothing for a test of truth.
std::optional<Shaped> expectationOf(const Execution &at) {
  Operation *op = at.instruction.op;
  StringRef name = op->getName().getStringRef();
  if (!name.contains("_eq"))
    return std::nullopt;
  if (!name.ends_with("_const"))
    return at.asShaped(op->getOperands().back());
  const Slot &actual = at.instruction.operands.back();
  auto value = op->getAttrOfType<DenseElementsAttr>("value");
  if (!value) {
    at.unsupported("its value is not in the program");
    return std::nullopt;
  }
  Shaped elements = at.create(actual.type, value.getType().getShape());
  for (auto [element, each] :
       llvm::zip(elements.buffer->elements, value.getValues<Attribute>()))
    element =
        Scalar::decode((isa<FloatAttr>(each)
                            ? cast<FloatAttr>(each).getValue().bitcastToAPInt()
                            : cast<IntegerAttr>(each).getValue())
                           .getZExtValue(),
                       actual.declared);
  return elements;
}

/// What it checks is an output. Its expected value is one more oracle, which
/// the interpreter must agree with on the original.
void expect(Execution &at) {
  Operation *op = at.instruction.op;
  StringRef name = op->getName().getStringRef();
  size_t number = op->getNumOperands() -
                  (name.ends_with("_eq") && op->getNumOperands() > 1 ? 2 : 1);
  logCall(at, "check");
  logOperand(at, "check.expect", number);
  if (!at.machine.options.isOriginal)
    return;
  Shaped actual = at.asShaped(op->getOperand(number));
  std::optional<Shaped> expected = expectationOf(at);
  bool holds = !expected || expected->sizes == actual.sizes;
  bool isClose = name.contains("almost");
  double absolute = numberOr(op, "atol", numberOr(op, "tolerance", 1e-4));
  double relative = numberOr(op, "rtol", 0);
  for (int64_t i = 0; holds && !at.failed() && i < actual.count(); ++i) {
    const Scalar &got = actual[i];
    if (!got.isDefined() || (expected && !(*expected)[i].isDefined()))
      continue;
    if (!expected) {
      holds = (got.bits == 0) == name.ends_with("false");
    } else if (!actual.type().isFloat()) {
      holds = got.bits == (*expected)[i].bits;
    } else {
      double want = (*expected)[i].real();
      double allowed = errorBound(got, actual.type()) +
                       errorBound((*expected)[i], actual.type()) +
                       (isClose ? absolute + relative * std::abs(want) : 0);
      holds = want == got.real() || std::abs(want - got.real()) <= allowed ||
              (std::isnan(want) && std::isnan(got.real()));
    }
  }
  if (!holds)
    at.fail(makeError(Verdict::ToolError,
                      "the interpreter does not give what " + describeOp(op) +
                          " expects, so one of the two is wrong"));
}

} // namespace

const OpSemantics kArbitrary{.handler = runArbitrary};

bool isUnknownToAll(Operation *op) {
  auto place = op->getLoc()->findInstanceOf<FileLineColLoc>();
  bool isOwn = place && place.getFilename() != kDumpName;
  return op->getNumRegions() == 0 && op->getNumSuccessors() == 0 &&
         op != &op->getBlock()->back() &&
         (op->hasAttr(kUnknownOpAttribute) ||
          (isOwn && !op->isRegistered() &&
           op->getContext()->allowsUnregisteredDialects()));
}

std::string outsideNameOf(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  return call ? "@" + call.getCallee().str()
              : op->getName().getStringRef().str();
}

uint64_t logCall(const Execution &at, StringRef name) {
  if (at.machine.options.isSymbolic)
    at.unsupported("it acts outside the program");
  if (at.spend(kStepsOfCall) && at.machine.calls.size() > kMostLogged)
    at.unsupported("it runs too often to compare");
  at.machine.calls.isUnordered |= !isInOrder(at);
  return at.machine.calls.begin(name);
}

void addCheckOps(OpTable &table) {
  for (StringRef name : {"all_true", "almost_eq", "almost_eq_const", "eq",
                         "eq_const", "false", "true"})
    table.add(("check.expect_" + name).str(), expect);
}

} // namespace shapefuzz::interpreter
