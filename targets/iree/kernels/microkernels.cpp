#include "targets/iree/kernels/microkernels.h"

#include "core/tensor.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

constexpr StringLiteral kMmt4d = "iree_uk_mmt4d";
/// M, N and K in tiles, the same three of a tile, and flags.
constexpr size_t kNumbers = 7;
constexpr int64_t kAccumulates = 0x100;
/// The low byte of the flags names the types. These two have factors of bf16.
constexpr int64_t kBf16Types[] = {5, 6};

/// A pass stores each bf16 as an i16, and leaves the flags as they are.
void multiplyBf16Bits(OpBuilder &builder, Location at, ValueRange operands) {
  AffineExpr m, n, k, row, column, depth;
  bindDims(builder.getContext(), m, n, k, row, column, depth);
  SmallVector<SmallVector<AffineExpr, 4>> indices = {
      {m, k, row, depth}, {n, k, column, depth}, {m, n, row, column}};
  auto maps = AffineMap::inferFromExprList(indices, builder.getContext());
  using enum utils::IteratorType;
  linalg::GenericOp::create(
      builder, at, operands.drop_back(), operands.back(), maps,
      ArrayRef({parallel, parallel, reduction, parallel, parallel, reduction}),
      [&](OpBuilder &body, Location, ValueRange elements) {
        Type stored = elements.back().getType();
        Type sumType = stored.isInteger() ? body.getBF16Type() : stored;
        auto reals = llvm::map_to_vector(elements, [&](Value element) {
          if (element.getType().isInteger())
            element =
                arith::BitcastOp::create(body, at, body.getBF16Type(), element);
          return convertScalarToDtype(body, at, element, sumType,
                                      /*isUnsignedCast=*/false);
        });
        Value sum = arith::AddFOp::create(
            body, at, reals[2],
            arith::MulFOp::create(body, at, reals[0], reals[1]));
        linalg::YieldOp::create(
            body, at,
            arith::BitcastOp::create(body, at, stored, sum).getResult());
      });
}

/// The operands are the two factors and the output. Gives the output's tensor,
/// if it is one, and a status.
SmallVector<Value> multiply(OpBuilder &builder, SmallVector<Value> operands,
                            int64_t flags) {
  Value &output = operands.back();
  Location at = output.getLoc();
  bool isTensor = isa<TensorType>(output.getType());
  if (!(flags & kAccumulates)) {
    Value zero = arith::ConstantOp::create(
        builder, at, builder.getZeroAttr(getElementTypeOrSelf(output)));
    auto fill = linalg::FillOp::create(builder, at, zero, output);
    if (isTensor)
      output = fill.getResult(0);
  }
  SmallVector<Value> results;
  if (!isTensor && llvm::is_contained(kBf16Types, flags & 0xff) &&
      getElementTypeOrSelf(operands.front()).isInteger())
    multiplyBf16Bits(builder, at, operands);
  else
    results = linalg::Mmt4DOp::create(builder, at,
                                      ArrayRef(operands).drop_back(), output)
                  .getResults();
  results.push_back(arith::ConstantIntOp::create(builder, at, 0, 32));
  return results;
}

/// A call gets a base, an offset and the outermost stride of each operand, and
/// takes the rest of it to be contiguous.
SmallVector<Value> viewsOf(OpBuilder &builder, func::CallOp call) {
  constexpr int64_t kAny = ShapedType::kDynamic;
  constexpr std::array<std::array<unsigned, 4>, 3> kShapes = {
      {{0, 2, 3, 5}, {1, 2, 4, 5}, {0, 1, 3, 4}}};
  Location at = call.getLoc();
  ValueRange numbers = call.getOperands().take_back(kNumbers);
  SmallVector<Value> views;
  for (auto [operand, shape] : llvm::enumerate(kShapes)) {
    ValueRange given = call.getOperands().slice(3 * operand, 3);
    auto sizes = llvm::map_to_vector(shape, [&](unsigned number) {
      return getValueOrCreateCastToIndexLike(
          builder, at, builder.getIndexType(), numbers[number]);
    });
    SmallVector<Value> strides = {
        given[2], arith::MulIOp::create(builder, at, sizes[2], sizes[3]),
        sizes[3], arith::ConstantIndexOp::create(builder, at, 1)};
    auto base = cast<MemRefType>(given[0].getType());
    Shape unknown(4, kAny);
    views.push_back(memref::ReinterpretCastOp::create(
        builder, at,
        MemRefType::get(unknown, base.getElementType(),
                        StridedLayoutAttr::get(at.getContext(), kAny, unknown),
                        base.getMemorySpace()),
        given[0], given[1], sizes, strides));
  }
  return views;
}

void replace(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  auto name = op->getAttrOfType<StringAttr>("u_kernel_fn_name");
  if ((call ? call.getCallee() != kMmt4d : !name || name != kMmt4d) ||
      op->getNumOperands() != (call ? 9 : 3) + kNumbers)
    return;
  std::optional<int64_t> flags = getConstantIntValue(op->getOperands().back());
  // Only the flags say whether integers of four bits are signed.
  if (!flags || getElementTypeOrSelf(op->getOperand(call ? 3 : 1)).isInteger(4))
    return;
  IRRewriter rewriter(op);
  SmallVector<Value> results =
      multiply(rewriter,
               call ? viewsOf(rewriter, call)
                    : SmallVector<Value>(op->getOperands().drop_back(kNumbers)),
               *flags);
  rewriter.replaceOp(op, ArrayRef(results).take_front(op->getNumResults()));
}

} // namespace

void replaceMicrokernels(func::FuncOp kernel) {
  kernel.getContext()
      ->loadDialect<linalg::LinalgDialect, memref::MemRefDialect>();
  kernel.walk(replace);
}

} // namespace shapefuzz::iree
