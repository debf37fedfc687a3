#include "oracle/prover/pairing.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/TypeUtilities.h"
#include "oracle/effects.h"
#include "oracle/prover/encoding/loops.h"
#include "oracle/prover/encoding/movement.h"

using namespace mlir;

namespace shapefuzz {
namespace {

using encoding::Policy;

bool touchesMemory(Operation *root) {
  auto hasMemRef = [](Operation *op) {
    return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>) ||
                   llvm::any_of(op->getResultTypes(),
                                llvm::IsaPred<BaseMemRefType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return root->walk(hasMemRef).wasInterrupted();
}

bool canFollowMemory(func::FuncOp function, const Policy &policy) {
  auto isFollowed = [](Type type) {
    return !isa<BaseMemRefType>(type) || encoding::encodedElementOf(type);
  };
  return llvm::all_of(function.getArgumentTypes(), isFollowed) &&
         llvm::all_of(
             function.front().without_terminator(), [&](Operation &op) {
               return isEncoded(&op, policy) ||
                      (effectOf(&op) == Effect::None && !touchesMemory(&op));
             });
}

/// With memory followed, a memref may stand for the tensor that it holds.
bool correspond(TypeRange before, TypeRange after, const Policy &policy) {
  return llvm::equal(before, after, [&](Type a, Type b) {
    auto from = dyn_cast<ShapedType>(a);
    auto to = dyn_cast<MemRefType>(b);
    return a == b ||
           (policy.followsMemory && isa<RankedTensorType, MemRefType>(a) &&
            to && encoding::encodedElementOf(a) &&
            from.getShape() == to.getShape() &&
            from.getElementType() == to.getElementType());
  });
}

/// Without the copy of the indexing maps that linalg caches on an op.
DictionaryAttr attributesOf(Operation *op) {
  NamedAttrList attributes(op->getRawDictionaryAttrs());
  attributes.erase(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  return attributes.getDictionary(op->getContext());
}

struct Opaque {
  Operation *op;
  /// Whether anything would change without it.
  bool isLive;
  /// For an op that touches memory: how many earlier ones may change it.
  std::optional<unsigned> epoch;
};

SmallVector<Opaque> opaqueOpsOf(Block &block, const Policy &policy) {
  llvm::DenseSet<Operation *> dead;
  for (Operation &op : llvm::reverse(block)) {
    auto isDead = [&](Operation *user) {
      return dead.contains(block.findAncestorOpInBlock(*user));
    };
    if (llvm::all_of(op.getUsers(), isDead) && isRemovable(&op))
      dead.insert(&op);
  }
  SmallVector<Opaque> opaque;
  unsigned epoch = 0;
  for (Operation &op : block) {
    if (isa<func::ReturnOp>(op) || isEncoded(&op, policy))
      continue;
    opaque.push_back({&op, !dead.contains(&op)});
    if (effectOf(&op) == Effect::None)
      continue;
    opaque.back().epoch = epoch;
    if (!isRemovable(&op))
      ++epoch;
  }
  return opaque;
}

class Matcher {
public:
  explicit Matcher(const Policy &policy) { pairing.policy = policy; }

  /// On failure, `unpaired` is the op to blame.
  bool match(Block &before, Block &after);

  Pairing pairing;
  Operation *unpaired = nullptr;

private:
  bool areAlike(Operation *a, Operation *b);
  bool nameSameSymbols(Operation *a, Operation *b);

  llvm::DenseSet<std::pair<Operation *, Operation *>> sameSymbols;
};

bool Matcher::nameSameSymbols(Operation *a, Operation *b) {
  auto compare = [&](SymbolRefAttr name) {
    Operation *x = SymbolTable::lookupNearestSymbolFrom(a, name);
    Operation *y = SymbolTable::lookupNearestSymbolFrom(b, name);
    if (!x || !y)
      return WalkResult::interrupt();
    if (x == y || !sameSymbols.insert({x, y}).second)
      return WalkResult::skip();
    bool same = OperationEquivalence::isEquivalentTo(
        x, y, OperationEquivalence::IgnoreLocations);
    SmallVector<Operation *> nested;
    y->walk([&](Operation *op) { nested.push_back(op); });
    Operation **next = nested.begin();
    x->walk(
        [&](Operation *op) { same = same && nameSameSymbols(op, *next++); });
    if (!same)
      sameSymbols.erase({x, y});
    return same ? WalkResult::skip() : WalkResult::interrupt();
  };
  return !a->getAttrDictionary()
              .walk<WalkOrder::PreOrder>(compare)
              .wasInterrupted();
}

bool Matcher::areAlike(Operation *a, Operation *b) {
  if (a->getResultTypes() != b->getResultTypes())
    return false;
  // These are compared by the address that they reach.
  if (encoding::isAccess(a) && encoding::isAccess(b))
    return getElementTypeOrSelf(a->getOperand(0)) ==
           getElementTypeOrSelf(b->getOperand(0));
  if (encoding::countInOtherTypes(a, b))
    return match(a->getRegion(0).front(), b->getRegion(0).front());
  if (a->getName() != b->getName() ||
      a->getOperandTypes() != b->getOperandTypes() ||
      attributesOf(a) != attributesOf(b) ||
      !a->getName().compareOpProperties(a->getPropertiesStorage(),
                                        b->getPropertiesStorage()) ||
      a->getNumRegions() != b->getNumRegions() || a->getNumSuccessors() > 0)
    return false;
  for (auto [x, y] : llvm::zip(a->getRegions(), b->getRegions())) {
    if (x.empty() && y.empty())
      continue;
    if (!x.hasOneBlock() || !y.hasOneBlock() ||
        x.getArgumentTypes() != y.getArgumentTypes() ||
        !match(x.front(), y.front()))
      return false;
  }
  return nameSameSymbols(a, b);
}

bool Matcher::match(Block &before, Block &after) {
  SmallVector<Opaque> left = opaqueOpsOf(before, pairing.policy);
  for (const Opaque &wanted : opaqueOpsOf(after, pairing.policy)) {
    Opaque *partner = llvm::find_if(left, [&](const Opaque &candidate) {
      return candidate.epoch == wanted.epoch &&
             candidate.isLive == wanted.isLive &&
             areAlike(candidate.op, wanted.op);
    });
    if (partner == left.end()) {
      unpaired = wanted.op;
      return false;
    }
    pairing.partners[wanted.op] = partner->op;
    left.erase(partner);
  }
  const Opaque *live =
      llvm::find_if(left, [](const Opaque &opaque) { return opaque.isLive; });
  if (live != left.end())
    unpaired = live->op;
  return live == left.end();
}

} // namespace

llvm::Expected<Pairing> pairOps(func::FuncOp before, func::FuncOp after,
                                Policy policy) {
  if (!before.getBody().hasOneBlock() || !after.getBody().hasOneBlock() ||
      !isa<func::ReturnOp>(before.front().back()) ||
      !isa<func::ReturnOp>(after.front().back()))
    return llvm::createStringError("a function is not one block that returns");
  policy.followsMemory = true;
  policy.followsMemory =
      canFollowMemory(before, policy) && canFollowMemory(after, policy);
  if (!correspond(before.getArgumentTypes(), after.getArgumentTypes(),
                  policy) ||
      !correspond(before.getResultTypes(), after.getResultTypes(), policy))
    return llvm::createStringError("the signatures differ");
  Matcher matcher(policy);
  if (!matcher.match(before.front(), after.front()))
    return llvm::createStringError(
        encoding::describe(matcher.unpaired) +
        " is not encoded, and the other function has no op like it");
  return std::move(matcher.pairing);
}

} // namespace shapefuzz
