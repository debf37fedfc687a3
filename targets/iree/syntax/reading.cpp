#include "core/verdict.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/interpreter/attention.h"
#include "targets/iree/syntax/fences.h"
#include "targets/iree/syntax/replacing.h"
#include "targets/iree/syntax/syntax.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The text of an IREE type without its dialect, as "buffer_view".
StringRef foreignTextOf(Type type) {
  auto opaque = dyn_cast<OpaqueType>(type);
  return opaque ? opaque.getTypeData() : "";
}

/// The shape and element type of the first tensor type in `text`. An encoding
/// is left out, as it may name aliases. Null if there is none.
RankedTensorType firstTensorTypeIn(StringRef text, MLIRContext *context) {
  StringRef inside = text.split("tensor<").second.take_until(
      [](char c) { return c == ',' || c == '>'; });
  return dyn_cast_if_present<RankedTensorType>(
      parseType(("tensor<" + inside + ">").str(), context));
}

const std::pair<StringRef, StringRef> kRenamedOps[] = {
    {"tensor.pack", "linalg.pack"},
    {"tensor.unpack", "linalg.unpack"},
    {"util.call", "func.call"},
    {"util.func", "func.func"},
    {"vector.splat", "vector.broadcast"},
    {"vector.warp_execute_on_lane_0", "gpu.warp_execute_on_lane_0"},
};

/// Named matmuls that MLIR has dropped, with the loops that index each operand.
const std::pair<StringRef, std::vector<std::vector<unsigned>>>
    kDroppedMatmuls[] = {
        {"linalg.matmul_transpose_a", {{2, 0}, {2, 1}, {0, 1}}},
        {"linalg.matmul_transpose_b", {{0, 2}, {1, 2}, {0, 1}}},
        {"linalg.batch_matmul_transpose_a", {{0, 3, 1}, {0, 3, 2}, {0, 1, 2}}},
        {"linalg.batch_matmul_transpose_b", {{0, 1, 3}, {0, 2, 3}, {0, 1, 2}}},
};

/// The indexing maps of a structured op that MLIR has dropped; else none.
SmallVector<AffineMap> mapsOfDropped(Operation *op) {
  SmallVector<AffineMap> maps;
  for (const auto &[name, operands] : kDroppedMatmuls)
    if (isNamed(op, name))
      for (const std::vector<unsigned> &loops : operands)
        maps.push_back(AffineMap::getMultiDimMapWithTargets(
            loops.size() + 1, loops, op->getContext()));
  if (isNamed(op, "linalg.elemwise_unary") ||
      isNamed(op, "linalg.elemwise_binary")) {
    unsigned rank =
        cast<ShapedType>(op->getOperands().back().getType()).getRank();
    for (Type type : op->getOperandTypes()) {
      auto shaped = dyn_cast<ShapedType>(type);
      maps.push_back(AffineMap::getMinorIdentityMap(
          rank, shaped ? shaped.getRank() : 0, op->getContext()));
    }
  }
  return maps;
}

/// Those ops had any integer as their position, or none for rank 0.
void replaceElementAccess(Operation *op) {
  IRRewriter rewriter(op);
  bool inserts = isNamed(op, "vector.insertelement");
  SmallVector<OpFoldResult> position;
  for (Value index : op->getOperands().drop_front(1 + inserts))
    position.push_back(getValueOrCreateCastToIndexLike(
        rewriter, op->getLoc(), rewriter.getIndexType(), index));
  if (inserts)
    rewriter.replaceOpWithNewOp<vector::InsertOp>(op, op->getOperand(0),
                                                  op->getOperand(1), position);
  else
    rewriter.replaceOpWithNewOp<vector::ExtractOp>(op, op->getOperand(0),
                                                   position);
}

/// The linked MLIR allows only inserts at the end of an `scf.forall`.
void insertResultOf(Operation *update, scf::InParallelOp end) {
  OpBuilder builder(end);
  Location at = update->getLoc();
  Value target = update->getOperands().drop_back().back();
  OperationState state(at, update->getName(), update->getOperands(),
                       target.getType(), update->getAttrs());
  state.propertiesAttr = update->getPropertiesAsAttribute();
  Value whole = builder.create(state)->getResult(0);
  SmallVector<OpFoldResult> sizes = tensor::getMixedSizes(builder, at, target);
  builder.setInsertionPoint(update);
  tensor::ParallelInsertSliceOp::create(
      builder, at, whole, target,
      SmallVector<OpFoldResult>(sizes.size(), builder.getIndexAttr(0)), sizes,
      SmallVector<OpFoldResult>(sizes.size(), builder.getIndexAttr(1)));
  update->erase();
}

/// Gives an op that the linked MLIR knows in another form that form.
void modernize(Operation *op) {
  if (auto map = dyn_cast<linalg::MapOp>(op);
      map && map.getMapper().getNumArguments() < op->getNumOperands())
    map.getMapper().addArgument(map.getInit().getType().getElementType(),
                                op->getLoc());
  // IREE's mappings say where iterations run, and not what they do.
  if (auto forall = dyn_cast<scf::ForallOp>(op);
      forall && forall.getMapping() &&
      llvm::any_of(*forall.getMapping(), llvm::IsaPred<OpaqueAttr>))
    forall.removeMappingAttr();
  // It had only this size.
  if (isNamed(op, "amdgpu.wmma") && !op->getAttr("k"))
    for (StringRef size : {"m", "n", "k"})
      op->setAttr(size, Builder(op->getContext()).getI32IntegerAttr(16));
  if (isa<memref::AssumeAlignmentOp>(op) && op->getNumResults() == 0)
    return op->erase();
  if (op->isRegistered())
    return;
  if (isNamed(op, "vector.extractelement") ||
      isNamed(op, "vector.insertelement"))
    return replaceElementAccess(op);
  if (auto end = dyn_cast<scf::InParallelOp>(op->getParentOp());
      end && isNamed(op, "iree_gpu.coalesced_gather_dma"))
    return insertResultOf(op, end);
  if (op->getName().getStringRef().ends_with("attention"))
    return replaceAttention(op);
  if (SmallVector<AffineMap> maps = mapsOfDropped(op); !maps.empty())
    return replaceByGeneric(op, maps);
  if (isNamed(op, "util.return") &&
      !isNamed(op->getParentOp(), "util.initializer")) {
    renameOp(op, "func.return");
    return;
  }
  for (auto [from, to] : kRenamedOps)
    if (isNamed(op, from)) {
      renameOp(op, to);
      return;
    }
}

/// Turns a call of an outlined dispatch back into one that holds its body. It
/// leaves alone one whose code is anything but a function.
void inlineDispatch(Operation *dispatch, ModuleOp module) {
  auto entry = cast<SymbolRefAttr>(
      dispatch->getAttrOfType<ArrayAttr>("entry_points")[0]);
  Operation *executable = module.lookupSymbol(entry.getRootReference());
  if (!executable || !isNamed(executable, "flow.executable"))
    return;
  FlatSymbolRefAttr name;
  for (Operation &op : executable->getRegion(0).front())
    if (op.getAttr("sym_name") == entry.getLeafReference())
      name = op.getAttrOfType<FlatSymbolRefAttr>("function_ref");
  auto inner = executable->getRegion(0).getOps<ModuleOp>();
  auto function = name && !inner.empty()
                      ? (*inner.begin()).lookupSymbol<func::FuncOp>(name)
                      : nullptr;
  if (!function || function.isExternal())
    return;
  Region &body =
      renameOp(dispatch, "flow.dispatch.workgroups", /*extraRegions=*/1)
          ->getRegion(0);
  IRMapping mapping;
  function.getBody().cloneInto(&body, mapping);
  body.walk([](func::ReturnOp op) { renameOp(op, "flow.return"); });
}

/// Flattens an entry point's call, and a dispatch region. The prover pairs ops
/// one to one, and would not look for them a level down.
void inlineWrappers(Operation *op) {
  OpBuilder builder(op);
  SmallVector<Value> results;
  if (auto call = dyn_cast<func::CallOp>(op);
      call && op->getParentOp()->hasAttr("iree.abi.stub")) {
    auto callee = op->getParentOfType<ModuleOp>().lookupSymbol<func::FuncOp>(
        call.getCalleeAttr());
    if (!callee || !callee.getBody().hasOneBlock() ||
        callee == op->getParentOp())
      return;
    results = inlineBody(builder, callee.front(), call.getOperands());
  } else if (isNamed(op, "flow.dispatch.region") &&
             op->getRegion(0).hasOneBlock()) {
    results = inlineBody(builder, op->getRegion(0).front(), {});
    // The sizes that it states for its results must still be right.
    ValueRange dims = op->getOperands();
    for (Value &result : results)
      if (auto type = dyn_cast<RankedTensorType>(result.getType());
          type && !type.hasStaticShape()) {
        SmallVector<Value> operands = {result};
        llvm::append_range(operands, dims.take_front(type.getNumDynamicDims()));
        dims = dims.drop_front(operands.size() - 1);
        result = builder
                     .create(op->getLoc(),
                             builder.getStringAttr("flow.tensor.tie_shape"),
                             operands, type)
                     ->getResult(0);
      }
  } else {
    return;
  }
  op->replaceAllUsesWith(results);
  op->erase();
}

/// No result depends on the region that counts a dispatch's workgroups.
void dropWorkgroupCount(Operation *op) {
  if (isNamed(op, "flow.dispatch.workgroups") ||
      isNamed(op, "flow.dispatch.region"))
    for (Region &count : op->getRegions().drop_front())
      count.getBlocks().clear();
}

void makeDispatchTensorsMemRefs(Block *block) {
  auto retype = [](Value value) {
    StringRef text = foreignTextOf(value.getType());
    if (text.consume_front("dispatch.tensor<"))
      if (RankedTensorType type = firstTensorTypeIn(text, value.getContext()))
        value.setType(MemRefType::get(type.getShape(), type.getElementType()));
  };
  llvm::for_each(block->getArguments(), retype);
  for (Operation &op : *block)
    llvm::for_each(op.getResults(), retype);
}

/// A buffer view has the shape that the ABI declares, and the signless elements
/// of the tensor inside the function.
Type viewType(Operation *op, StringRef declared, Value tensor) {
  return cast<ShapedType>(op->getAttrOfType<TypeAttr>(declared).getValue())
      .clone(getElementTypeOrSelf(tensor));
}

/// The tensor type that a buffer view argument stands for, or null.
Type typeOfView(func::FuncOp function, BlockArgument view) {
  for (Operation *user : view.getUsers()) {
    if (isNamed(user, "hal.tensor.import"))
      return viewType(user, "target_encoding", user->getResult(0));
    if (isNamed(user, "stream.tensor.import"))
      return user->getAttrOfType<TypeAttr>("result_encoding").getValue();
  }
  // An argument that nothing reads is left only in the reflection text, which
  // is like "sync func @f(%a: tensor<2xf32>, %b: i32) -> (...)".
  auto reflection = function->getAttrOfType<DictionaryAttr>("iree.reflection");
  auto declaration = reflection
                         ? reflection.getAs<StringAttr>("iree.abi.declaration")
                         : nullptr;
  StringRef rest = declaration ? declaration.getValue() : "";
  for (unsigned number = 0; number <= view.getArgNumber(); ++number)
    rest = rest.split('%').second;
  return firstTensorTypeIn(rest, function.getContext());
}

/// Makes buffer views tensors, and the signature fit the body.
void adaptSignature(func::FuncOp function) {
  if (function.isExternal())
    return;
  for (BlockArgument argument : function.getArguments())
    if (foreignTextOf(argument.getType()) == "buffer_view")
      if (Type type = typeOfView(function, argument))
        argument.setType(type);
  TypeRange results = function.getResultTypes();
  function.walk([&](Operation *op) {
    if (isNamed(op, "hal.tensor.export"))
      op->getResult(0).setType(
          viewType(op, "source_encoding", op->getOperand(0)));
    else if (isNamed(op, "stream.tensor.export"))
      op->getResult(0).setType(
          op->getAttrOfType<TypeAttr>("source_encoding").getValue());
    else if (isa<func::ReturnOp>(op))
      results = op->getOperandTypes();
  });
  function.setType(FunctionType::get(
      function.getContext(), function.front().getArgumentTypes(), results));
}

/// The release has verified its dump. The rules on the sizes and types of these
/// ops differ from one MLIR to the next, and the interpreter checks all that
/// matters of them as it runs.
bool hasShiftingRules(Operation *op) {
  return isa<linalg::LinalgOp, linalg::PackOp, linalg::UnPackOp,
             OffsetSizeAndStrideOpInterface, tensor::ExpandShapeOp,
             tensor::CollapseShapeOp, tensor::PadOp, tensor::ConcatOp,
             memref::ExpandShapeOp, memref::CollapseShapeOp>(op) ||
         isNamed(op, "amdgpu.fat_raw_buffer_cast");
}

/// Whether the linked MLIR's accessors fit the op.
WalkResult checkForm(Operation *op) {
  if (hasShiftingRules(op) || succeeded(op->getName().verifyInvariants(op)))
    return WalkResult::advance();
  return WalkResult::interrupt();
}

} // namespace

llvm::Error adaptIreeDump(ModuleOp program) {
  // Types that cannot be converted leave their errors here.
  DiagnosticLog ignored(*program.getContext());
  // Constant evaluation compiles an inner module, which no function can call.
  for (ModuleOp inner : llvm::make_early_inc_range(program.getOps<ModuleOp>()))
    inner.erase();
  program.walk(modernize);
  removeFences(program);
  program.walk([&](Operation *op) {
    if (isNamed(op, "flow.dispatch"))
      inlineDispatch(op, program);
  });
  program.walk(dropWorkgroupCount);
  program.walk(inlineWrappers);
  program.walk(makeDispatchTensorsMemRefs);
  for (Operation &op : llvm::make_early_inc_range(*program.getBody())) {
    if (auto function = dyn_cast<func::FuncOp>(op))
      adaptSignature(function);
    else if (isNamed(&op, "flow.executable"))
      op.erase();
    else if (!isNamed(&op, "util.global") &&
             !isNamed(&op, "util.initializer") && !op.isRegistered())
      return makeError(Verdict::Unsupported, "cannot read the compiler's " +
                                                 op.getName().getStringRef());
  }
  DiagnosticLog log(*program.getContext());
  if (program.walk(checkForm).wasInterrupted())
    return makeError(Verdict::Unsupported,
                     "cannot read the compiler's IR: " + log.firstError());
  return llvm::Error::success();
}

llvm::Expected<Program> readIreeDump(StringRef genericText,
                                     MLIRContext &context) {
  AnyDialect anyDialect(context);
  llvm::Expected<Program> program = parseIreeDump(genericText, context);
  if (program)
    if (llvm::Error error = adaptIreeDump(**program))
      return error;
  return program;
}

} // namespace shapefuzz
