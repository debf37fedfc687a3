#include "oracle/prover/encoding/encoder.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace shapefuzz::encoding {

static bool isSumOrProduct(AffineExpr expr) {
  return expr.getKind() == AffineExprKind::Add ||
         expr.getKind() == AffineExprKind::Mul;
}

std::string describe(Operation *op) {
  std::string text = "'" + op->getName().getStringRef().str() + "'";
  if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
    text += llvm::formatv(" at {0}:{1}:{2}", place.getFilename().getValue(),
                          place.getLine(), place.getColumn());
  return text;
}

void Encoder::fail(const Twine &reason) {
  if (!hasFailed())
    failure = (current ? describe(current) + ": " : "") + reason.str();
}

bool Encoder::enter(Operation *op) {
  current = op;
  if (!words.arena.spend())
    fail("the terms grew past the prover's limit");
  if (!llvm::all_of(op->getOperands(), [&](Value v) { return has(v); }))
    fail("an operand is used before it is defined");
  return !hasFailed();
}

void Encoder::encode(Operation *op) {
  llvm::SaveAndRestore outer(current);
  if (enter(op))
    OpRules::get().find(op)->encode(*this, op);
}

std::optional<SmallVector<Array, 1>>
Encoder::encodeBody(Block &block, ArrayRef<Array> arguments) {
  llvm::SaveAndRestore outer(current);
  for (auto [argument, array] : llvm::zip(block.getArguments(), arguments))
    bind(argument, array);
  for (Operation &op : block.without_terminator())
    encode(&op);
  if (!enter(block.getTerminator()))
    return std::nullopt;
  return llvm::map_to_vector<1>(block.getTerminator()->getOperands(),
                                [&](Value value) { return get(value); });
}

Term Encoder::index(OpFoldResult value) {
  if (auto attribute = dyn_cast<Attribute>(value))
    return number(cast<IntegerAttr>(attribute).getValue().getSExtValue());
  Scalar integer = scalar(cast<Value>(value));
  require(!integer.poison, "an index is poison");
  return integer.value;
}

Terms Encoder::indices(ArrayRef<OpFoldResult> values) {
  return llvm::map_to_vector<4>(values,
                                [&](OpFoldResult v) { return index(v); });
}

Terms Encoder::indices(ValueRange values) {
  return llvm::map_to_vector<4>(values, [&](Value v) { return index(v); });
}

Terms Encoder::numbers(ArrayRef<int64_t> values) {
  return llvm::map_to_vector<4>(values, [&](int64_t v) { return number(v); });
}

Terms Encoder::staticSizes(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? numbers(shaped.getShape()) : Terms{};
}

Term Encoder::evaluate(AffineExpr expr, unsigned dims, TermRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return number(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return operands[dim.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return operands[dims + symbol.getPosition()];
  auto binary = cast<AffineBinaryOpExpr>(expr);
  Term a = evaluate(binary.getLHS(), dims, operands);
  Term b = evaluate(binary.getRHS(), dims, operands);
  AffineExprKind kind = expr.getKind();
  if (isSumOrProduct(expr)) {
    Term result = kind == AffineExprKind::Add ? a + b : a * b;
    requireNoOverflow(result, /*isObservable=*/false);
    return result;
  }
  for (auto [side, value] :
       {std::pair(binary.getLHS(), a), std::pair(binary.getRHS(), b)})
    if (isSumOrProduct(side))
      requireNoOverflow(value, /*isObservable=*/true);
  require(isPositive(b), "a divisor is not positive");
  if (kind == AffineExprKind::Mod)
    return floorMod(a, b);
  return kind == AffineExprKind::FloorDiv ? floorDiv(a, b) : ceilDiv(a, b);
}

Terms Encoder::evaluate(AffineMap map, TermRange operands) {
  Terms results;
  for (AffineExpr expr : map.getResults()) {
    results.push_back(evaluate(expr, map.getNumDims(), operands));
    if (isSumOrProduct(expr))
      requireNoOverflow(results.back(), /*isObservable=*/true);
  }
  return results;
}

void Encoder::define(Value value, Array array) {
  Terms declared = staticSizes(value.getType());
  if (declared.size() != array.rank())
    return fail("the result has an unexpected rank");
  for (auto [size, actual] : llvm::zip(declared, array.sizes)) {
    if (size.is(ShapedType::kDynamic))
      size = actual;
    require(equal(size, actual), "a size differs from the static one");
  }
  if (declared != array.sizes) {
    Terms index = words.indexOf(declared);
    array = {declared, index, array.at(index), array.buffer};
  }
  limitSize(value.getType(), array.sizes);
  values[value] = std::move(array);
}

// Each dynamic size is bounded by itself, which keeps the facts linear. Once
// all are constants, as for a counterexample, that bounds their product.
void Encoder::limitSize(Type type, TermRange sizes) {
  auto shaped = dyn_cast<ShapedType>(type);
  if (role != Role::Before || !shaped || shaped.hasStaticShape())
    return;
  Int room = Vocabulary::kMaxElements;
  for (Term size : sizes)
    room /= std::max<Int>(size.constant().value_or(1), 1);
  assume(number(room > 0), Vocabulary::kSizeAssumption);
  for (Term size : sizes)
    if (!size.constant())
      assume(size <= number(room), Vocabulary::kSizeAssumption);
}

void Encoder::define(Value value, TermRange sizes,
                     function_ref<Scalar(TermRange)> elementAt) {
  define(value, words.makeArray(sizes, elementAt));
}

void Encoder::defineScalar(Value value, Scalar scalar) {
  bind(value, Vocabulary::makeScalar(scalar));
}

void Encoder::forbid(const Violation &violation, StringRef cause) {
  if (violation.possible.is(0))
    return;
  if (role != Role::Before)
    return ledger.forbid(violation.under(path), current, cause);
  Term fact = !(path && violation.exact);
  ledger.assume(fact->hasApply ? fact : fact && words.atLastValues(fact));
}

void Encoder::require(Term condition, StringRef cause) {
  for (Term part : conjunctsOf(condition))
    forbid(Violation::when(!part), cause);
}

void Encoder::requireSameSizes(TermRange a, TermRange b) {
  for (auto [x, y] : llvm::zip(a, b))
    require(equal(x, y), "the sizes of two operands differ");
}

void Encoder::assume(Term condition, const char *sentence) {
  for (Term part : conjunctsOf(condition))
    if (Term fact = !path || part; !fact.is(1) && !ledger.isAssumed(fact)) {
      words.noteAssumption(sentence);
      ledger.assume(fact);
    }
}

void Encoder::requireNoOverflow(Term value, bool isObservable) {
  Term fits = isWithin(value, Range::ofSigned(64));
  if (role == Role::AfterWithoutOverflow)
    assume(fits, "No affine expression of the second function overflows.");
  else if (role == Role::Before || isObservable)
    require(fits, "an affine expression overflows");
  else if (!fits.is(1))
    words.noteAssumption("A sum or product inside an affine expression of the "
                         "second function may wrap around if the whole fits.");
}

bool Encoder::proves(Term condition) {
  Term claim = !path || condition;
  return claim.is(1) || ledger.proves(claim);
}

} // namespace shapefuzz::encoding
