#include "targets/iree/kernels/interface.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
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

/// Null unless its elements fill their bytes.
MemRefType typeOf(Operation *subspan) {
  auto type = dyn_cast<MemRefType>(subspan->getResult(0).getType());
  auto element = type ? ElementType::of(type.getElementType()) : std::nullopt;
  return element && (element->width == 1 ||
                     element->width == element->packedWidth())
             ? type
             : nullptr;
}

void convertElements(OpBuilder &builder, Value from, Value to) {
  Type source = getElementTypeOrSelf(from);
  Type target = getElementTypeOrSelf(to);
  if (cast<MemRefType>(from.getType()).getShape() !=
      cast<MemRefType>(to.getType()).getShape()) {
    auto wholeOf = [](Value buffer) {
      return VectorType::get(cast<MemRefType>(buffer.getType()).getShape(),
                             getElementTypeOrSelf(buffer));
    };
    ImplicitLocOpBuilder at(from.getLoc(), builder);
    Value zero = arith::ConstantIndexOp::create(at, 0);
    vector::StoreOp::create(
        at,
        vector::BitCastOp::create(
            at, wholeOf(to),
            vector::LoadOp::create(at, wholeOf(from), from, zero)),
        to, zero);
    return;
  }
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

/// Later passes take an `i1`, a float that the chip lacks, and packed elements
/// as integers of whole bytes.
bool mayBeViewedAs(const KernelArgument &argument, Type type) {
  ElementType first = argument.element();
  if (first.packedWidth() < 8)
    return type.isInteger(first.width) ||
           (type.isInteger(8) && argument.count * first.width % 8 == 0);
  return type.isInteger(first.packedWidth());
}

/// A copy of `argument` in such a type. It is copied back at the end.
Value shadowOf(func::FuncOp kernel, BlockArgument argument, int64_t bits,
               Type type) {
  auto builder = OpBuilder::atBlockBegin(&kernel.front());
  Value shadow = memref::AllocOp::create(
      builder, kernel.getLoc(),
      MemRefType::get(bits / ElementType::of(type)->packedWidth(), type));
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
      return unsupported("a binding has elements of an odd width");
    llvm::Expected<Shape> numbers = computeIndices(offsetAndSizesOf(subspan));
    if (!numbers)
      return numbers.takeError();
    ArrayRef<int64_t> dynamic = ArrayRef(*numbers).drop_front();
    Shape sizes(type.getShape());
    for (int64_t &size : sizes)
      if (ShapedType::isDynamic(size) && !dynamic.empty())
        size = dynamic.consume_front();
    double count = 1;
    for (int64_t size : sizes)
      count *= static_cast<double>(size);
    if (count > 0x1p48 ||
        llvm::any_of(sizes, [](int64_t size) { return size < 0; }))
      return unsupported("a binding is too large to run");
    KernelArgument seen{static_cast<unsigned>(numberOf(subspan, "binding")),
                        type.getElementType(), numbers->front(),
                        static_cast<int64_t>(count)};
    auto known = llvm::find_if(arguments, [&](const KernelArgument &argument) {
      return argument.binding == seen.binding && argument.type == seen.type;
    });
    if (known == arguments.end()) {
      arguments.push_back(seen);
      continue;
    }
    int64_t end =
        std::max(known->start + known->bytes(), seen.start + seen.bytes());
    if (known->start != seen.start || known->count != seen.count) {
      known->start = std::min(known->start, seen.start);
      known->count = (end - known->start) * 8 / seen.element().packedWidth();
    }
  }
  return arguments;
}

llvm::Error bindBuffers(func::FuncOp kernel,
                        ArrayRef<KernelArgument> arguments) {
  size_t first = kernel.front().getNumArguments();
  for (const KernelArgument &argument : arguments)
    kernel.front().addArgument(MemRefType::get(argument.count, argument.type),
                               kernel.getLoc());
  kernel.setType(FunctionType::get(kernel.getContext(),
                                   kernel.front().getArgumentTypes(),
                                   kernel.getResultTypes()));
  llvm::SmallDenseMap<size_t, Value> shadows;
  for (Operation *subspan : opsNamed(kernel, kSubspan)) {
    MemRefType type = typeOf(subspan);
    if (!type)
      return unsupported("a binding has elements of an odd width");
    Type element = type.getElementType();
    auto fitting =
        llvm::filter_to_vector(llvm::seq(arguments.size()), [&](size_t i) {
          return arguments[i].binding == numberOf(subspan, "binding") &&
                 (arguments[i].type == element ||
                  mayBeViewedAs(arguments[i], element));
        });
    // Tensors of several types may share a binding, each in a part of its own.
    if (fitting.size() > 1)
      if (std::optional<Shape> offset = llvm::expectedToOptional(
              computeIndices(offsetAndSizesOf(subspan).front())))
        llvm::erase_if(fitting, [&](size_t i) {
          return offset->front() < arguments[i].start ||
                 offset->front() >= arguments[i].start + arguments[i].bytes();
        });
    if (fitting.size() != 1)
      return unsupported("a binding is viewed as another type than at first");
    size_t number = fitting.front();
    Value buffer = kernel.getArgument(first + number);
    if (arguments[number].type != element) {
      Value &shadow = shadows[number];
      if (!shadow)
        shadow = shadowOf(kernel, kernel.getArgument(first + number),
                          arguments[number].count *
                              arguments[number].element().packedWidth(),
                          element);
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
