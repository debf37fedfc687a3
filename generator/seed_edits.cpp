#include "generator/seed_edits.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Dominance.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr int kAttempts = 6;
constexpr int64_t kSmallExtent = 16;

using Resize = function_ref<int64_t(int64_t)>;

/// Keeps the change if there was one and the program still verifies.
bool attempt(Program &program, function_ref<bool(ModuleOp)> change) {
  Program copy = program->clone();
  if (!change(*copy) || llvm::errorToBool(verifyProgram(*copy)))
    return false;
  program = std::move(copy);
  return true;
}

SmallVector<Type> typesIn(Operation *root) {
  SetVector<Type> types;
  root->walk([&](Operation *op) {
    types.insert_range(op->getOperandTypes());
    types.insert_range(op->getResultTypes());
  });
  return types.takeVector();
}

Shape extentsIn(Operation *root) {
  Shape extents;
  for (Type type : typesIn(root))
    if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
      llvm::copy_if(shaped.getShape(), std::back_inserter(extents),
                    [](int64_t extent) { return extent > 1; });
  return extents;
}

/// `value` as a constant of `type`; itself where that cannot be.
TypedAttr convert(TypedAttr value, Type type) {
  if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
    auto shaped = cast<ShapedType>(type);
    if (!dense.getElementType().isIntOrIndexOrFloat() || dense.empty() ||
        (!dense.isSplat() && shaped.getNumElements() > 4096))
      return value;
    SmallVector<Attribute> elements;
    for (int64_t i : llvm::seq(dense.isSplat() ? 1 : shaped.getNumElements()))
      elements.push_back(convert(dense.getValues<TypedAttr>()[i % dense.size()],
                                 shaped.getElementType()));
    return DenseElementsAttr::get(shaped, elements);
  }
  if (auto real = dyn_cast<FloatAttr>(value))
    return FloatAttr::get(type, real.getValueAsDouble());
  if (auto whole = dyn_cast<IntegerAttr>(value); whole && !type.isIndex())
    return IntegerAttr::get(
        type, whole.getValue().sextOrTrunc(type.getIntOrFloatBitWidth()));
  return value;
}

void replaceTypes(ModuleOp program, AttrTypeReplacer &replacer) {
  replacer.recursivelyReplaceElementsIn(program, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  for (auto function : program.getOps<func::FuncOp>())
    function.setType(replacer.replace(function.getFunctionType()));
  program.walk([](arith::ConstantOp op) {
    if (op.getValue().getType() != op.getType())
      op.setValueAttr(convert(op.getValue(), op.getType()));
  });
}

void resize(ModuleOp program, Resize resized) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](ShapedType type) -> Type {
    return type.hasRank()
               ? type.cloneWith(llvm::map_to_vector(type.getShape(), resized),
                                type.getElementType())
               : type;
  });
  replaceTypes(program, replacer);
  program.walk([&](Operation *op) {
    if (auto index = dyn_cast<arith::ConstantIndexOp>(op))
      index.setValueAttr(
          IntegerAttr::get(index.getType(), resized(index.value())));
    for (NamedAttribute named : op->getAttrDictionary())
      if (auto sizes = dyn_cast<DenseI64ArrayAttr>(named.getValue());
          sizes && named.getName().strref().starts_with("static"))
        op->setAttr(named.getName(),
                    DenseI64ArrayAttr::get(
                        op->getContext(),
                        llvm::map_to_vector(sizes.asArrayRef(), resized)));
  });
}

bool changeExtent(func::FuncOp function, Choices &choose) {
  Shape extents = extentsIn(function);
  if (extents.empty())
    return false;
  int64_t old = choose.pick(extents);
  int64_t other = choose.between(2, 9);
  int64_t chosen = choose.pick<int64_t>({1, 1, other, old - 1, old + 1, old / 2,
                                         old < kSmallExtent ? 2 * old : 1});
  resize(function->getParentOfType<ModuleOp>(),
         [&](int64_t extent) { return extent == old ? chosen : extent; });
  return chosen != old;
}

bool changeElementType(func::FuncOp function, Choices &choose) {
  Type chosen =
      drawScalarType(choose, ProgramLevel::Tensors, *function.getContext());
  SmallVector<Type> elements = llvm::filter_to_vector(
      llvm::map_range(typesIn(function),
                      [](Type type) { return getElementTypeOrSelf(type); }),
      [&](Type type) {
        return type != chosen && type.isSignlessIntOrFloat() &&
               !type.isInteger(1) && type.isInteger() == chosen.isInteger();
      });
  if (elements.empty())
    return false;
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [old = choose.pick(elements), chosen](Type type) -> std::optional<Type> {
        return type == old ? std::optional(chosen) : std::nullopt;
      });
  replaceTypes(function->getParentOfType<ModuleOp>(), replacer);
  return true;
}

bool reorderGeneric(func::FuncOp function, Choices &choose) {
  SmallVector<linalg::GenericOp> ops;
  function.walk([&](linalg::GenericOp op) {
    if (op.getNumLoops() > 1 && op.hasPureTensorSemantics())
      ops.push_back(op);
  });
  if (ops.empty())
    return false;
  linalg::GenericOp op = choose.pick(ops);
  Builder b(op);
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (choose.chance(50)) {
    AffineMap &map = maps[choose.below(maps.size())];
    SmallVector<AffineExpr> indices(map.getResults());
    choose.shuffle(indices);
    map = AffineMap::get(map.getNumDims(), map.getNumSymbols(), indices,
                         op.getContext());
  } else {
    Shape order = choose.permutation(op.getNumLoops());
    AffineMap oldLoops = AffineMap::getPermutationMap(
        ArrayRef(invertPermutationVector(order)), op.getContext());
    for (AffineMap &map : maps)
      map = map.compose(oldLoops);
    op.setIteratorTypesAttr(b.getArrayAttr(
        applyPermutation(op.getIteratorTypes().getValue(), order)));
  }
  ArrayAttr old = op.getIndexingMaps();
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  return op.getIndexingMaps() != old;
}

bool rewireOperand(func::FuncOp function, Choices &choose) {
  SmallVector<Value> values(function.getArguments());
  SmallVector<OpOperand *> uses;
  // Below the top, a value may be carried by a reduction or shared by threads.
  for (Operation &op : function.front()) {
    llvm::append_range(values, op.getResults());
    for (OpOperand &use : op.getOpOperands())
      if (isa<RankedTensorType, VectorType, IndexType>(use.get().getType()) &&
          op.getName().getDialectNamespace() != "bufferization")
        uses.push_back(&use);
  }
  if (uses.empty())
    return false;
  OpOperand &use = *choose.pick(uses);
  DominanceInfo dominance;
  llvm::erase_if(values, [&](Value value) {
    return value == use.get() || value.getType() != use.get().getType() ||
           !dominance.properlyDominates(value, use.getOwner());
  });
  if (!values.empty())
    use.set(choose.pick(values));
  return !values.empty();
}

} // namespace

void editSeed(Program &program, StringRef function, Choices &choose) {
  auto change = [&](ModuleOp copy) {
    return choose.pick({changeExtent, changeExtent, changeElementType,
                        reorderGeneric, rewireOperand})(
        copy.lookupSymbol<func::FuncOp>(function), choose);
  };
  for (int tries = 0; tries < kAttempts && !attempt(program, change);)
    ++tries;
}

void shrinkSeed(Program &program) {
  auto halve = [](ModuleOp copy) {
    Shape large = llvm::filter_to_vector<6>(
        extentsIn(copy), [](int64_t extent) { return extent > kSmallExtent; });
    resize(copy, [&](int64_t extent) {
      return llvm::is_contained(large, extent) ? (extent + 1) / 2 : extent;
    });
    return !large.empty();
  };
  while (attempt(program, halve))
    ;
}

SmallVector<Type> offeredBy(func::FuncOp function) {
  return llvm::filter_to_vector(function.getResultTypes(), [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    Type element = getElementTypeOrSelf(type);
    return tensor && tensor.hasStaticShape() && !tensor.getEncoding() &&
           tensor.getNumElements() > 0 &&
           (isa<Float32Type, Float16Type, BFloat16Type>(element) ||
            llvm::any_of(ArrayRef({8U, 16U, 32U, 64U}), [&](unsigned width) {
              return element.isSignlessInteger(width);
            }));
  });
}

void appendConsumer(func::FuncOp function, func::FuncOp consumer) {
  Operation *end = function.front().getTerminator();
  SmallVector<Value> unused(end->getOperands());
  IRMapping values;
  for (BlockArgument argument : consumer.getArguments()) {
    Value *given = llvm::find_if(unused, [&](Value value) {
      return value.getType() == argument.getType();
    });
    if (given == unused.end()) {
      values.map(argument, function.front().addArgument(argument.getType(),
                                                        argument.getLoc()));
    } else {
      values.map(argument, *given);
      unused.erase(given);
    }
  }
  OpBuilder builder(end);
  for (Operation &op : consumer.front().without_terminator())
    builder.clone(op, values);
  for (Value result : consumer.front().getTerminator()->getOperands())
    unused.push_back(values.lookup(result));
  end->setOperands(unused);
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(builder.getFunctionType(function.front().getArgumentTypes(),
                                           end->getOperandTypes()));
}

} // namespace shapefuzz
