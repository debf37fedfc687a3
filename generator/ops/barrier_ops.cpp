// A launch whose threads pass values through memory, with the barriers that it
// needs and some more.

#include "generator/ops/arithmetic.h"
#include "generator/ops/indices.h"
#include "generator/ops/launches.h"
#include "generator/ops/ops.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// The buffers, one bit each, that threads may have used since the last
/// barrier. A thread writes only its own element, and reads any.
struct Pending {
  unsigned writes = 0;
  unsigned reads = 0;

  Pending operator|(Pending other) const {
    return {writes | other.writes, reads | other.reads};
  }
  bool operator==(const Pending &) const = default;
};

/// A memref whose last dim has an element for each thread.
struct View {
  Value memref;
  SmallVector<Value> leading;
  /// Those that it may stand for.
  unsigned buffers = 0;

  SmallVector<Value> at(Value thread) const {
    SmallVector<Value> indices = leading;
    indices.push_back(thread);
    return indices;
  }
};

class KernelWriter {
public:
  explicit KernelWriter(ProgramBuilder &b) : b(b) {}

  void write() {
    int64_t blocks = b.choose.between(1, 2);
    threads = b.choose.between(2, 6);
    trips = indexUpTo(b, 3);
    condition = drawCondition(b);
    Type type = b.getI32Type();
    Value result = addBuffer(b, {blocks, threads}, type);
    gpu::LaunchOp launch = buildLaunch(b, blocks, threads);
    ProgramBuilder::Scope scope(b, &launch.getBody().front());
    own = launch.getThreadIds().x;
    Value block = launch.getBlockIds().x;
    Value value = loadFrom(b, result, {block, own});
    for (int count = b.choose.pick({1, 2, 2, 3}); count > 0; --count) {
      unsigned bit = 1U << views.size();
      if (b.choose.chance(35)) {
        views.push_back({addBuffer(b, {blocks, threads}, type), {block}, bit});
        continue;
      }
      views.push_back({addWorkgroupBuffer(b, launch, threads, type), {}, bit});
      value = store(value, views.back());
    }
    storeTo(b, addStatements(value, b.choose.between(2, 5)), result,
            {block, own});
    gpu::TerminatorOp::create(b);
  }

private:
  void addBarrier() {
    gpu::BarrierOp::create(b);
    pending = {};
  }

  View drawView() {
    View view = b.choose.pick(views);
    auto type = cast<MemRefType>(view.memref.getType());
    View other = b.choose.pick(views);
    switch (b.choose.below(10)) {
    case 0: {
      Shape sizes(type.getRank(), ShapedType::kDynamic);
      view.memref = memref::CastOp::create(b, type.clone(sizes), view.memref);
      break;
    }
    case 1: {
      SmallVector<OpFoldResult> offsets(view.leading.begin(),
                                        view.leading.end());
      offsets.push_back(b.getIndexAttr(0));
      SmallVector<OpFoldResult> ones(type.getRank(), b.getIndexAttr(1));
      SmallVector<OpFoldResult> sizes = ones;
      sizes.back() = b.getIndexAttr(threads);
      view.memref =
          memref::SubViewOp::create(b, view.memref, offsets, sizes, ones);
      view.leading.assign(view.leading.size(), b.indexConstant(0));
      break;
    }
    case 2:
      if (other.memref.getType() == type) {
        view.memref =
            arith::SelectOp::create(b, condition, view.memref, other.memref);
        view.buffers |= other.buffers;
      }
      break;
    default:
      break;
    }
    return view;
  }

  Value store(Value value, const View &view) {
    if (pending.reads & view.buffers)
      addBarrier();
    pending.writes |= view.buffers;
    memref::StoreOp::create(b, value, view.memref, view.at(own));
    // The next store must change what it overwrites.
    return arith::AddIOp::create(b, value,
                                 b.constant(numberAttr(value.getType(), 7)));
  }

  Value load(Value value, const View &view) {
    if (pending.writes & view.buffers)
      addBarrier();
    pending.reads |= view.buffers;
    Value other = memref::LoadOp::create(
        b, view.memref, view.at(drawNeighbour(b, own, threads)));
    return arith::SubIOp::create(b, value, other);
  }

  Value addStatements(Value value, int64_t count) {
    for (; count > 0; --count) {
      int64_t kind = b.choose.below(depth < 2 ? 11 : 7);
      if (kind < 3)
        value = store(value, drawView());
      else if (kind < 6)
        value = load(value, drawView());
      else if (kind == 6)
        addBarrier();
      else
        value = kind < 9 ? addLoop(value) : addBranches(value);
    }
    return value;
  }

  Value addNested(Value value) {
    llvm::SaveAndRestore deeper(depth, depth + 1);
    return addStatements(value, b.choose.between(1, 3));
  }

  /// One trip, which leaves no more pending than `atStart`.
  Value addTrip(Value value, Pending atStart) {
    pending = atStart;
    value = addNested(value);
    if ((pending | atStart) != atStart)
      addBarrier();
    pending = atStart;
    return value;
  }

  Value addLoop(Value value) {
    Pending atStart = pending;
    atStart.writes |= b.choose.below(8);
    atStart.reads |= b.choose.below(8);
    int64_t kind = b.choose.below(5);
    if (kind == 4)
      return addWhile(value, atStart);
    Value zero = b.indexConstant(0);
    Value end = kind == 0 ? b.indexConstant(2) : trips;
    Operation *loop =
        kind == 3
            ? affine::AffineForOp::create(b, 0, 2, 1, value).getOperation()
            : scf::ForOp::create(b, zero, end, b.indexConstant(1), value);
    Block *body = &loop->getRegion(0).front();
    ProgramBuilder::Scope scope(b, body);
    Value next = addTrip(body->getArgument(1), atStart);
    if (kind == 3)
      affine::AffineYieldOp::create(b, next);
    else
      scf::YieldOp::create(b, next);
    return loop->getResult(0);
  }

  Value addWhile(Value value, Pending atStart) {
    Value inits[] = {value, b.indexConstant(0)};
    auto loop = scf::WhileOp::create(b, ValueRange(inits).getTypes(), inits,
                                     nullptr, nullptr);
    {
      ProgramBuilder::Scope scope(b, loop.getBeforeBody());
      Value goesOn = arith::CmpIOp::create(b, arith::CmpIPredicate::slt,
                                           loop.getBeforeArguments()[1], trips);
      scf::ConditionOp::create(b, goesOn, loop.getBeforeArguments());
    }
    ProgramBuilder::Scope scope(b, loop.getAfterBody());
    Value next = addTrip(loop.getAfterArguments()[0], atStart);
    Value counter = arith::AddIOp::create(b, loop.getAfterArguments()[1],
                                          b.indexConstant(1));
    scf::YieldOp::create(b, ValueRange{next, counter});
    return loop.getResult(0);
  }

  Value addBranches(Value value) {
    Type type = value.getType();
    Operation *op =
        b.choose.chance(20)
            ? scf::IndexSwitchOp::create(b, type, trips, ArrayRef<int64_t>(1),
                                         1)
                  .getOperation()
            : scf::IfOp::create(b, type, condition, /*withElseRegion=*/true);
    Pending before = pending;
    Pending after;
    for (Region &region : op->getRegions()) {
      ProgramBuilder::Scope scope(b, region.empty() ? &region.emplaceBlock()
                                                    : &region.front());
      pending = before;
      scf::YieldOp::create(b, b.choose.chance(35) ? value : addNested(value));
      after = after | pending;
    }
    pending = after;
    return op->getResult(0);
  }

  ProgramBuilder &b;
  int64_t threads = 0;
  /// Both are the same in all threads.
  Value trips;
  Value condition;
  Value own;
  SmallVector<View> views;
  Pending pending;
  int depth = 0;
};

} // namespace

void addBarriers(ProgramBuilder &b) { KernelWriter(b).write(); }

} // namespace shapefuzz
