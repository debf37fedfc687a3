#include "passes/patterns.h"

#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/ComposeSubView.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/Transforms/Patterns.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "passes/mapping/warps.h"
#include "passes/pass.h"

namespace shapefuzz {

using namespace mlir;
using namespace holds;

namespace {

using Patterns = RewritePatternSet &;

bool always(OpOperand *) { return true; }
bool hasOneUse(OpOperand *operand) { return operand->get().hasOneUse(); }

/// Upstream's pattern, within its documented assumption that the untiled outer
/// dims are not permuted.
struct DecomposeUnpermutedPack : linalg::DecomposeOuterUnitDimsPackOpPattern {
  explicit DecomposeUnpermutedPack(MLIRContext *context)
      : DecomposeOuterUnitDimsPackOpPattern(context) {
    // Blame must name the pattern that does the rewriting.
    setDebugName(llvm::getTypeName<DecomposeOuterUnitDimsPackOpPattern>());
  }
  LogicalResult matchAndRewrite(linalg::PackOp op,
                                PatternRewriter &rewriter) const override {
    for (auto [position, dim] : llvm::enumerate(op.getOuterDimsPerm()))
      if (std::cmp_not_equal(position, dim) &&
          !llvm::is_contained(op.getInnerDimsPos(), dim))
        return failure();
    return DecomposeOuterUnitDimsPackOpPattern::matchAndRewrite(op, rewriter);
  }
};

/// The first two neighbouring loops of one kind that every map keeps together.
SmallVector<ReassociationIndices> loopsToCollapse(linalg::LinalgOp op) {
  if (!op.hasOnlyProjectedPermutations())
    return {};
  SmallVector<utils::IteratorType> kinds = op.getIteratorTypesArray();
  for (int64_t loop = 1; loop < std::ssize(kinds); ++loop) {
    SmallVector<ReassociationIndices> pair = {{loop - 1, loop}};
    if (kinds[loop - 1] == kinds[loop] &&
        linalg::areDimSequencesPreserved(op.getIndexingMapsArray(), pair))
      return pair;
  }
  return {};
}

/// Pieces of two or three along each dim that they divide.
std::optional<SmallVector<int64_t>> piecesOf(Operation *op) {
  std::optional<SmallVector<int64_t>> shape;
  if (auto unrollable = dyn_cast<VectorUnrollOpInterface>(op))
    shape = unrollable.getShapeForUnroll();
  if (shape)
    for (int64_t &size : *shape)
      size = size % 2 == 0 ? 2 : size % 3 == 0 ? 3 : size;
  return shape;
}

using holds::kWaveLanes;

void populateReductionsToDpp(Patterns set, amdgpu::Chipset chipset) {
  populateGpuBreakDownSubgroupReducePatterns(set, 32, /*benefit=*/2);
  populateGpuLowerSubgroupReduceToDPPPatterns(set, kWaveLanes, chipset);
  populateGpuLowerClusteredSubgroupReduceToDPPPatterns(set, kWaveLanes,
                                                       chipset);
}

const PatternSet kPatternSets[] = {
    {"sf-fuse-reshapes-by-expansion",
     "Fold reshapes into linalg ops by adding loops", TensorLinalg,
     [](Patterns set) {
       linalg::populateFoldReshapeOpsByExpansionPatterns(set, hasOneUse);
     }},
    {"sf-fuse-reshapes-by-collapsing",
     "Fold reshapes into linalg ops by merging loops", TensorLinalg,
     [](Patterns set) {
       linalg::populateFoldReshapeOpsByCollapsingPatterns(set, hasOneUse);
     }},
    {"sf-collapse-loops", "Merge neighbouring loops of generics", Linalg,
     [](Patterns set) {
       linalg::populateCollapseDimensions(set, loopsToCollapse);
     }},
    {"sf-fuse-multi-use-producers",
     "Fuse elementwise producers that have other users too", TensorLinalg,
     [](Patterns set) {
       linalg::populateElementwiseOpsFusionPatterns(set, always);
     }},
    {"sf-propagate-data-layout", "Move pack up and unpack down", Pack,
     [](Patterns set) {
       // Without leave to pad with poison, it declines packs that pad.
       linalg::populateDataLayoutPropagationPatterns(set, always,
                                                     /*PoisonPaddingOk=*/false);
     }},
    {"sf-fold-into-pack", "Fold pads, slices and transposes into (un)pack",
     Pack,
     [](Patterns set) {
       linalg::populateFoldIntoPackAndUnpackPatterns(set);
       linalg::populateFoldPackUnpackIntoTensorEmptyPatterns(set);
     }},
    {"sf-simplify-pack", "Rewrite pack and unpack as reshapes", Pack,
     linalg::populateSimplifyPackAndUnpackPatterns},
    {"sf-decompose-unit-pack", "Decompose pack and unpack of a single tile",
     Pack,
     [](Patterns set) {
       set.add<DecomposeUnpermutedPack,
               linalg::DecomposeOuterUnitDimsUnPackOpPattern>(set.getContext());
     }},
    {"sf-erase-unused-operands", "Drop dead operands and results of generics",
     Linalg,
     [](Patterns set) {
       linalg::populateEraseUnusedOperandsAndResultsPatterns(set);
       linalg::populateEraseUnnecessaryInputsPatterns(set);
     }},
    {"sf-decompose-generics", "Split generics into one for each scalar op",
     TensorLinalg,
     [](Patterns set) { linalg::populateDecomposeLinalgOpsPattern(set); }},
    {"sf-decompose-permutations",
     "Take transposes and broadcasts out of generics' maps", TensorLinalg,
     linalg::populateDecomposeProjectedPermutationPatterns},
    {"sf-decompose-convolutions", "Drop unit windows from convolutions",
     Convolution,
     [](Patterns set) { linalg::populateDecomposeConvolutionPatterns(set); }},
    {"sf-convolutions-to-img2col", "Rewrite convolutions as contractions",
     Convolution, linalg::populateConvertConv2DToImg2ColPatterns},
    {"sf-reduce-contraction-rank", "Drop unit dims from named contractions",
     Contraction, linalg::populateContractionOpRankReducingPatterns},
    {"sf-fold-add-into-dest", "Fold an addition into a contraction's init",
     Contraction, linalg::populateFoldAddIntoDestPatterns},
    {"sf-fuse-pad-with-producer", "Compute a generic inside its padded result",
     Slices, linalg::populateFuseTensorPadWithProducerLinalgOpPatterns},
    {"sf-to-destination-style", "Give pad, generate and from_elements an init",
     Tensors, linalg::populateConvertToDestinationStylePatterns},
    {"sf-bubble-up-slices", "Move extract_slice above its producer", Slices,
     [](Patterns set) {
       linalg::populateBubbleUpExtractSliceOpPatterns(set);
       linalg::populateSwapExtractSliceWithFillPatterns(set);
       tensor::populateBubbleUpExtractSliceOpPatterns(set);
     }},
    {"sf-bubble-up-expand-shape", "Move expand_shape above collapse_shape",
     Tensors, tensor::populateBubbleUpExpandShapePatterns},
    {"sf-fold-reshapes-into-slices", "Fold unit-dim reshapes and slices",
     Slices | Forall,
     [](Patterns set) {
       tensor::populateReassociativeReshapeFoldingPatterns(set);
     }},
    {"sf-merge-slices", "Merge chains of extract_slice or insert_slice",
     Slices | Forall,
     [](Patterns set) {
       tensor::populateMergeConsecutiveInsertExtractSlicePatterns(set);
       tensor::populateDropRedundantInsertSliceRankExpansionPatterns(set);
     }},
    {"sf-fold-empty-tensors", "Fold slices and reshapes of tensor.empty",
     Tensors,
     [](Patterns set) { tensor::populateFoldTensorEmptyPatterns(set); }},
    {"sf-extract-address-computations", "Move access indices into subviews",
     Memrefs, memref::populateExtractAddressComputationsPatterns},
    {"sf-compose-subviews", "Merge chains of subviews", Memrefs,
     [](Patterns set) {
       memref::populateComposeSubViewPatterns(set, set.getContext());
     }},
    {"sf-restructure-while", "Turn scf.while into scf.for or a do-while loop",
     Branches,
     [](Patterns set) {
       scf::populateUpliftWhileToForPatterns(set);
       scf::populateSCFRotateWhileLoopPatterns(set);
     }},
    {"sf-unroll-vectors", "Split vector ops into small pieces", Vectors,
     [](Patterns set) {
       vector::populateVectorUnrollPatterns(
           set, vector::UnrollVectorOptions().setNativeShapeFn(piecesOf));
     }},
    {"sf-decompose-vector-ops",
     "Rewrite slices, reductions and masked accesses with simpler ops", Vectors,
     [](Patterns set) {
       vector::populateVectorInsertExtractStridedSliceTransforms(set);
       vector::populateChainedVectorReductionFoldingPatterns(set);
       vector::populateBreakDownVectorReductionPatterns(set);
       vector::populateVectorContractCanonicalizeMatmulToMMT(set);
       vector::populateVectorMaskedLoadStoreEmulationPatterns(set);
       vector::populateVectorGatherToConditionalLoadPatterns(set);
     }},
    {"sf-lower-vector-transfers", "Lower masked and permuted transfers",
     Vectors,
     [](Patterns set) {
       vector::populateVectorMaskLoweringPatternsForSideEffectingOps(set);
       vector::populateVectorTransferPermutationMapLoweringPatterns(set);
     }},
    {"sf-drop-vector-unit-dims", "Drop unit dims from vectors and transfers",
     Vectors,
     [](Patterns set) {
       vector::populateCastAwayVectorLeadingOneDimPatterns(set);
       vector::populateVectorTransferDropUnitDimsPatterns(set);
     }},
    {"sf-flatten-vector-transfers", "Make contiguous transfers one-dimensional",
     Vectors,
     [](Patterns set) { vector::populateFlattenVectorTransferPatterns(set); }},
    {"sf-sink-vector-ops", "Move broadcasts, transposes and extracts past ops",
     Vectors,
     [](Patterns set) {
       vector::populateSinkVectorOpsPatterns(set);
       vector::populateSinkVectorMemOpsPatterns(set);
     }},
    {"sf-reductions-to-contract", "Form vector.contract from its parts",
     Vectors,
     [](Patterns set) {
       vector::populateVectorReductionToContractPatterns(set);
     }},
    {"sf-sink-slices", "Move extract_slice below a generic, with padding",
     Slices,
     [](Patterns set) {
       linalg::populateExtractSliceSinkingPatterns(set, always);
     }},
    {"sf-scalarize-vector-transfers",
     "Turn transfers of one element into loads and stores", Vectors,
     [](Patterns set) {
       vector::populateScalarVectorTransferLoweringPatterns(
           set, /*benefit=*/1, /*allowMultipleUses=*/true);
     }},
    {"sf-distribute-warps", "Move ops out of warp_execute_on_lane_0", Warps,
     populateWarpDistribution},
    {"sf-lower-warps",
     "Lower warp_execute_on_lane_0 to scf.if and workgroup memory", Warps,
     populateWarpLowering},
    {"sf-rewrite-gpu-ops",
     "Lower all_reduce in a gpu.func, derived ids and wide shuffles",
     AllReduce | LaneOps,
     [](Patterns set) {
       populateGpuRewritePatterns(set);
       populateGpuSubgroupIdPatterns(set);
     }},
    {"sf-wave-reductions-to-shuffles",
     "Lower subgroup_reduce of 64 lanes to shuffles", WaveReductions,
     [](Patterns set) {
       populateGpuBreakDownSubgroupReducePatterns(set, 32, /*benefit=*/2);
       populateGpuLowerSubgroupReduceToShufflePatterns(set, kWaveLanes);
       populateGpuLowerClusteredSubgroupReduceToShufflePatterns(set,
                                                                kWaveLanes);
     }},
    {"sf-wave-reductions-to-cdna",
     "Lower subgroup_reduce of 64 lanes to the DPP of gfx942", WaveReductions,
     [](Patterns set) { populateReductionsToDpp(set, {9, 4, 2}); }},
    {"sf-wave-reductions-to-rdna",
     "Lower subgroup_reduce of 64 lanes to the DPP of gfx1100", WaveReductions,
     [](Patterns set) { populateReductionsToDpp(set, {11, 0, 0}); }},
};

class PatternPass : public CompilerPass {
public:
  explicit PatternPass(const PatternSet &set)
      : CompilerPass(typeId()), set(set) {}

  StringRef getName() const override { return set.pass; }
  StringRef getArgument() const override { return set.pass; }
  StringRef getDescription() const override { return set.summary; }

private:
  static TypeID typeId() {
    static SelfOwningTypeID id;
    return id;
  }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<PatternPass>(set);
  }

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    set.populate(patterns);
    // The IR is valid whether or not the patterns converge.
    (void)applyPatternsGreedily(
        getOperation(), std::move(patterns),
        GreedyRewriteConfig().setUseTopDownTraversal(topDown));
  }

  const PatternSet &set;
  Option<bool> topDown{*this, "top-down",
                       llvm::cl::desc("Visit the ops from first to last")};
};

} // namespace

ArrayRef<PatternSet> patternSets() { return kPatternSets; }

void registerPatternPasses() {
  for (const PatternSet &set : kPatternSets)
    registerPass([&set] { return std::make_unique<PatternPass>(set); });
}

} // namespace shapefuzz
