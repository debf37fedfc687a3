#include "oracle/prover/prover.h"

#include "oracle/prover/attempt.h"

using namespace mlir;

namespace shapefuzz {
namespace {

using encoding::Policy;

constexpr AttemptOptions kFullEffort{.effort = {.samples = 96,
                                                .enumerationSteps = 30'000'000,
                                                .splits = 64,
                                                .resourceLimit = 4'000'000},
                                     .termSteps = 8'000'000,
                                     .interpreterSteps = 300'000'000,
                                     .maxOpenQueries = 4};

constexpr AttemptOptions kStepEffort{.afterRole =
                                         encoding::Role::AfterWithoutOverflow,
                                     .effort = {.samples = 12,
                                                .enumerationSteps = 400'000,
                                                .splits = 16,
                                                .resourceLimit = 100'000},
                                     .termSteps = 400'000,
                                     .interpreterSteps = 30'000'000};

/// From the policy that encodes least, whose queries are the easiest.
constexpr std::array<Policy, 3> kPolicies = {
    {{},
     {.encodesControlFlow = true},
     {.encodesControlFlow = true, .unrollLimit = 128}}};
constexpr size_t kStepPolicies = 2;
constexpr size_t kMaxStepOps = 1000;

/// For a bounded proof, when there is no other.
constexpr int64_t kBound = 64;

size_t countOps(func::FuncOp function) {
  size_t count = 0;
  function.walk([&](Operation *) { ++count; });
  return count;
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
  if (pairings.empty() || !hasSomethingToBound(before))
    return proof;
  AttemptOptions options = kFullEffort;
  options.bound = kBound;
  Proof bounded =
      attemptProof(before, after, pairings.back(), options, *solver);
  return bounded.verdict == ProofVerdict::Unknown ? proof : bounded;
}

std::optional<Proof> Prover::proveStep(func::FuncOp before,
                                       func::FuncOp after) {
  if (countOps(before) > kMaxStepOps || countOps(after) > kMaxStepOps)
    return std::nullopt;
  for (const Policy &policy : ArrayRef(kPolicies).take_front(kStepPolicies))
    if (auto pairing = llvm::expectedToOptional(pairOps(before, after, policy)))
      return attemptProof(before, after, *pairing, kStepEffort, *solver);
  return std::nullopt;
}

} // namespace shapefuzz
