#include "check/schedule_promises.h"

#include "check/extents.h"
#include "check/schedule_blame.h"
#include "core/verdict.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/TransformOps/LinalgTransformOps.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "oracle/interpreter/interpreter.h"

namespace shapefuzz {

using namespace mlir;

namespace {

constexpr StringLiteral kMark = "shapefuzz.promised";
constexpr StringLiteral kBroken = "the schedule breaks a precondition: ";
constexpr int64_t kNoLimit = ShapedType::kDynamic;

/// The transform is right if no loop of its target is longer than its limit.
struct Promise {
  SmallVector<int64_t> limits;
  bool bindsParallelLoops = true;
  StringRef breach;
  /// A dynamic extent must be its limit, and not below it either.
  bool isExact = false;
};

Promise keepsReductionsWhole(ArrayRef<int64_t> tileSizes,
                             ArrayRef<int64_t> threads = {}) {
  Promise promise{.bindsParallelLoops = false,
                  .breach = "it spreads a reduction over an scf.forall"};
  for (int64_t size : tileSizes)
    promise.limits.push_back(size > 0 ? size : kNoLimit);
  // Even a thread with an empty tile writes the result.
  for (int64_t count : threads)
    promise.limits.push_back(count > 1 ? 0 : kNoLimit);
  return promise;
}

/// The parameters and handles that give a transform its sizes.
ValueRange sizeOperandsOf(Operation *op) {
  if (auto tile = dyn_cast<transform::TileUsingForallOp>(op))
    return tile.getTileSizes().empty() ? tile.getNumThreads()
                                       : tile.getTileSizes();
  if (auto fuse = dyn_cast<transform::FuseOp>(op))
    return fuse.getTileSizes();
  if (auto pad = dyn_cast<transform::PadTilingInterfaceOp>(op))
    return pad.getPaddingSizes();
  return cast<transform::VectorizeOp>(op).getVectorSizes();
}

std::string markOfSize(size_t number) {
  return (kMark + "." + Twine(number)).str();
}

/// What a size operand stood for, from the marks on `target` and around it;
/// nothing if that is no constant.
std::optional<int64_t> findSize(Operation *target, size_t number) {
  std::string mark = markOfSize(number);
  if (auto parameter = target->getAttrOfType<IntegerAttr>(mark))
    return parameter.getValue().getSExtValue();
  std::set<std::optional<int64_t>> values;
  target->getParentOfType<ModuleOp>().walk([&](Operation *op) {
    if (op->hasAttrOfType<UnitAttr>(mark) && op->getNumResults() == 1)
      values.insert(getConstantIntValue(op->getResult(0)));
  });
  return values.size() == 1 ? *values.begin() : std::nullopt;
}

/// Without `target`, it only tells whether `op` makes a promise.
std::optional<Promise> promiseOf(Operation *op, Operation *target = nullptr) {
  auto sizes = [&](ArrayRef<int64_t> stated, int64_t strictest) {
    SmallVector<int64_t> all(stated);
    size_t number = 0;
    for (int64_t &size : all)
      if (target && ShapedType::isDynamic(size))
        size = findSize(target, number++).value_or(strictest);
    return all;
  };
  if (auto vectorize = dyn_cast<transform::VectorizeOp>(op);
      vectorize && !vectorize.getStaticVectorSizes().empty()) {
    bool isExact =
        vectorize.getAssumeDynamicDimsMatchVecSizes().value_or(false);
    return Promise{.limits = sizes(vectorize.getStaticVectorSizes(), 1),
                   .breach = isExact ? "an extent is not its vector size"
                                     : "an extent is above its vector size",
                   .isExact = isExact};
  }
  if (auto tile = dyn_cast<transform::TileUsingForallOp>(op))
    return keepsReductionsWhole(sizes(tile.getStaticTileSizes(), 1),
                                sizes(tile.getStaticNumThreads(), 2));
  if (auto fuse = dyn_cast<transform::FuseOp>(op); fuse && fuse.getUseForall())
    return keepsReductionsWhole(sizes(fuse.getStaticTileSizes(), 1));
  if (auto pad = dyn_cast<transform::PadTilingInterfaceOp>(op);
      pad && !pad.getPadToMultipleOf()) {
    Promise promise{.limits = sizes(pad.getStaticPaddingSizes(), 1),
                    .breach = "an extent is above its padded size"};
    llvm::replace(promise.limits, int64_t{0}, kNoLimit);
    return promise;
  }
  return std::nullopt;
}

SmallVector<Operation *> promisingOps(ModuleOp program) {
  SmallVector<Operation *> ops;
  program.walk([&](Operation *op) {
    if (promiseOf(op))
      ops.push_back(op);
  });
  return ops;
}

/// The value whose axes a transform's sizes follow, for an op without loops.
Value coveredBy(Operation *op) {
  if (isa<tensor::PadOp, linalg::PackOp>(op) && op->getNumResults() == 1)
    return op->getResult(0);
  return isa<tensor::InsertSliceOp, linalg::UnPackOp>(op) ? op->getOperand(0)
                                                          : nullptr;
}

/// Whether it added an assertion.
bool guard(Operation *op, const Promise &promise) {
  ImplicitLocOpBuilder builder(op->getLoc(), op->getContext());
  builder.setInsertionPointAfter(op);
  bool added = false;
  auto assume = [&](Value condition, StringRef breach) {
    cf::AssertOp::create(builder, condition, (kBroken + breach).str());
    added = true;
  };
  auto require = [&](Value value, unsigned axis, int64_t limit) {
    int64_t known = cast<ShapedType>(value.getType()).getDimSize(axis);
    if (limit == kNoLimit || (ShapedType::isStatic(known) && known <= limit))
      return;
    Value extent = createExtent(builder, value, axis);
    Value fits = arith::CmpIOp::create(
        builder,
        promise.isExact ? arith::CmpIPredicate::eq : arith::CmpIPredicate::sle,
        extent, arith::ConstantIndexOp::create(builder, limit));
    assume(fits, promise.breach);
  };
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    auto kinds = structured.getIteratorTypesArray();
    for (auto [operand, map] :
         llvm::zip(op->getOperands(), structured.getIndexingMapsArray()))
      for (auto [axis, expr] : llvm::enumerate(map.getResults()))
        if (auto loop = dyn_cast<AffineDimExpr>(expr);
            loop && loop.getPosition() < promise.limits.size() &&
            (promise.bindsParallelLoops ||
             kinds[loop.getPosition()] != utils::IteratorType::parallel))
          require(operand, axis, promise.limits[loop.getPosition()]);
  } else if (Value covered = coveredBy(op);
             covered && promise.bindsParallelLoops) {
    int64_t rank = cast<ShapedType>(covered.getType()).getRank();
    for (auto [axis, limit] : llvm::zip(llvm::seq(rank), promise.limits))
      require(covered, axis, limit);
    // For the other ops, the transform checks this itself.
    if (isa<tensor::InsertSliceOp>(op) && rank != std::ssize(promise.limits))
      assume(arith::ConstantOp::create(builder, builder.getBoolAttr(false)),
             "its vector sizes are not one for each axis");
  }
  return added;
}

/// Ends the schedule at `transform`, which only marks its targets instead.
void markTargets(ModuleOp program, const Step &step, Operation *transform) {
  OpBuilder builder(transform);
  for (auto [number, size] : llvm::enumerate(sizeOperandsOf(transform))) {
    bool isParameter =
        isa<transform::TransformParamTypeInterface>(size.getType());
    transform::AnnotateOp::create(builder, transform->getLoc(),
                                  isParameter ? transform->getOperand(0) : size,
                                  markOfSize(number),
                                  isParameter ? size : nullptr);
  }
  Operation *mark = transform::AnnotateOp::create(
      builder, transform->getLoc(), transform->getOperand(0), kMark, nullptr);
  Block *entry = findEntrySequence(program, step);
  if (Operation *last = entry->findAncestorOpInBlock(*mark);
      last && entry->getTerminator()->getNumOperands() == 0)
    while (last->getNextNode() != entry->getTerminator())
      entry->getTerminator()->getPrevNode()->erase();
  if (mark->getNextNode()->hasTrait<OpTrait::IsTerminator>())
    return;
  for (Value result : transform->getResults())
    result.replaceAllUsesWith(transform->getOperand(0));
  transform->erase();
}

} // namespace

SchedulePromises::SchedulePromises(const Workbench &bench, const Step &step,
                                   ModuleOp before) {
  if (!before || !findEntrySequence(before, step))
    return;
  for (auto [number, transform] : llvm::enumerate(promisingOps(before))) {
    Program program = before.clone();
    markTargets(*program, step, promisingOps(*program)[number]);
    if (llvm::errorToBool(verifyProgram(*program)))
      continue;
    program = applyStep(bench, step, std::move(program));
    if (!program)
      continue;
    bool mayBreak = false;
    program->walk([&](Operation *op) {
      mayBreak |= op->hasAttr(kMark) && guard(op, *promiseOf(transform, op));
    });
    if (mayBreak)
      guarded.push_back(std::move(program));
  }
}

std::optional<std::string>
SchedulePromises::brokenBy(StringRef function, const Inputs &inputs) const {
  for (const Program &program : guarded) {
    auto entry = lookupFunction(*program, function);
    std::string failure =
        entry ? toString(evaluate(entry, inputs).takeError()) : "";
    if (size_t start = failure.find(kBroken); start != std::string::npos)
      return failure.substr(start);
  }
  return std::nullopt;
}

} // namespace shapefuzz
