#include "oracle/prover/encoding/scalar_functions.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/interpreter.h"

#include <limits>

using namespace mlir;

namespace shapefuzz::encoding {
namespace {

template <typename... Ops>
bool isOneOf(OperationName name) {
  return ((name.getTypeID() == TypeID::get<Ops>()) || ...);
}

bool canMakePoison(Operation *op) {
  if (auto flagged = dyn_cast<arith::ArithFastMathInterface>(op))
    if (arith::FastMathFlagsAttr flags = flagged.getFastMathFlagsAttr())
      return bitEnumContainsAny(flags.getValue(),
                                arith::FastMathFlags::nnan |
                                    arith::FastMathFlags::ninf);
  return !isa<FloatType>(getElementTypeOrSelf(op->getResult(0))) &&
         !isa<math::CountLeadingZerosOp, math::CountTrailingZerosOp,
              math::CtPopOp>(op);
}

/// The `e` for which `x op e` is exactly `x`.
std::optional<double> rightIdentity(OperationName name) {
  if (isOneOf<arith::AddFOp>(name))
    return -0.0;
  if (isOneOf<arith::SubFOp>(name))
    return 0.0;
  if (isOneOf<arith::MulFOp, arith::DivFOp>(name))
    return 1.0;
  if (isOneOf<arith::MaximumFOp>(name))
    return -std::numeric_limits<double>::infinity();
  if (isOneOf<arith::MinimumFOp>(name))
    return std::numeric_limits<double>::infinity();
  return std::nullopt;
}

TypedAttr attributeOf(Int value, Type type) {
  ElementType element = *ElementType::of(type);
  APInt bits(element.width, toBits(value, element));
  if (element.isFloat())
    return FloatAttr::get(type, APFloat(element.semantics(), bits));
  return IntegerAttr::get(type, bits);
}

} // namespace

Range rangeOf(ElementType type) {
  return type.width == 1 ? Range{0, 1} : Range::ofSigned(type.width);
}

Int fromBits(uint64_t bits, ElementType type) {
  return type.width == 1 ? Int{bits & 1} : logic::wrap(bits, type.width);
}

uint64_t toBits(Int value, ElementType type) {
  return static_cast<uint64_t>(value & (logic::powerOfTwo(type.width) - 1));
}

ScalarFunctions::ScalarFunctions(logic::Arena &arena, bool keepFloats)
    : arena(arena), keepFloats(keepFloats) {
  arena.fold = [this](Term applied) { return fold(applied); };
}

const ScalarFunctions::Function &ScalarFunctions::functionOf(Operation *op) {
  auto elementOf = [](Type type) { return getElementTypeOrSelf(type); };
  auto type = FunctionType::get(
      op->getContext(), llvm::map_to_vector(op->getOperandTypes(), elementOf),
      elementOf(op->getResult(0).getType()));
  DictionaryAttr attributes = op->getAttrDictionary();
  for (const Function &function : functions)
    if (function.name == op->getName() && function.type == type &&
        function.attributes == attributes)
      return function;
  functions.push_back(
      {op->getName(), attributes, type, arena.newSymbol(), arena.newSymbol()});
  if (isOneOf<arith::AddFOp, arith::MulFOp, arith::MaximumFOp,
              arith::MinimumFOp, arith::MaxNumFOp, arith::MinNumFOp>(
          op->getName()))
    arena.commutative.insert(functions.back().valueSymbol);
  return functions.back();
}

const ScalarFunctions::Function *ScalarFunctions::find(unsigned symbol) const {
  for (const Function &function : functions)
    if (function.valueSymbol == symbol || function.poisonSymbol == symbol)
      return &function;
  return nullptr;
}

Scalar ScalarFunctions::apply(Operation *op, ArrayRef<Scalar> operands) {
  const Function &function = functionOf(op);
  Terms arguments;
  Term poison = arena.number(0);
  for (const Scalar &operand : operands) {
    arguments.push_back(operand.value);
    poison = poison || operand.poison;
  }
  if (canMakePoison(op))
    poison = poison || arena.apply(function.poisonSymbol, arguments, {0, 1});
  Range range = rangeOf(*ElementType::of(function.type.getResult(0)));
  return {arena.apply(function.valueSymbol, arguments, range), poison};
}

std::optional<Term> ScalarFunctions::applyIdentity(const Function &function,
                                                   Term applied) {
  TermRange in = applied->operands;
  Type type = function.type.getResult(0);
  if (std::optional<double> identity = rightIdentity(function.name)) {
    ElementType element = *ElementType::of(type);
    Int bits = fromBits(element.fromDouble(*identity), element);
    if (in[1].is(bits))
      return in[0];
    if (in[0].is(bits) && arena.commutative.contains(function.valueSymbol))
      return in[1];
  }
  if (isOneOf<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
              arith::MinNumFOp>(function.name) &&
      in[0] == in[1])
    return in[0];
  const Function *inner = in.size() == 1 && in[0]->kind == logic::Kind::Apply
                              ? find(in[0]->symbol)
                              : nullptr;
  if (!inner || inner->type.getInput(0) != type)
    return std::nullopt;
  if ((isOneOf<arith::NegFOp>(function.name) && inner->name == function.name) ||
      (isOneOf<arith::TruncFOp>(function.name) &&
       isOneOf<arith::ExtFOp>(inner->name) &&
       inner->type.getResult(0) == function.type.getInput(0)))
    return in[0]->operands[0];
  return std::nullopt;
}

std::optional<Term> ScalarFunctions::fold(Term applied) {
  const Function *function = find(applied->symbol);
  if (!function)
    return std::nullopt;
  bool isValue = applied->symbol == function->valueSymbol;
  Type type = function->type.getResult(0);
  if (isValue)
    if (std::optional<Term> simpler = applyIdentity(*function, applied))
      return simpler;
  auto isConstant = [](Term term) { return term.constant().has_value(); };
  if (keepFloats ? isValue && isa<FloatType>(type)
                 : !llvm::all_of(applied->operands, isConstant))
    return std::nullopt;
  auto [entry, isNew] = folded.try_emplace(applied->id);
  if (!isNew)
    return entry->second;
  std::optional<Output> output = interpret(applied, type);
  if (!output || output->states[0] == ElementState::NotJudged)
    return std::nullopt;
  Int value = fromBits(output->tensor.elements[0], output->tensor.type);
  return entry->second = arena.number(
             isValue ? value : output->states[0] != ElementState::Defined);
}

Value ScalarFunctions::build(OpBuilder &builder, Term term, Type type,
                             llvm::DenseMap<unsigned, Value> &built) {
  Location location = builder.getUnknownLoc();
  if (std::optional<Int> value = term.constant())
    return arith::ConstantOp::create(builder, location,
                                     attributeOf(*value, type));
  const Function *function =
      term->kind == logic::Kind::Apply ? find(term->symbol) : nullptr;
  if (!function || function->type.getResult(0) != type)
    return {};
  if (Value known = built.lookup(term->id))
    return known;
  OperationState state(location, function->name);
  for (auto [operand, operandType] :
       llvm::zip(term->operands, function->type.getInputs())) {
    state.operands.push_back(build(builder, operand, operandType, built));
    if (!state.operands.back())
      return {};
  }
  state.addTypes(type);
  state.addAttributes(function->attributes.getValue());
  return built[term->id] = builder.create(state)->getResult(0);
}

std::optional<Output> ScalarFunctions::interpret(Term term, Type type) {
  constexpr uint64_t kCost = 100;
  if (!arena.spend(kCost))
    return std::nullopt;
  OpBuilder builder(type.getContext());
  OwningOpRef<func::FuncOp> function = func::FuncOp::create(
      builder.getUnknownLoc(), "element", builder.getFunctionType({}, type));
  builder.setInsertionPointToStart(function->addEntryBlock());
  llvm::DenseMap<unsigned, Value> built;
  Value result = build(builder, term, type, built);
  if (!result)
    return std::nullopt;
  func::ReturnOp::create(builder, builder.getUnknownLoc(), result);
  std::optional<Evaluation> evaluation =
      llvm::expectedToOptional(evaluate(*function, {}));
  if (!evaluation)
    return std::nullopt;
  return std::move(evaluation->results.front());
}

} // namespace shapefuzz::encoding
