#include "targets/iree/kernels/interface.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "oracle/interpreter/interpreter.h"
#include "oracle/iree_ops.h"
#include "targets/iree/syntax/replacing.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

constexpr StringLiteral kSubspan = "hal.interface.binding.subspan";
constexpr StringLiteral kConstant = "hal.interface.constant.load";

int64_t numberOf(Operation *op, StringRef attribute) {
  return op->getAttrOfType<IntegerAttr>(attribute).getInt();
}

/// Its offset in bytes, and its dynamic sizes.
SmallVector<Value> offsetAndSizesOf(Operation *subspan) {
  SmallVector<Value> values = subspan->getOperands();
  if (subspan->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")[0] ==
      0) {
    OpBuilder builder(subspan);
    values.insert(values.begin(), arith::ConstantIndexOp::create(
                                      builder, subspan->getLoc(), 0));
  }
  return values;
}

int64_t bytesOf(Type element) { return ElementType::of(element)->byteSize(); }

/// Null unless each element has its own bytes.
MemRefType typeOf(Operation *subspan) {
  auto type = dyn_cast<MemRefType>(subspan->getResult(0).getType());
  auto element = type ? ElementType::of(type.getElementType()) : std::nullopt;
  return element && (element->width == 1 ||
                     element->width == 8 * element->byteSize())
             ? type
             : nullptr;
}

void convertElements(OpBuilder &builder, Value from, Value to) {
  Type source = getElementTypeOrSelf(from);
  Type target = getElementTypeOrSelf(to);
  AffineMap same = builder.getMultiDimIdentityMap(1);
  linalg::GenericOp::create(
      builder, from.getLoc(), from, to, ArrayRef({same, same}),
      utils::IteratorType::parallel,
      [&](OpBuilder &body, Location at, ValueRange elements) {
        StringRef cast = source.isInteger(1)   ? "arith.extui"
                         : target.isInteger(1) ? "arith.trunci"
                                               : "arith.bitcast";
        linalg::YieldOp::create(
            body, at,
            body.create(at, body.getStringAttr(cast), elements.front(), target)
                ->getResults());
      });
}

/// A copy of `argument` in a type of the same size, as which later passes take
/// `i1` and `bf16`. It is copied back at the end.
Value shadowOf(func::FuncOp kernel, BlockArgument argument, Type type) {
  auto builder = OpBuilder::atBlockBegin(&kernel.front());
  Value shadow = memref::AllocOp::create(
      builder, kernel.getLoc(),
      MemRefType::get(cast<MemRefType>(argument.getType()).getShape(), type));
  convertElements(builder, argument, shadow);
  builder.setInsertionPoint(kernel.front().getTerminator());
  convertElements(builder, shadow, argument);
  return shadow;
}

/// Follows a push constant through the casts that unpack it.
int64_t makeUpConstant(Value value, int64_t size) {
  // Two in an f32, and in the half of it that is an f16 or a bf16.
  constexpr int64_t kFloat = 0x40004000;
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    if (isa<arith::ShLIOp>(user) ||
        (isNamed(user, kSubspan) && offsetAndSizesOf(user).front() == value))
      return 0;
    if (isa<arith::BitcastOp>(user))
      return kFloat;
    if (isa<CastOpInterface, arith::OrIOp>(user))
      return makeUpConstant(user->getResult(0), size);
    if (!isNamed(user, "util.assume.int"))
      continue;
    size = makeUpConstant(user->getResult(use.getOperandNumber()), size);
    for (auto [least, most, divisor] :
         assumptionsOn(user, use.getOperandNumber()))
      return std::min(most,
                      llvm::alignTo(std::max<uint64_t>(size, least), divisor));
    return size;
  }
  return size;
}

} // namespace

SmallVector<Operation *> opsNamed(Operation *root, StringRef name) {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isNamed(op, name))
      ops.push_back(op);
  });
  return ops;
}

llvm::Expected<Shape> computeIndices(ValueRange values,
                                     ArrayRef<int64_t> indices) {
  if (values.empty())
    return Shape();
  Location at = values.front().getLoc();
  OpBuilder builder(at.getContext());
  Program scratch = ModuleOp::create(at);
  builder.setInsertionPointToStart(scratch->getBody());
  auto function = func::FuncOp::create(
      builder, at, "indices", builder.getFunctionType({}, values.getTypes()));
  builder.setInsertionPointToStart(function.addEntryBlock());
  IRMapping copies;
  for (BlockArgument argument : values.front().getParentBlock()->getArguments())
    if (argument.getType().isIndex() && !indices.empty())
      copies.map(argument, arith::ConstantIndexOp::create(
                               builder, at, indices.consume_front())
                               .getResult());
  std::function<bool(Value)> copy = [&](Value value) {
    Operation *op = value.getDefiningOp();
    return copies.contains(value) ||
           (op && op->getNumRegions() == 0 && !isNamed(op, kSubspan) &&
            llvm::all_of(op->getOperands(), copy) &&
            builder.clone(*op, copies));
  };
  if (!llvm::all_of(values, copy))
    return unsupported("a size does not follow from the push constants");
  func::ReturnOp::create(builder, at,
                         llvm::map_to_vector(values, [&](Value value) {
                           return copies.lookup(value);
                         }));
  llvm::Expected<Evaluation> evaluation = evaluate(function, {});
  if (!evaluation)
    return evaluation.takeError();
  Shape numbers;
  for (const Output &result : evaluation->results) {
    if (result.states.front() != ElementState::Defined)
      return makeError(Verdict::UndefinedInput, "a size is poison");
    numbers.push_back(result.tensor.elements.front());
  }
  return numbers;
}

llvm::Error bindConstants(func::FuncOp kernel, ArrayRef<int64_t> constants) {
  for (Operation *load : opsNamed(kernel, kConstant)) {
    size_t ordinal = numberOf(load, "ordinal");
    Type type = load->getResult(0).getType();
    if (ordinal >= constants.size() || !type.isIntOrIndex())
      return unsupported("there is no push constant " + Twine(ordinal));
    IRRewriter rewriter(load);
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(
        load, rewriter.getIntegerAttr(type, constants[ordinal]));
  }
  return llvm::Error::success();
}

Shape makeUpConstants(func::FuncOp kernel, int64_t size) {
  Shape constants;
  for (Operation *load : opsNamed(kernel, kConstant)) {
    size_t ordinal = numberOf(load, "ordinal");
    constants.resize(std::max(constants.size(), ordinal + 1));
    auto allowed = load->getAttrOfType<ArrayAttr>("values");
    constants[ordinal] = allowed ? cast<IntegerAttr>(allowed[0]).getInt()
                                 : makeUpConstant(load->getResult(0), size);
  }
  return constants;
}

llvm::Expected<Shape> workloadOf(func::FuncOp kernel) {
  SmallVector<Value> values;
  OpBuilder builder = OpBuilder::atBlockBegin(&kernel.front());
  Value unused = arith::ConstantIndexOp::create(builder, kernel.getLoc(), 1);
  kernel.walk([&](Operation *op) {
    if (!op->getName().getStringRef().ends_with(".workload.ordinal"))
      return;
    size_t ordinal = numberOf(op, "ordinal");
    values.resize(std::max(values.size(), ordinal + 1), unused);
    values[ordinal] = op->getResult(0);
  });
  return computeIndices(values);
}

llvm::Expected<std::vector<KernelArgument>> argumentsOf(func::FuncOp kernel) {
  std::vector<KernelArgument> arguments;
  for (Operation *subspan : opsNamed(kernel, kSubspan)) {
    MemRefType type = typeOf(subspan);
    if (!type)
      return unsupported("a binding has packed or unknown elements");
    llvm::Expected<Shape> numbers = computeIndices(offsetAndSizesOf(subspan));
    if (!numbers)
      return numbers.takeError();
    ArrayRef<int64_t> dynamic = ArrayRef(*numbers).drop_front();
    Shape sizes(type.getShape());
    for (int64_t &size : sizes)
      if (ShapedType::isDynamic(size) && !dynamic.empty())
        size = dynamic.consume_front();
    std::optional<int64_t> count = countElements(sizes);
    if (!count)
      return unsupported("a binding is too large to run");
    KernelArgument seen{static_cast<unsigned>(numberOf(subspan, "binding")),
                        type.getElementType(), numbers->front(), *count};
    auto known = llvm::find_if(arguments, [&](const KernelArgument &argument) {
      return argument.binding == seen.binding && argument.type == seen.type;
    });
    if (known == arguments.end()) {
      arguments.push_back(seen);
      continue;
    }
    int64_t width = bytesOf(seen.type);
    int64_t end = std::max(known->start + known->count * width,
                           seen.start + seen.count * width);
    known->start = std::min(known->start, seen.start);
    known->count = (end - known->start) / width;
    if (!countElements(known->count))
      return unsupported("a binding is too large to run");
  }
  return arguments;
}

llvm::Error bindBuffers(func::FuncOp kernel,
                        ArrayRef<KernelArgument> arguments) {
  for (const KernelArgument &argument : arguments)
    kernel.front().addArgument(MemRefType::get(argument.count, argument.type),
                               kernel.getLoc());
  kernel.setType(FunctionType::get(kernel.getContext(),
                                   kernel.front().getArgumentTypes(), {}));
  llvm::SmallDenseMap<size_t, Value> shadows;
  for (Operation *subspan : opsNamed(kernel, kSubspan)) {
    MemRefType type = typeOf(subspan);
    if (!type)
      return unsupported("a binding has packed or unknown elements");
    Type element = type.getElementType();
    // Passes turn an i1 into an i8, and a bf16 into an i16.
    auto fitting =
        llvm::filter_to_vector(llvm::seq(arguments.size()), [&](size_t i) {
          Type first = arguments[i].type;
          return arguments[i].binding == numberOf(subspan, "binding") &&
                 (first == element ||
                  (first.isInteger(1) && element.isInteger(8)) ||
                  (first.isBF16() && element.isInteger(16)));
        });
    if (fitting.size() != 1)
      return unsupported("a binding is viewed as another type than at first");
    size_t number = fitting.front();
    Value buffer = kernel.getArgument(number);
    if (arguments[number].type != element) {
      Value &shadow = shadows[number];
      if (!shadow)
        shadow = shadowOf(kernel, kernel.getArgument(number), element);
      buffer = shadow;
    }
    SmallVector<Value> operands = offsetAndSizesOf(subspan);
    operands.insert(operands.begin(), buffer);
    IRRewriter rewriter(subspan);
    rewriter.replaceOp(
        subspan,
        rewriter.create(
            subspan->getLoc(), rewriter.getStringAttr(kSubspan), operands, type,
            rewriter.getNamedAttr(
                "start", rewriter.getIndexAttr(arguments[number].start))));
  }
  return llvm::Error::success();
}

} // namespace shapefuzz::iree
