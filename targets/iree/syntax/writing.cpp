#include "core/linalg_ext.h"
#include "core/verdict.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"
#include "llvm/Support/InterleavedRange.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz {

using namespace mlir;

namespace {

// Each rewrite gives an op a form that a release has, and fails where there is
// none.

LogicalResult toGeneric(Operation *op) {
  replaceByGeneric(op, cast<linalg::LinalgOp>(op).getIndexingMapsArray());
  return success();
}

template <typename Op>
LogicalResult toGenericUnlessPlain(Operation *op) {
  auto matmul = cast<Op>(op);
  if (matmul.hasUserDefinedMaps() ||
      matmul.getCast() != linalg::TypeFn::cast_signed)
    return toGeneric(op);
  matmul.removeCastAttr();
  return success();
}

LogicalResult toGenericIfInitIsRead(Operation *op) {
  return op->getRegion(0).getArguments().back().use_empty() ? success()
                                                            : toGeneric(op);
}

/// Drops what only promises or hints.
LogicalResult dropAttributes(Operation *op) {
  for (StringAttr name : op->getName().getAttributeNames())
    if (name != "operandSegmentSizes")
      op->removeAttr(name);
  return success();
}

LogicalResult dropOverflowFlags(Operation *op) {
  cast<arith::TruncIOp>(op).setOverflowFlags(arith::IntegerOverflowFlags::none);
  return success();
}

LogicalResult requireSignedBounds(Operation *op) {
  return failure(cast<scf::ForOp>(op).getUnsignedCmp());
}

LogicalResult toIntegerComparison(Operation *op) {
  auto comparison = cast<index::CmpOp>(op);
  IRRewriter(op).replaceOpWithNewOp<arith::CmpIOp>(
      op, *arith::symbolizeCmpIPredicate(stringifyEnum(comparison.getPred())),
      comparison.getLhs(), comparison.getRhs());
  return success();
}

/// Releases group the operands of these ops differently, but print them alike.
LogicalResult toCustomForm(Operation *op) {
  std::string head;
  llvm::raw_string_ostream os(head);
  if (auto dim = op->getAttrOfType<IntegerAttr>("dimension"))
    os << "dimension(" << dim.getInt() << ')';
  if (auto dims = op->getAttrOfType<DenseI64ArrayAttr>("dimension_map"))
    os << "dimension_map = [" << llvm::interleaved(dims.asArrayRef()) << ']';
  for (StringRef name : {"inclusive", "unique_indices"})
    if (Attribute value = op->getAttr(name))
      os << ' ' << name << '(' << value << ')';
  LinalgExtDialect::useCustomForm(op, head);
  return success();
}

LogicalResult sortInPlace(Operation *op) {
  op->eraseOperands(op->getNumResults(), op->getNumResults());
  return toCustomForm(op);
}

LogicalResult refuse(Operation *) { return failure(); }

/// Builds what replaces a math op, from its first operand `x`.
class Expansion : public ImplicitLocOpBuilder {
public:
  explicit Expansion(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op), op(op), x(op->getOperand(0)) {}

  template <typename Op, typename... Arguments>
  Value make(Arguments... arguments) {
    return Op::create(*this, arguments...);
  }
  const llvm::fltSemantics &semantics() const {
    return cast<FloatType>(getElementTypeOrSelf(x)).getFloatSemantics();
  }
  Value constant(const llvm::APFloat &number) {
    if (auto shaped = dyn_cast<ShapedType>(x.getType()))
      return make<arith::ConstantOp>(DenseElementsAttr::get(shaped, number));
    return make<arith::ConstantOp>(getFloatAttr(x.getType(), number));
  }
  Value compareSize(arith::CmpFPredicate predicate,
                    const llvm::APFloat &number) {
    Value size = make<math::AbsFOp>(x);
    return make<arith::CmpFOp>(predicate, size, constant(number));
  }
  Value compareToInfinity(arith::CmpFPredicate predicate) {
    return compareSize(predicate, llvm::APFloat::getInf(semantics()));
  }

  Operation *op;
  Value x;
};

using Values = SmallVector<Value, 2>;
using enum arith::CmpFPredicate;

Values isNan(Expansion &e) { return {e.make<arith::CmpFOp>(UNO, e.x, e.x)}; }
Values isInfinite(Expansion &e) { return {e.compareToInfinity(OEQ)}; }
Values isFinite(Expansion &e) { return {e.compareToInfinity(OLT)}; }

Values isNormal(Expansion &e) {
  Value isLarge =
      e.compareSize(OGE, llvm::APFloat::getSmallestNormalized(e.semantics()));
  return {e.make<arith::AndIOp>(isLarge, e.compareToInfinity(OLT))};
}

Values erfc(Expansion &e) {
  Value one = e.constant(llvm::APFloat::getOne(e.semantics()));
  return {e.make<arith::SubFOp>(one, e.make<math::ErfOp>(e.x))};
}

Values clamp(Expansion &e) {
  return {e.make<arith::MaximumFOp>(
      e.make<arith::MinimumFOp>(e.x, e.op->getOperand(2)),
      e.op->getOperand(1))};
}

Values sinAndCos(Expansion &e) {
  return {e.make<math::SinOp>(e.x), e.make<math::CosOp>(e.x)};
}

template <Values (*Build)(Expansion &)>
LogicalResult expand(Operation *op) {
  // A constant has a static shape.
  if (auto shaped = dyn_cast<ShapedType>(op->getOperand(0).getType());
      shaped && !shaped.hasStaticShape())
    return failure();
  Expansion expansion(op);
  op->replaceAllUsesWith(Build(expansion));
  op->erase();
  return success();
}

/// The releases from `first` up to, but not including, `end`.
struct Releases {
  IreeVersion first;
  std::optional<IreeVersion> end;

  bool contains(IreeVersion version) const {
    return first <= version && (!end || version < *end);
  }
};

constexpr Releases before(unsigned minor) {
  return {{}, IreeVersion{3, minor}};
}
constexpr Releases since(unsigned minor) { return {{3, minor}}; }

struct Rewrite {
  Releases releases;
  std::vector<StringRef> ops;
  LogicalResult (*apply)(Operation *);
};

const Rewrite kRewrites[] = {
    {since(0), {"index.cmp"}, toIntegerComparison},
    {since(0), {"index.sizeof"}, refuse},
    {before(14), {"iree_linalg_ext.sort"}, sortInPlace},
    {since(0),
     {"iree_linalg_ext.arg_compare", "iree_linalg_ext.gather",
      "iree_linalg_ext.scan", "iree_linalg_ext.scatter", "iree_linalg_ext.sort",
      "iree_linalg_ext.topk"},
     toCustomForm},
    {before(3), {"linalg.contract", "linalg.elementwise"}, toGeneric},
    {before(3),
     {"linalg.batch_matmul"},
     toGenericUnlessPlain<linalg::BatchMatmulOp>},
    {before(3), {"math.erfc"}, expand<erfc>},
    {before(3), {"math.isfinite"}, expand<isFinite>},
    {before(3), {"math.isinf"}, expand<isInfinite>},
    {before(3), {"math.isnan"}, expand<isNan>},
    {before(3), {"math.isnormal"}, expand<isNormal>},
    {before(5),
     {"linalg.batch_reduce_matmul"},
     toGenericUnlessPlain<linalg::BatchReduceMatmulOp>},
    {before(6), {"arith.trunci"}, dropOverflowFlags},
    {before(6), {"cf.cond_br"}, dropAttributes},
    {before(6),
     {"arith.scaling_extf", "arith.scaling_truncf",
      "linalg.winograd_filter_transform", "linalg.winograd_input_transform",
      "linalg.winograd_output_transform", "vector.to_elements"},
     refuse},
    {before(7), {"math.clampf"}, expand<clamp>},
    {before(7), {"scf.execute_region"}, dropAttributes},
    {before(7), {"scf.for"}, requireSignedBounds},
    {before(8), {"math.sincos"}, expand<sinAndCos>},
    {before(9),
     {"arith.divsi", "arith.divui", "arith.shrsi", "arith.shrui"},
     dropAttributes},
    {before(9), {"linalg.map"}, toGenericIfInitIsRead},
    {since(13),
     {"linalg.abs",   "linalg.add",          "linalg.ceil",
      "linalg.div",   "linalg.div_unsigned", "linalg.erf",
      "linalg.exp",   "linalg.floor",        "linalg.log",
      "linalg.max",   "linalg.min",          "linalg.mul",
      "linalg.negf",  "linalg.powf",         "linalg.reciprocal",
      "linalg.round", "linalg.rsqrt",        "linalg.select",
      "linalg.sqrt",  "linalg.square",       "linalg.sub",
      "linalg.tanh"},
     toGeneric},
};

/// A change to the printed text, for forms that the linked MLIR cannot hold.
struct Respelling {
  Releases releases;
  StringRef pattern;
  StringRef replacement;
};

const Respelling kRespellings[] = {
    {before(3), "= linalg\\.(pack|unpack) %", "= tensor.\\1 %"},
    // The region of a map had no argument for the init.
    {before(9),
     "(linalg\\.map (ins|outs)\\([^\n]*\n *\\(([^\n]*[^, ])?)(, "
     ")?%init[_0-9]*: [^ ]*\\) \\{",
     "\\1) {"},
    {since(12),
     "(= vector\\.(extract|insert)_strided_slice [^{\n]*)\\{([^}\n]*)}",
     "\\1\\3"},
    {since(13), "linalg\\.elementwise kind=#linalg\\.elementwise_kind<",
     "linalg.elementwise <"},
};

std::string respell(StringRef text, const Respelling &respelling) {
  llvm::Regex pattern(respelling.pattern);
  std::string result;
  SmallVector<StringRef> match;
  while (pattern.match(text, &match)) {
    result.append(text.begin(), match.front().begin());
    result += pattern.sub(respelling.replacement, match.front());
    text = text.drop_front(match.front().end() - text.begin());
  }
  return result + text.str();
}

/// No release reads the index dialect.
const std::pair<StringRef, StringRef> kIndexOps[] = {
    {"index.add", "arith.addi"},
    {"index.and", "arith.andi"},
    {"index.bool.constant", "arith.constant"},
    {"index.casts", "arith.index_cast"},
    {"index.castu", "arith.index_castui"},
    {"index.ceildivs", "arith.ceildivsi"},
    {"index.ceildivu", "arith.ceildivui"},
    {"index.constant", "arith.constant"},
    {"index.divs", "arith.divsi"},
    {"index.divu", "arith.divui"},
    {"index.floordivs", "arith.floordivsi"},
    {"index.maxs", "arith.maxsi"},
    {"index.maxu", "arith.maxui"},
    {"index.mins", "arith.minsi"},
    {"index.minu", "arith.minui"},
    {"index.mul", "arith.muli"},
    {"index.or", "arith.ori"},
    {"index.rems", "arith.remsi"},
    {"index.remu", "arith.remui"},
    {"index.shl", "arith.shli"},
    {"index.shrs", "arith.shrsi"},
    {"index.shru", "arith.shrui"},
    {"index.sub", "arith.subi"},
    {"index.xor", "arith.xori"},
};

LogicalResult rewriteFor(IreeVersion version, Operation *op) {
  for (auto [from, to] : kIndexOps)
    if (op->getName().getStringRef() == from)
      return success(renameOp(op, to));
  for (const Rewrite &rewrite : kRewrites)
    if (rewrite.releases.contains(version) &&
        llvm::is_contained(rewrite.ops, op->getName().getStringRef()))
      return rewrite.apply(op);
  return success();
}

} // namespace

llvm::Expected<std::string> writeForIree(ModuleOp program,
                                         IreeVersion version) {
  Program copy(program.clone());
  StringRef lacking;
  copy->walk([&](Operation *op) {
    if (failed(rewriteFor(version, op)))
      lacking = op->getName().getStringRef();
  });
  if (!lacking.empty())
    return makeError(Verdict::Unsupported,
                     llvm::formatv("IREE {0}.{1}.{2} has no form of this {3}",
                                   version.major, version.minor, version.patch,
                                   lacking));
  std::string text;
  llvm::raw_string_ostream os(text);
  // Releases differ in how they lay out an i1 in hexadecimal.
  copy->print(os, OpPrintingFlags().printLargeElementsAttrWithHex(-1));
  for (const Respelling &respelling : kRespellings)
    if (respelling.releases.contains(version))
      text = respell(text, respelling);
  return text;
}

} // namespace shapefuzz
