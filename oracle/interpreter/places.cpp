#include "oracle/interpreter/places.h"

#include "core/verdict.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/index_values.h"
#include "oracle/iree_ops.h"

namespace shapefuzz::interpreter {

using namespace mlir;
using llvm::Expected;

namespace {

constexpr StringRef kSubspan = "hal.interface.binding.subspan";

/// Each keeps the row-major order of its first operand.
constexpr StringRef kReshapes[] = {"flow.tensor.clone",
                                   "flow.tensor.reshape",
                                   "hal.tensor.export",
                                   "hal.tensor.import",
                                   "iree_codegen.load_from_buffer",
                                   "iree_encoding.set_encoding",
                                   "iree_encoding.unset_encoding",
                                   "amdgpu.fat_raw_buffer_cast",
                                   "memref.assume_alignment",
                                   "iree_tensor_ext.compute_barrier.end",
                                   "iree_tensor_ext.compute_barrier.start",
                                   "tensor.collapse_shape",
                                   "tensor.expand_shape",
                                   "util.optimization_barrier"};

StringRef nameOf(Operation *op) { return op->getName().getStringRef(); }
int64_t countOf(Value value) {
  return llvm::product_of(shapeOf(value), int64_t{1});
}

bool isStatic(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || shaped.hasStaticShape();
}

llvm::Error requireStatic(Operation *op) {
  if (llvm::all_of(op->getOperandTypes(), isStatic) &&
      llvm::all_of(op->getResultTypes(), isStatic))
    return llvm::Error::success();
  return makeError(Verdict::Unsupported, nameOf(op) + " has a dynamic shape");
}

/// A strided part of a whole. Dropping its unit dims changes no position.
struct Slice {
  Shape whole;
  Shape offsets;
  Shape sizes;
  Shape strides;

  int64_t toWhole(int64_t position) const {
    Shape point = coordinatesOf(position, sizes);
    for (auto [index, offset, stride] : llvm::zip(point, offsets, strides))
      index = offset + index * stride;
    return positionOf(point, whole);
  }

  std::optional<int64_t> toPart(int64_t position) const {
    if (position < 0 || position >= llvm::product_of(whole, int64_t{1}))
      return std::nullopt;
    Shape point = coordinatesOf(position, whole);
    for (auto [index, offset, size, stride] :
         llvm::zip(point, offsets, sizes, strides)) {
      if (index < offset || (index - offset) % stride != 0 ||
          (index - offset) / stride >= size)
        return std::nullopt;
      index = (index - offset) / stride;
    }
    return positionOf(point, sizes);
  }
};

/// From the op's attributes, and its last three groups of operands.
Expected<Slice> sliceOf(Operation *op, Value whole, Value part) {
  Slice slice{Shape(shapeOf(whole))};
  unsigned group =
      op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes").size() - 3;
  for (auto [name, list] : {std::pair("static_offsets", &slice.offsets),
                            {"static_sizes", &slice.sizes},
                            {"static_strides", &slice.strides}}) {
    Expected<Shape> dynamic = computeIndices(operandGroup(op, group++));
    if (!dynamic)
      return dynamic.takeError();
    ArrayRef<int64_t> rest = *dynamic;
    for (int64_t number :
         op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef())
      list->push_back(ShapedType::isDynamic(number) ? rest.consume_front()
                                                    : number);
  }
  for (auto [extent, offset, size, stride] :
       llvm::zip(slice.whole, slice.offsets, slice.sizes, slice.strides))
    if (stride < 1 || offset < 0 || offset + (size - 1) * stride >= extent)
      return makeError(Verdict::Unsupported,
                       nameOf(op) + " leaves its source, or runs backwards");
  if (llvm::product_of(slice.sizes, int64_t{1}) != countOf(part))
    return makeError(Verdict::Unsupported,
                     "the sizes of " + nameOf(op) + " contradict its type");
  return slice;
}

/// `part` where the slice is, and elsewhere what `other` says.
Placement overlay(const Slice &slice, Value part, const Placement &other) {
  return [=](int64_t position) {
    std::optional<int64_t> inside = slice.toPart(position);
    return inside ? Place{part, *inside} : other(position);
  };
}

Placement shifted(Value source, int64_t start = 0) {
  return [=](int64_t position) { return Place{source, start + position}; };
}

Slice boxIn(Value whole, ArrayRef<int64_t> offsets, Value part) {
  return {Shape(shapeOf(whole)), Shape(offsets), Shape(shapeOf(part)),
          Shape(offsets.size(), 1)};
}

Expected<int64_t> startOfSubspan(Operation *subspan) {
  Expected<Shape> offset = computeIndices(subspan->getOperand(1));
  if (!offset)
    return offset.takeError();
  return (offset->front() -
          subspan->getAttrOfType<IntegerAttr>("start").getInt()) *
         8 /
         ElementType::of(getElementTypeOrSelf(subspan->getResult(0)))
             ->packedWidth();
}

Placement placeConcat(tensor::ConcatOp op) {
  Placement all = shifted(op.getInputs().front());
  Shape offsets(op.getRank(), 0);
  for (Value input : op.getInputs()) {
    all = overlay(boxIn(op, offsets, input), input, all);
    offsets[op.getDim()] += shapeOf(input)[op.getDim()];
  }
  return all;
}

Placement placePack(linalg::PackOp op) {
  return [op](int64_t position) mutable {
    Shape packed = coordinatesOf(position, shapeOf(op->getResult(0)));
    ArrayRef<int64_t> shape = shapeOf(op.getSource());
    ArrayRef<int64_t> order = op.getOuterDimsPerm();
    Shape point(shape.size());
    for (size_t dim = 0; dim < shape.size(); ++dim)
      point[order.empty() ? dim : order[dim]] = packed[dim];
    for (auto [tile, dim] : llvm::enumerate(op.getInnerDimsPos())) {
      size_t inner = shape.size() + tile;
      point[dim] =
          point[dim] * shapeOf(op->getResult(0))[inner] + packed[inner];
      if (point[dim] >= shape[dim])
        return Place{op.getPaddingValue()};
    }
    return Place{op.getSource(), positionOf(point, shape)};
  };
}

Placement placeUnpack(linalg::UnPackOp op) {
  return [op](int64_t position) mutable {
    Shape point = coordinatesOf(position, shapeOf(op->getResult(0)));
    ArrayRef<int64_t> shape = shapeOf(op.getSource());
    ArrayRef<int64_t> order = op.getOuterDimsPerm();
    Shape packed(shape.size());
    for (auto [tile, dim] : llvm::enumerate(op.getInnerDimsPos())) {
      packed[point.size() + tile] = point[dim] % shape[point.size() + tile];
      point[dim] /= shape[point.size() + tile];
    }
    for (size_t dim = 0; dim < point.size(); ++dim)
      packed[dim] = point[order.empty() ? dim : order[dim]];
    return Place{op.getSource(), positionOf(packed, shape)};
  };
}

/// `flow.tensor.slice` and `update` move one contiguous run.
Expected<Placement> placeRun(Operation *op, bool updates) {
  Value whole = op->getOperand(0);
  Expected<Shape> point = computeIndices(operandGroup(op, 2));
  if (!point)
    return point.takeError();
  int64_t start = positionOf(*point, shapeOf(whole));
  if (!updates)
    return shifted(whole, start);
  Value part = operandGroup(op, 3).front();
  return overlay({{countOf(whole)}, {start}, {countOf(part)}, {1}}, part,
                 shifted(whole));
}

/// The block has the dispatch's arguments, and then its untied results.
BlockArgument bindingOf(OpResult result) {
  Operation *op = result.getOwner();
  auto ties = op->getAttrOfType<ArrayAttr>("tied_operands");
  int64_t next = std::ssize(operandGroup(op, 1));
  int64_t binding = 0;
  for (unsigned number = 0; number <= result.getResultNumber(); ++number) {
    int64_t tied = ties ? cast<IntegerAttr>(ties[number]).getInt() : -1;
    binding = tied < 0 ? next++ : tied;
  }
  return op->getRegion(0).getArgument(binding);
}

Expected<Placement> placeSlice(Operation *op, bool inserts) {
  Value whole = op->getOperand(inserts);
  Expected<Slice> slice =
      sliceOf(op, whole, inserts ? op->getOperand(0) : op->getResult(0));
  if (!slice)
    return slice.takeError();
  if (inserts)
    return overlay(*slice, op->getOperand(0), shifted(whole));
  return [whole, slice = *slice](int64_t position) {
    return Place{whole, slice.toWhole(position)};
  };
}

} // namespace

ArrayRef<int64_t> shapeOf(Value value) {
  auto type = dyn_cast<ShapedType>(value.getType());
  return type ? type.getShape() : ArrayRef<int64_t>();
}

int64_t positionOf(ArrayRef<int64_t> point, ArrayRef<int64_t> shape) {
  int64_t position = 0;
  for (auto [index, size] : llvm::zip(point, shape))
    position = position * size + index;
  return position;
}

Expected<Placement> findPlacement(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (nameOf(owner) == "flow.dispatch.workgroups" &&
        argument.getArgNumber() < operandGroup(owner, 1).size())
      return shifted(operandGroup(owner, 1)[argument.getArgNumber()]);
    return nullptr;
  }
  Operation *op = value.getDefiningOp();
  if (llvm::Error error = requireStatic(op))
    return error;
  StringRef name = nameOf(op);
  if (llvm::is_contained(kReshapes, name) || name == "flow.tensor.splat")
    return shifted(op->getOperand(cast<OpResult>(value).getResultNumber()));
  if (name == "flow.dispatch.workgroups")
    return findFinalPlacement(bindingOf(cast<OpResult>(value)));
  if (name == "flow.tensor.slice" || name == "flow.tensor.update")
    return placeRun(op, name == "flow.tensor.update");
  if (isa<tensor::ExtractSliceOp, tensor::InsertSliceOp>(op) ||
      name.ends_with(".dispatch.tensor.load"))
    return placeSlice(op, isa<tensor::InsertSliceOp>(op));
  if (name == kSubspan) {
    Expected<int64_t> start = startOfSubspan(op);
    if (!start)
      return start.takeError();
    return shifted(op->getOperand(0), *start);
  }
  if (auto pad = dyn_cast<tensor::PadOp>(op);
      pad && pad.getConstantPaddingValue() && pad.getLow().empty())
    return overlay(boxIn(pad, pad.getStaticLow(), pad.getSource()),
                   pad.getSource(), shifted(pad.getConstantPaddingValue()));
  return llvm::TypeSwitch<Operation *, Placement>(op)
      .Case(placeConcat)
      .Case(placePack)
      .Case(placeUnpack)
      .Default(nullptr);
}

Expected<std::vector<Store>> findStores(Block &dispatch) {
  std::vector<Store> stores;
  for (Operation &op : dispatch) {
    if (!nameOf(&op).ends_with(".dispatch.tensor.store")) {
      if (op.getNumResults() == 0 && &op != &dispatch.back())
        return makeError(Verdict::Unsupported,
                         "it writes its result with " + nameOf(&op));
      continue;
    }
    if (llvm::Error error = requireStatic(&op))
      return error;
    Value view = op.getOperand(1);
    Operation *subspan = view.getDefiningOp();
    if (subspan && nameOf(subspan) != kSubspan)
      return makeError(Verdict::Unsupported,
                       "it stores through " + nameOf(subspan));
    Expected<int64_t> start = subspan ? startOfSubspan(subspan) : 0;
    Expected<Slice> slice =
        start ? sliceOf(&op, view, op.getOperand(0)) : start.takeError();
    if (!slice)
      return slice.takeError();
    auto binding =
        dyn_cast<BlockArgument>(subspan ? subspan->getOperand(0) : view);
    stores.push_back({binding, op.getOperand(0),
                      [slice = *slice, start = *start](int64_t position) {
                        return start + slice.toWhole(position);
                      },
                      [slice = *slice, start = *start](int64_t position) {
                        return slice.toPart(position - start);
                      }});
  }
  return stores;
}

Expected<Placement> findFinalPlacement(BlockArgument binding) {
  Expected<std::vector<Store>> stores = findStores(*binding.getOwner());
  if (!stores)
    return stores.takeError();
  return [binding, stores = std::move(*stores)](int64_t position) {
    for (const Store &store : llvm::reverse(stores))
      if (std::optional<int64_t> inside =
              store.binding == binding ? store.toValue(position) : std::nullopt)
        return Place{store.value, *inside};
    return Place{binding, position};
  };
}

} // namespace shapefuzz::interpreter
