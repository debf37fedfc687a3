#include "targets/iree/kernels/thread_values.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "targets/iree/kernels/interface.h"
#include "targets/iree/pass_log.h"
#include "targets/iree/syntax/replacing.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

constexpr StringLiteral kToLayout = "iree_vector_ext.to_layout";
constexpr StringLiteral kToWhole = "iree_vector_ext.to_simd";
enum Level : uint8_t { Subgroup, Batch, Outer, Thread, Element };
/// The first two say whose an element is, and the others where that has it.
constexpr Level kByOwner[] = {Subgroup, Thread, Batch, Outer, Element};

std::optional<VectorLayout> layoutOf(Operation *op) {
  auto attribute = op && isNamed(op, kToLayout)
                       ? op->getAttrOfType<OpaqueAttr>("layout")
                       : nullptr;
  auto type =
      attribute ? dyn_cast<VectorType>(op->getResult(0).getType()) : nullptr;
  if (!type || type.getRank() == 0)
    return std::nullopt;
  auto list = [&](StringRef key) {
    return numbersAfter(attribute.getAttrData(), key);
  };
  VectorLayout layout{{list("subgroup_tile"), list("batch_tile"),
                       list("outer_tile"), list("thread_tile"),
                       list("element_tile")},
                      list("subgroup_strides"),
                      list("thread_strides")};
  Shape sizes(type.getRank(), 1);
  for (const Shape &tile : layout.tiles)
    for (auto [size, factor] : llvm::zip(sizes, tile))
      size *= factor;
  return sizes == type.getShape() && layout.threadStrides.size() == sizes.size()
             ? std::optional(layout)
             : std::nullopt;
}

/// How many ids it takes to reach every tile.
int64_t spanOf(ArrayRef<int64_t> counts, ArrayRef<int64_t> strides) {
  int64_t last = 0;
  for (auto [count, stride] : llvm::zip(counts, strides))
    last += (count - 1) * stride;
  return last + 1;
}

Shape sizesAt(const VectorLayout &layout, ArrayRef<Level> levels) {
  Shape sizes;
  for (Level level : levels)
    llvm::append_range(sizes, layout.tiles[level]);
  return sizes;
}

/// From each dimension split into its levels, to the order of kByOwner.
Shape orderByOwner(const VectorLayout &layout) {
  Shape order;
  for (Level level : kByOwner)
    for (int64_t dim : llvm::seq(std::ssize(layout.threadStrides)))
      order.push_back(dim * std::ssize(kByOwner) + level);
  return order;
}

Value reshape(ImplicitLocOpBuilder &builder, Value vector,
              ArrayRef<int64_t> sizes) {
  return vector::ShapeCastOp::create(
      builder, VectorType::get(sizes, getElementTypeOrSelf(vector)), vector);
}

Value number(ImplicitLocOpBuilder &builder, int64_t value) {
  return arith::ConstantIndexOp::create(builder, value);
}

llvm::Error unknownLayout() {
  return unsupported(
      "no to_layout says how threads share an argument or a result");
}

} // namespace

VectorLayouts::VectorLayouts(func::FuncOp function) {
  for (Operation *op : opsNamed(function, kToLayout))
    if (std::optional<VectorLayout> layout = layoutOf(op)) {
      subgroups = std::max(
          subgroups, spanOf(layout->tiles[Subgroup], layout->subgroupStrides));
      lanes =
          std::max(lanes, spanOf(layout->tiles[Thread], layout->threadStrides));
    }
  for (BlockArgument argument : function.getArguments())
    if (auto layout = argument.hasOneUse() ? layoutOf(*argument.user_begin())
                                           : std::nullopt)
      arguments[argument.getArgNumber()] = *layout;
  for (OpOperand &result : function.front().back().getOpOperands())
    if (auto layout = layoutOf(result.get().getDefiningOp()))
      results[result.getOperandNumber()] = *layout;
}

Value ThreadValues::threadNumber(ImplicitLocOpBuilder &builder) const {
  Value linear = number(builder, 0);
  for (size_t axis = threads.size(); axis-- > 0;)
    linear = arith::AddIOp::create(
        builder,
        arith::MulIOp::create(builder, linear, number(builder, threads[axis])),
        gpu::ThreadIdOp::create(builder, static_cast<gpu::Dimension>(axis)));
  return linear;
}

SmallVector<Value> ThreadValues::placeOf(ImplicitLocOpBuilder &builder,
                                         const VectorLayout &layout) const {
  Value thread = threadNumber(builder);
  SmallVector<Value> place;
  auto add = [&](Value id, ArrayRef<int64_t> counts,
                 ArrayRef<int64_t> strides) {
    for (auto [count, stride] : llvm::zip(counts, strides))
      place.push_back(stride == 0
                          ? number(builder, 0)
                          : arith::RemUIOp::create(
                                builder,
                                arith::DivUIOp::create(builder, id,
                                                       number(builder, stride)),
                                number(builder, count)));
  };
  Value lanes = number(builder, waveSize);
  add(arith::DivUIOp::create(builder, thread, lanes), layout.tiles[Subgroup],
      layout.subgroupStrides);
  add(arith::RemUIOp::create(builder, thread, lanes), layout.tiles[Thread],
      layout.threadStrides);
  return place;
}

llvm::Error ThreadValues::store(ImplicitLocOpBuilder &builder, Value value,
                                ValueRange place, Shape places) {
  auto vector = dyn_cast<VectorType>(value.getType());
  if (!vector && !value.getType().isIntOrIndexOrFloat())
    return unsupported("threads return a tensor or a memref");
  SmallVector<Value> indices = place;
  if (vector)
    llvm::append_range(places, vector.getShape());
  indices.resize(places.size(), number(builder, 0));
  BlockArgument buffer = function.front().addArgument(
      MemRefType::get(places, getElementTypeOrSelf(value)), builder.getLoc());
  if (vector)
    vector::StoreOp::create(builder, value, buffer, indices);
  else
    memref::StoreOp::create(builder, value, buffer, indices);
  results.push_back({buffer});
  return llvm::Error::success();
}

llvm::Error ThreadValues::distribute(const VectorLayouts &layouts) {
  if (layouts.lanes > waveSize ||
      layouts.subgroups * waveSize > llvm::product_of(threads))
    return unsupported("a layout names more lanes or subgroups than there are");
  for (Operation *op : opsNamed(function, "iree_vector_ext.to_simt")) {
    auto argument = dyn_cast<BlockArgument>(op->getOperand(0));
    auto known = argument && argument.getOwner() == &function.front()
                     ? layouts.arguments.find(argument.getArgNumber())
                     : layouts.arguments.end();
    if (known == layouts.arguments.end() ||
        sizesAt(known->second, {Batch, Outer, Element}) !=
            cast<VectorType>(op->getResult(0).getType()).getShape())
      return unknownLayout();
    const VectorLayout &layout = known->second;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    Shape order = orderByOwner(layout);
    Value byOwner = vector::TransposeOp::create(
        builder,
        reshape(builder, argument,
                applyPermutation(ArrayRef(sizesAt(layout, kByOwner)),
                                 invertPermutationVector(order))),
        order);
    op->replaceAllUsesWith(vector::ExtractOp::create(
        builder, byOwner, getAsOpFoldResult(placeOf(builder, layout))));
    op->erase();
  }
  Operation *exit = &function.front().back();
  ImplicitLocOpBuilder builder(exit->getLoc(), exit);
  for (OpOperand &result : exit->getOpOperands()) {
    Operation *whole = result.get().getDefiningOp();
    if (!whole || !isNamed(whole, kToWhole)) {
      if (llvm::Error error = store(builder, result.get(), {}, {}))
        return error;
      continue;
    }
    auto known = layouts.results.find(result.getOperandNumber());
    if (known == layouts.results.end() ||
        sizesAt(known->second, {Batch, Outer, Element}) !=
            cast<VectorType>(whole->getOperand(0).getType()).getShape())
      return unknownLayout();
    const VectorLayout &layout = known->second;
    llvm::cantFail(store(builder, whole->getOperand(0),
                         placeOf(builder, layout),
                         sizesAt(layout, {Subgroup, Thread})));
    results.back().layout = layout;
    results.back().type = result.get().getType();
  }
  exit->setOperands({});
  for (Operation *op : opsNamed(function, kToWhole))
    if (op->use_empty())
      op->erase();
  return llvm::Error::success();
}

llvm::Error ThreadValues::keepApart() {
  if (function.getNumResults() == 0)
    return llvm::Error::success();
  Operation *exit = &function.front().back();
  ImplicitLocOpBuilder builder(exit->getLoc(), exit);
  for (Value result : exit->getOperands())
    if (llvm::Error error = store(builder, result, threadNumber(builder),
                                  {llvm::product_of(threads)}))
      return error;
  exit->setOperands({});
  return llvm::Error::success();
}

void ThreadValues::collect() {
  if (results.empty())
    return;
  Operation *exit = &function.front().back();
  SmallVector<Value> values;
  for (auto &[buffer, layout, type] : results) {
    auto builder =
        ImplicitLocOpBuilder::atBlockBegin(exit->getLoc(), &function.front());
    auto memory =
        memref::AllocOp::create(builder, cast<MemRefType>(buffer.getType()));
    buffer.replaceAllUsesWith(memory);
    function.front().eraseArgument(buffer.getArgNumber());
    Value &value = values.emplace_back(memory);
    if (!layout)
      continue;
    builder.setInsertionPoint(exit);
    MemRefType parts = memory.getType();
    value = vector::LoadOp::create(
        builder, VectorType::get(parts.getShape(), parts.getElementType()),
        memory, SmallVector<Value>(parts.getRank(), number(builder, 0)));
    value = vector::TransposeOp::create(
        builder, value, invertPermutationVector(orderByOwner(*layout)));
    value = reshape(builder, value, cast<VectorType>(type).getShape());
  }
  exit->setOperands(values);
  function.setType(FunctionType::get(function.getContext(),
                                     function.front().getArgumentTypes(),
                                     exit->getOperandTypes()));
}

} // namespace shapefuzz::iree
