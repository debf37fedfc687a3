#include "oracle/prover/prover.h"

#include "core/time_sheet.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "oracle/prover/attempt.h"

using namespace mlir;

namespace shapefuzz {
namespace {

using encoding::Policy;

constexpr AttemptOptions kFullEffort{.effort = {.samples = 96,
                                                .enumerationSteps = 30'000'000,
                                                .splits = 256,
                                                .resourceLimit = 2'000'000},
                                     .termSteps = 16'000'000,
                                     .interpreterSteps = 300'000'000,
                                     .maxOpenQueries = 4};

constexpr AttemptOptions kStepEffort{.afterRole =
                                         encoding::Role::AfterWithoutOverflow,
                                     .effort = {.samples = 12,
                                                .enumerationSteps = 400'000,
                                                .splits = 48,
                                                .resourceLimit = 40'000},
                                     .termSteps = 400'000,
                                     .interpreterSteps = 30'000'000};

/// From the policy that encodes least, whose queries are the easiest.
constexpr std::array<Policy, 3> kPolicies = {
    {{},
     {.encodesControlFlow = true},
     {.encodesControlFlow = true, .unrollLimit = 128}}};
constexpr size_t kStepPolicies = 2;
constexpr size_t kMaxStepOps = 4000;

/// For a bounded proof, when there is no other.
constexpr int64_t kBound = 64;

size_t countOps(func::FuncOp function) {
  size_t count = 0;
  function.walk([&](Operation *) { ++count; });
  return count;
}

bool hasDynamicBuffer(func::FuncOp function) {
  auto isDynamic = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return memref && !memref.hasStaticShape();
  };
  bool found = llvm::any_of(function.getArgumentTypes(), isDynamic);
  function.walk([&](Operation *op) {
    found |= isa<memref::AllocOp, memref::AllocaOp>(op) &&
             isDynamic(op->getResult(0).getType());
  });
  return found;
}

/// Peeling and tiling leave loops that look alike and are not the same loop.
bool haveOtherBounds(std::pair<Operation *, Operation *> partners) {
  auto [a, b] = partners;
  if (!isa<LoopLikeOpInterface>(a))
    return false;
  return !llvm::equal(a->getOperands(), b->getOperands(), [](Value x, Value y) {
    std::optional<int64_t> first = getConstantIntValue(x);
    std::optional<int64_t> second = getConstantIntValue(y);
    return !first || !second || first == second;
  });
}

/// All that is left when the ops cannot be paired.
std::optional<Counterexample> refuteByRunning(func::FuncOp before,
                                              func::FuncOp after) {
  for (int64_t number : {1, 2, 7, 12}) {
    Candidate candidate;
    for (Type type : before.getArgumentTypes()) {
      std::optional<ElementType> element = encoding::encodedElementOf(type);
      if (!element)
        return std::nullopt;
      SparseArgument &argument =
          candidate.arguments.emplace_back(SparseArgument{*element});
      if (auto shaped = dyn_cast<ShapedType>(type))
        argument.shape = Shape(shaped.getShape());
      llvm::replace(argument.shape, ShapedType::kDynamic, number);
      if (argument.shape.empty())
        argument.elements[{}] = element->fromInteger(number);
    }
    auto found = llvm::expectedToOptional(confirmByInterpreter(
        before, after, candidate, kStepEffort.interpreterSteps));
    if (!found || *found)
      return found.value_or(std::nullopt);
  }
  return std::nullopt;
}

bool hasSomethingToBound(func::FuncOp function) {
  return llvm::any_of(function.getArgumentTypes(), [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? !shaped.hasStaticShape() : type.isIndex();
  });
}

/// Whether the two pairings come from encoding the same ops.
bool encodeAlike(func::FuncOp function, const Pairing &a, const Pairing &b) {
  auto compare = [&](Operation *op) {
    return isEncoded(op, a.policy) == isEncoded(op, b.policy)
               ? WalkResult::advance()
               : WalkResult::interrupt();
  };
  return !function.walk(compare).wasInterrupted();
}

} // namespace

Prover::Prover() : solver(std::make_unique<logic::Solver>()) {}

Prover::~Prover() = default;

Proof Prover::prove(func::FuncOp before, func::FuncOp after) {
  Proof proof;
  std::vector<Pairing> pairings;
  for (const Policy &policy : kPolicies) {
    llvm::Expected<Pairing> pairing = pairOps(before, after, policy);
    if (!pairing)
      proof.reason = llvm::toString(pairing.takeError());
    else if (pairings.empty() ||
             !encodeAlike(before, pairings.back(), *pairing) ||
             !encodeAlike(after, pairings.back(), *pairing))
      pairings.push_back(std::move(*pairing));
  }
  for (const Pairing &pairing : pairings) {
    proof = attemptProof(before, after, pairing, kFullEffort, *solver);
    if (proof.verdict != ProofVerdict::Unknown)
      return proof;
  }
  if (pairings.empty() && before.getFunctionType() == after.getFunctionType())
    if (std::optional<Counterexample> found = refuteByRunning(before, after))
      return {.verdict = ProofVerdict::Refuted, .counterexample = found};
  if (pairings.empty() || !hasSomethingToBound(before))
    return proof;
  AttemptOptions options = kFullEffort;
  options.bound = kBound;
  Proof bounded =
      attemptProof(before, after, pairings.back(), options, *solver);
  return bounded.bounded || bounded.counterexample ? bounded : proof;
}

std::optional<Proof> Prover::proveStep(func::FuncOp before,
                                       func::FuncOp after) {
  Timed timed(Work::Proving);
  if (countOps(before) > kMaxStepOps || countOps(after) > kMaxStepOps)
    return std::nullopt;
  for (const Policy &policy : ArrayRef(kPolicies).take_front(kStepPolicies))
    if (auto pairing =
            llvm::expectedToOptional(pairOps(before, after, policy))) {
      // Following such buffers makes every address a product of unknowns.
      if (pairing->policy.followsMemory &&
          (hasDynamicBuffer(before) || hasDynamicBuffer(after)))
        break;
      if (llvm::any_of(pairing->partners, haveOtherBounds))
        continue;
      return attemptProof(before, after, *pairing, kStepEffort, *solver);
    }
  return std::nullopt;
}

} // namespace shapefuzz
