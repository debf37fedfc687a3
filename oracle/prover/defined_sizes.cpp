#include "oracle/prover/defined_sizes.h"

#include "oracle/prover/encoding/loops.h"
#include "oracle/prover/facts.h"
#include "oracle/prover/logic/solver.h"
#include "oracle/prover/refinement.h"

#include <random>

using namespace mlir;

namespace shapefuzz {
namespace {

using namespace encoding;

constexpr uint64_t kTermSteps = 4'000'000;
constexpr logic::Effort kEffort{.samples = 12,
                                .enumerationSteps = 100'000,
                                .splits = 8,
                                .resourceLimit = 200'000};

/// Only collects what the function needs.
class Needs : public PairLedger {
public:
  void assume(Term fact) override { facts.add(fact); }
  bool isAssumed(Term condition) const override {
    return facts.contains(condition);
  }
  bool proves(Term condition) override {
    return solver.solve(facts.withRelevant(!condition), kEffort)
        .isUnsatisfiable();
  }
  void forbid(const Violation &, Operation *, StringRef) override {}
  void forbidDifference(const Violation &, Operation *) override {}
  void inScope(function_ref<void()> body) override { body(); }

  Facts facts;
  logic::Solver solver;
};

/// The first and the last point of its loops are within its operands.
void requireInBounds(Encoder &encoder, linalg::LinalgOp op) {
  Terms sizes = loopSizesOf(encoder, op);
  Terms first(sizes.size(), encoder.number(0));
  Terms last =
      llvm::map_to_vector<4>(sizes, [](Term size) { return size - 1; });
  for (auto [map, operand] :
       llvm::zip(op.getIndexingMapsArray(), op->getOperands()))
    if (map.getNumSymbols() == 0)
      for (const Terms &point : {first, last})
        encoder.require(
            encoder.get(operand).contains(encoder.evaluate(map, point)), "");
}

/// Its first lane is within `base`, and so is its last along each dimension
/// that `extents` gives a length.
void requireInBounds(Encoder &encoder, Value base, ValueRange indices,
                     ArrayRef<int64_t> extents) {
  Terms at = encoder.indices(indices);
  encoder.require(encoder.get(base).contains(at), "");
  for (auto [index, extent] :
       llvm::zip(llvm::reverse(at), llvm::reverse(extents)))
    index = index + (extent - 1);
  encoder.require(encoder.get(base).contains(at), "");
}

/// What is enough for an op that the prover does not encode to be in bounds.
void addNeeds(Encoder &encoder, Operation *op) {
  auto requireSameSizes = [&](Value one, Value other) {
    encoder.requireSameSizes(encoder.get(one).sizes, encoder.get(other).sizes);
  };
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](linalg::LinalgOp structured) {
        requireInBounds(encoder, structured);
      })
      .Case<memref::CopyOp, linalg::SoftmaxOp,
            bufferization::MaterializeInDestinationOp>(
          [&](auto) { requireSameSizes(op->getOperand(0), op->getOperand(1)); })
      .Case([&](scf::ForOp loop) {
        for (auto [result, init] :
             llvm::zip(loop.getResults(), loop.getInitArgs()))
          requireSameSizes(result, init);
      })
      .Case([&](VectorTransferOpInterface transfer) {
        Shape extents(transfer.getIndices().size(), 1);
        for (auto [lane, result] :
             llvm::enumerate(transfer.getPermutationMap().getResults()))
          if (auto dim = dyn_cast<AffineDimExpr>(result);
              dim && transfer.isDimInBounds(lane))
            extents[dim.getPosition()] =
                transfer.getVectorType().getDimSize(lane);
        requireInBounds(encoder, transfer.getBase(), transfer.getIndices(),
                        extents);
      })
      .Case<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp,
            vector::MaskedStoreOp, vector::ExpandLoadOp,
            vector::CompressStoreOp>([&](auto access) {
        requireInBounds(encoder, access.getBase(), access.getIndices(),
                        access.getVectorType().getShape());
      });
}

/// A model of `formula` in which each unknown in turn is as near a small random
/// number as those before it allow.
std::optional<logic::Model> solveSmall(Term formula, ArrayRef<Term> unknowns,
                                       logic::Solver &solver, uint64_t seed) {
  std::optional<logic::Model> model;
  auto require = [&](Term condition) {
    logic::Answer answer = solver.solve(formula && condition, kEffort);
    if (answer.status != logic::Satisfiability::Satisfiable)
      return false;
    formula = formula && condition;
    model = std::move(answer.model);
    return true;
  };
  if (!require(formula.number(1)))
    return std::nullopt;
  std::mt19937_64 random(seed);
  for (Term unknown : unknowns)
    if (!require(equal(unknown, unknown.number(2 + random() % 7))))
      for (Range range :
           {Range{1, 8}, Range{0, 8}, Range{-64, 64}, Range{-4096, 4096}})
        if (require(isWithin(unknown, range)))
          break;
  return model;
}

} // namespace

std::optional<std::vector<ArgumentSizes>>
findDefinedSizes(func::FuncOp function, uint64_t seed) {
  std::optional<Pairing> pairing = llvm::expectedToOptional(
      pairOps(function, function, {.encodesControlFlow = true}));
  if (!pairing || !llvm::all_of(function.getArgumentTypes(), [](Type type) {
        return encodedElementOf(type).has_value();
      }))
    return std::nullopt;
  // The contents of memory would only make the query harder.
  pairing->policy.followsMemory = false;
  Vocabulary words(kTermSteps, /*keepFloats=*/false);
  std::vector<Array> arguments;
  Terms unknowns;
  Terms integers;
  for (Type type : function.getArgumentTypes()) {
    const Array &argument = arguments.emplace_back(
        words.unknownElements(*encodedElementOf(type), words.unknownSizes(type),
                              words.arena.newSymbol()));
    llvm::copy_if(argument.sizes, std::back_inserter(unknowns),
                  [](Term size) { return !size.constant(); });
    if (type.isIntOrIndex())
      integers.push_back(argument.element.value);
  }
  std::mt19937_64 random(seed);
  llvm::shuffle(integers.begin(), integers.end(), random);
  unknowns.append(integers);

  Needs needs;
  assumeLoopsDefined(function, *pairing, arguments, words, needs, addNeeds);
  std::optional<logic::Model> model =
      solveSmall(needs.facts.withAll(words.arena.number(1)), unknowns,
                 needs.solver, random());
  if (!model)
    return std::nullopt;
  auto valueOf = [&](Term term) {
    return static_cast<int64_t>(model->evaluate(term).value_or(0));
  };
  std::vector<ArgumentSizes> found;
  for (auto [type, argument] :
       llvm::zip(function.getArgumentTypes(), arguments))
    found.push_back({llvm::map_to_vector<6>(argument.sizes, valueOf),
                     type.isIntOrIndex()
                         ? std::optional(valueOf(argument.element.value))
                         : std::nullopt});
  return found;
}

} // namespace shapefuzz
