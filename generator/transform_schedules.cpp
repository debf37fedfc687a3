#include "generator/transform_schedules.h"

#include "generator/transform_script.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/DJB.h"

namespace shapefuzz {

using namespace mlir;

namespace {
struct PatternSet {
  /// What follows `transform.apply_patterns.`.
  StringRef text;
  Contents needs;
  unsigned weight = 2;
  /// It is documented to run only when these are gone.
  Contents refuses = 0;
  Contents adds = 0;
};

using namespace holds;

constexpr PatternSet kPatternSets[] = {
    {"canonicalization", Anything, 4},
    {"linalg.tiling_canonicalization", Linalg},
    {"linalg.erase_unnecessary_inputs", Linalg},
    {"linalg.fold_unit_extent_dims_via_reshapes", Linalg},
    {"linalg.fold_unit_extent_dims_via_slices", Linalg},
    {"linalg.fold_add_into_dest", Contraction},
    {"linalg.decompose_pack_unpack", Pack, 6, /*refuses=*/PermutingPack},
    {"linalg.fold_pack_unpack_into_empty", Pack},
    {"linalg.decompose_pad", Slices},
    {"linalg.pad_vectorization", Slices, 1},
    {"tensor.fold_into_pack_and_unpack", Pack, 8, 0, /*adds=*/PermutingPack},
    {"tensor.decompose_concat", Slices},
    {"tensor.drop_redundant_insert_slice_rank_expansion", Slices},
    {"tensor.fold_tensor_empty", Tensors},
    {"tensor.fold_tensor_subset_ops", Slices},
    {"tensor.fold_tensor_subset_ops_into_vector_transfers", Vectors},
    {"tensor.merge_consecutive_insert_extract_slice", Slices, 4},
    {"tensor.reassociative_reshape_folding", Tensors, 4},
    {"tensor.bubble_up_extract_slice", Slices, 4},
    {"tensor.rewrite_as_constant aggressive", Slices, 1},
    {"scf.for_loop_canonicalization", Loops},
    {"memref.expand_strided_metadata", Memrefs},
    {"memref.extract_address_computations", Memrefs},
    {"memref.fold_memref_alias_ops", Memrefs},
    {"memref.resolve_ranked_shaped_type_result_dims", Tensors, 1},
    {"vector.cast_away_vector_leading_one_dim", Vectors, 4},
    {"vector.rank_reducing_subview_patterns", Vectors},
    {"vector.drop_unit_dims_with_shape_cast", Vectors},
    {"vector.drop_inner_most_unit_dims_from_xfer_ops", Vectors},
    {"vector.transfer_permutation_patterns", Vectors, 4},
    {"vector.lower_broadcast", Vectors},
    {"vector.lower_contraction lowering_strategy = outerproduct", Vectors},
    {"vector.lower_contraction lowering_strategy = dot", Vectors, 1},
    {"vector.lower_contraction lowering_strategy = parallelarith", Vectors, 1},
    {"vector.lower_create_mask", Vectors},
    {"vector.lower_masked_transfers", Vectors, 4},
    {"vector.materialize_masks", Vectors},
    {"vector.lower_multi_reduction lowering_strategy = innerparallel", Vectors},
    {"vector.lower_multi_reduction lowering_strategy = innerreduction",
     Vectors},
    {"vector.lower_outerproduct", Vectors, 1},
    {"vector.lower_gather", Vectors, 1},
    {"vector.lower_masks", Vectors, 1},
    {"vector.lower_scan", Vectors, 1},
    {"vector.lower_bitcast", Vectors, 1},
    {"vector.lower_interleave", Vectors, 1},
    {"vector.interleave_to_shuffle", Vectors, 1},
    {"vector.unroll_from_elements", Vectors, 1},
    {"vector.unroll_to_elements", Vectors, 1},
    {"vector.elementwise_to_vector", Vectors, 1},
    {"vector.lower_shape_cast", Vectors},
    {"vector.lower_transfer max_transfer_rank = 1", Vectors},
    {"vector.lower_transpose lowering_strategy = eltwise", Vectors, 1},
    {"vector.lower_transpose lowering_strategy = shuffle_1d", Vectors, 1},
    {"vector.split_transfer_full_partial", Vectors, 1, /*refuses=*/Tensors},
    {"vector.transfer_to_scf max_transfer_rank = 1 full_unroll = true",
     Vectors},
    {"vector.fold_arith_extension", Vectors, 1},
    {"vector.reduction_to_contract", Vectors},
    {"vector.sink_ops", Vectors},
    {"vector.sink_mem_ops", Vectors, 1},
    {"gpu.gpu_rewrite_patterns", LaneOps, 30},
    {"gpu.gpu_shuffle_to_amdgpu chipset = \"gfx950\"", LaneOps, 60}};
} // namespace

static void applyPatterns(TransformScript &script, Contents contents) {
  SmallVector<PatternSet> sets =
      llvm::filter_to_vector(kPatternSets, [&](const PatternSet &set) {
        return (set.needs & contents) != 0 && (set.refuses & contents) == 0;
      });
  const PatternSet &chosen = script.choose.recall(
      script.choose.pickWeighted(sets), sets,
      [](const PatternSet &set) { return llvm::djbHash(set.text); });
  Handle functions = script.matchFunctions();
  script.applyShort("apply_patterns to " + functions +
                    " { transform.apply_patterns." + chosen.text + " }");
  script.adds |= chosen.adds;
}

static void transformFunctions(TransformScript &script, Contents contents) {
  Choices &choose = script.choose;
  if ((contents & Linalg) && !script.facts.huge && choose.chance(15)) {
    Handle functions = script.matchFunctions();
    script.apply(
        "structured.vectorize_children_and_apply_patterns " + functions + " {" +
        choose.pick({"", "vectorize_padding", "vectorize_nd_extract"}) + "}");
    script.adds |= Vectors;
  } else if ((contents & Vectors) && (contents & For) && choose.chance(20)) {
    Handle functions = script.matchFunctions();
    // Without the flag, each loop must run once at least.
    script.apply("structured.hoist_redundant_vector_transfers " + functions +
                 " {verify_non_zero_trip}");
  } else if ((contents & Vectors) && (contents & For) && choose.chance(5)) {
    script.apply("structured.hoist_redundant_vector_broadcasts " +
                 script.matchFunctions());
  } else if ((contents & Memrefs) && choose.chance(10)) {
    script.apply("memref.erase_dead_alloc_and_stores " +
                     script.matchFunctions(),
                 /*results=*/0);
  } else if ((contents & TensorLinalg) && choose.chance(3)) {
    script.applyShort("structured.eliminate_empty_tensors " +
                      script.matchFunctions());
  } else {
    applyPatterns(script, contents);
  }
}

/// Tiles a pack, an unpack or a pad by the first `rank` dims of its result.
static void tileResult(TransformScript &script, const Handle &handle,
                       int64_t rank) {
  Shape tiles(rank, 0);
  int64_t count = script.choose.between(1, rank);
  for (int64_t dim : script.choose.subset(rank, count))
    tiles[dim] = script.choose.between(1, 5);
  bool fuses = script.choose.chance(40);
  script.apply((fuses ? "structured.fuse " : "structured.tile_using_for ") +
                   handle + " tile_sizes " + listOf(tiles),
               1 + count);
  script.adds |= For | AffineIndices | Slices;
}

/// Vectorizes with sizes that cover `covered`, or with none when it is null.
static void vectorize(TransformScript &script, const Handle &handle,
                      Value covered) {
  std::string given;
  if (covered)
    if (std::optional<Shape> lanes =
            drawVectorSizes(script.choose, script.shapeOf(covered)))
      given = " vector_sizes " + listOf(*lanes);
  script.applyShort("structured.vectorize " + handle + given);
  script.adds |= Vectors;
}

static void transformPacking(TransformScript &script, Operation *op,
                             int64_t rank) {
  Handle handle = script.match(op);
  int64_t kind = script.facts.huge ? 0 : script.choose.below(5);
  if (kind == 4)
    return vectorize(script, handle, nullptr);
  if (kind >= 2)
    return tileResult(script, handle, rank);
  StringRef shortcut = script.choose.chance(30) ? " = false" : " = true";
  if (isa<linalg::PackOp>(op))
    script.applyTyped(
        "structured.lower_pack", handle, "linalg.pack",
        "lowerPadLikeWithInsertSlice" + shortcut,
        {"tensor.pad", "tensor.expand_shape", "linalg.transpose"});
  else
    script.applyTyped("structured.lower_unpack", handle, "linalg.unpack",
                      "lowerUnpadLikeWithExtractSlice" + shortcut,
                      {"tensor.empty", "linalg.transpose",
                       "tensor.collapse_shape", "tensor.extract_slice"});
  script.adds |= TensorLinalg | Slices;
}

static void transformPad(TransformScript &script, tensor::PadOp op) {
  Handle handle = script.match(op);
  int64_t rank = op.getResultType().getRank();
  int64_t kind = script.facts.huge || rank == 0 ? 0 : script.choose.below(3);
  if (kind == 0)
    script.apply("structured.rewrite_in_destination_passing_style " + handle);
  else if (kind == 1)
    tileResult(script, handle, rank);
  else
    vectorize(script, handle, op);
}

static void transformInsertSlice(TransformScript &script,
                                 tensor::InsertSliceOp op) {
  Handle handle = script.match(op);
  if (script.facts.huge || script.choose.chance(25))
    script.apply("structured.insert_slice_to_copy " + handle);
  else
    vectorize(script, handle,
              script.choose.chance(25) ? Value() : op.getSource());
}

static void transformOp(TransformScript &script, Operation *target) {
  llvm::TypeSwitch<Operation *>(target)
      .Case([&](linalg::PackOp op) {
        transformPacking(script, op, op.getSourceRank());
      })
      .Case([&](linalg::UnPackOp op) {
        transformPacking(script, op, op.getDestRank());
      })
      .Case([&](tensor::PadOp op) { transformPad(script, op); })
      .Case([&](tensor::InsertSliceOp op) { transformInsertSlice(script, op); })
      .Case([&](gpu::LaunchOp op) { mapLoopsToIds(script, op); })
      .Case([&](scf::ForOp op) {
        SmallVector<Handle> nest = {script.match(op)};
        for (scf::ForOp inner : op.getOps<scf::ForOp>())
          nest.push_back(script.match(inner));
        transformLoops(script, nest, /*mayBeUneven=*/true);
      })
      .Default([&](Operation *op) { transformStructuredOp(script, op); });
}

/// An op appears the more often, the more there is to get wrong about it.
static SmallVector<Operation *> listTargets(ModuleOp program) {
  SmallVector<Operation *> targets;
  program.walk([&](Operation *op) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (isa<linalg::FillOp, linalg::CopyOp>(op))
      targets.push_back(op);
    else if (holdsMappedLoops(op))
      targets.append(60, op);
    else if (structured && (structured.hasIndexSemantics() ||
                            !structured.hasOnlyProjectedPermutations()))
      targets.append(18, op);
    else if (isa<linalg::LinalgOp, linalg::PackOp, linalg::UnPackOp,
                 tensor::PadOp, tensor::InsertSliceOp, scf::ForOp>(op))
      targets.append(6, op);
  });
  return targets;
}

llvm::Expected<bool> addTransformModule(ModuleOp program,
                                        const ProgramFacts &facts,
                                        const CaseSpace &space, bool runsFirst,
                                        Contents &contents, Choices &choose) {
  TransformScript script(choose, facts);
  SmallVector<Operation *> targets;
  if (runsFirst)
    targets = listTargets(program);
  // Many passes move packs past transposes.
  else if ((contents & Pack) != 0)
    contents |= PermutingPack;
  for (size_t count =
           choose.repeats(Topic::OpTransform, choose.pick({1, 1, 1, 1, 2, 0}));
       count > 0 && !targets.empty(); --count) {
    choose.begin(Topic::OpTransform);
    Operation *target = choose.pick(targets);
    llvm::erase(targets, target);
    transformOp(script, target);
  }
  choose.begin(Topic::Plan);
  for (size_t count =
           choose.repeats(Topic::FunctionTransform,
                          choose.pick({0, 0, 0, 1, 1, 2}) + script.empty());
       count > 0; --count) {
    choose.begin(Topic::FunctionTransform);
    transformFunctions(script, contents | script.adds);
  }

  llvm::Expected<Program> module = script.parse(*program.getContext());
  if (!module)
    return module.takeError();
  if (holdsAnyOf(**module, space.unknownNames))
    return false;
  script.tagPayload();
  program.push_back(module->release());
  contents |= script.adds;
  return true;
}

} // namespace shapefuzz
