#include "targets/iree/general_passes.h"

namespace shapefuzz::iree {

namespace {

using namespace holds;

struct GeneralPass {
  /// What follows `iree-`.
  const char *name;
  Contents needs;
  /// Options that are drawn as on or off.
  std::vector<const char *> switches;
  std::vector<OptionSpace> others;
  bool unrolls = false;
};

constexpr Contents kIndices = Scalars | AffineIndices | Loops;

const GeneralPass kPasses[] = {
    {"codegen-canonicalize", Anything},
    {"util-optimize-int-arithmetic",
     kIndices,
     {"index-is-i64", "narrow-to-i32"}},
    {"codegen-affinemin-scf-canonicalization", For},
    {"codegen-decompose-affine-ops", AffineIndices},
    {"codegen-propagate-constant-offsets", kIndices},
    {"codegen-remove-single-iteration-loop", For},
    {"codegen-normalize-loop-bounds", For | Forall},
    {"codegen-canonicalize-scf-for", For},
    {"codegen-forall-to-for", Forall},
    {"global-opt-loop-invariant-code-motion", Scf},

    {"codegen-hoist-statically-bound-allocations", Memrefs},
    {"codegen-cleanup-buffer-alloc-view", Memrefs},
    {"codegen-erase-dead-alloc-and-stores", Memrefs},
    {"codegen-expand-strided-metadata",
     Memrefs,
     {"allow-subview-expansion"},
     {{"allow-unresolved", {"true"}}}},
    {"codegen-fold-memref-alias-ops", Memrefs},
    {"codegen-decompose-memrefs", Memrefs},
    {"codegen-memrefcopy-to-linalg", Memrefs},
    {"codegen-vectorize-memref-copy", Memrefs},
    {"codegen-fold-memref-copy-into-dps-ops", Memrefs},

    {"codegen-drop-vector-unit-dims", Vectors},
    {"codegen-optimize-vector-transfer",
     Vectors,
     {"flatten", "redundant-hoisting"}},
    {"codegen-hoist-vector-extract-insert-slice", For},
    {"codegen-optimize-tensor-insert-extract-slices",
     Vectors | Slices,
     {"fold-identity-slices"}},
    {"codegen-vector-transfer-lowering", Vectors},
    {"codegen-materialize-vector-masking", Vectors, {"decompose-masks"}},
    {"codegen-fission-transfer-ops-in-control-flow",
     For,
     {"fission-multi-trip"}},
    {"llvmgpu-vector-lowering", Vectors},
    {"llvmgpu-vector-flattening", Vectors},
    {"llvmgpu-vector-multi-reduction-lowering", Vectors},
    {"llvmgpu-legalize-nd-vectors", Vectors},
    {"llvmgpu-1d-vector-canonicalizations", Vectors},
    {"llvmgpu-group-global-loads", Memrefs},
    {"rocdl-buffer-instructions-optimization", AmdOps},

    {"codegen-generic-vectorization",
     Linalg | Slices | Pack,
     {"enable-vector-masking", "fold-cast-into-contract", "generate-contract",
      "vectorize-copies", "vectorize-to-transfer-gather"},
     {{"use-configured-vector-sizes", {"false"}},
      {"max-vector-size", {"4096"}}}},
    {.name = "codegen-vectorize-tensor-pad", .needs = Slices, .unrolls = true},
    {"codegen-concretize-pad-result-shape", Slices},
    {"codegen-fuse-tensor-pad-with-consumer", Slices},
    {"codegen-decompose-pack-unpack-ops",
     Pack,
     {"tile-outer-to-one", "use-only-reshapes"}},
    {"codegen-decompose-convolution-to-lower-dim-ops", Convolution},
    {"codegen-propagate-reshapes-by-expansion", Tensors},
    {"codegen-rematerialize-parallel-ops", TensorLinalg},
    {"codegen-tile-large-tensors",
     TensorLinalg,
     {},
     {{"max-vector-size", {"4", "16"}}}},
    {"codegen-gpu-generalize-named-ops", Linalg},
    {"codegen-convolution-to-igemm", Convolution},
    {"codegen-insert-batch-dim-for-batchless-conv", Convolution},
    {"codegen-gpu-tile-and-convert-conv-to-matmul", Convolution},
    {"codegen-gpu-greedily-distribute-to-threads", TensorLinalg},
    {"codegen-gpu-fuse-and-hoist-parallel-loops", Forall},
    {"codegen-cpu-propagate-data-layout", Pack},
    {"codegen-fold-tensor-extract-op", Tensors},

    {"global-opt-convert-conv-to-im2col", Convolution},
    {"global-opt-convert-strided-contraction-to-contraction", TensorLinalg},
    {"global-opt-data-layout-propagation", Pack},
    {"global-opt-decompose-concat", Slices, {"enable-concat-transposition"}},
    {"global-opt-fold-broadcast-into-batch-matmul", Contraction},
    {"global-opt-propagate-linalg-transpose",
     TensorLinalg,
     {"enable-aggressive-propagation",
      "enable-aggressive-propagation-through-conv",
      "enable-edge-reshape-propagation", "enable-sink-transpose-through-pad"}},
    {"global-opt-raise-special-ops", TensorLinalg | Slices},
    {"global-opt-simplify-pack-unpack", Pack},
    {"preprocessing-convert-1x1-filter-conv2d-to-matmul", Convolution},
    {"preprocessing-convert-conv-filter-to-channels-last",
     Convolution,
     {},
     {{"filter-layout", {"fhwc", "hwfc"}}}},
    {"preprocessing-convert-conv-to-channels-last", Convolution},
    {"preprocessing-convert-strided-insert-slice-to-generic", Slices},
    {"preprocessing-swap-strided-insert-slice-with-contraction", Slices},
    {"preprocessing-pad-linalg-ops", Contraction, {}, {{"pad-size", {"4"}}}},
    {"preprocessing-transpose-matmul-pass",
     Contraction,
     {},
     {{"input", {"lhs", "rhs"}}}},
    {"dispatch-creation-bubble-up-expand-shapes",
     Tensors,
     {"enable-reshape-movement-across-reductions"}},
    {"dispatch-creation-collapse-contraction-dimensions", TensorLinalg},
    {"dispatch-creation-elementwise-op-fusion",
     TensorLinalg,
     {"fuse-broadcast-ops", "fuse-multi-reduction", "fuse-truncate-ops"}},
    {"dispatch-creation-fold-unit-extent-dims-for-func", Tensors},
    {"dispatch-creation-fusion-preprocessing", TensorLinalg},
    {"dispatch-creation-sink-reshapes", TensorLinalg},
    {"dispatch-creation-tensor-pad-to-tensor-insert-slice", Slices},
    {"dispatch-creation-transpose-generic-ops", TensorLinalg},
};

} // namespace

std::vector<StepSpace> generalPasses() {
  std::vector<StepSpace> steps;
  for (const GeneralPass &pass : kPasses) {
    StepSpace &step = steps.emplace_back(
        Step{std::string("iree-") + pass.name, "", {"func.func"}}, pass.others);
    step.needs = pass.needs;
    step.unrolls = pass.unrolls;
    for (const char *name : pass.switches)
      step.drawn.push_back({name, {"false", "true"}});
  }
  return steps;
}

} // namespace shapefuzz::iree
