#include "generator/pass_schedules.h"

#include "generator/generator.h"
#include "generator/transform_schedules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DJB.h"

namespace shapefuzz {

using namespace mlir;

namespace {

struct PassEntry {
  StepSpace space;
  unsigned weight;
  /// It has work to do when the program holds any of these.
  Contents needs;
  Contents adds = 0;
  Contents removes = 0;
  /// It declines a program that holds any of these.
  Contents refuses = 0;
};

OptionSpace flag(std::string name) {
  return {std::move(name), {"false", "true"}};
}

StepSpace pass(std::string name, std::vector<OptionSpace> drawn = {}) {
  return {{std::move(name)}, std::move(drawn)};
}

StepSpace functionPass(std::string name, std::vector<OptionSpace> drawn = {}) {
  return {{std::move(name), "", {"func.func"}}, std::move(drawn)};
}

} // namespace

static const StepSpace &canonicalize() {
  static const StepSpace space =
      pass("canonicalize", {{"top-down", {"true", "false"}}});
  return space;
}

static const StepSpace &bufferize() {
  static const StepSpace space = {
      {"one-shot-bufferize", "bufferize-function-boundaries=true"},
      {{"function-boundary-type-conversion",
        {"identity-layout-map", "infer-layout-map"}},
       {"allow-return-allocs-from-loops", {"true"}},
       {"analysis-heuristic",
        {"bottom-up", "top-down", "bottom-up-from-terminators"}}}};
  return space;
}

static ArrayRef<PassEntry> stockPasses() {
  using namespace holds;
  static const PassEntry entries[] = {
      {canonicalize(), 24, Anything},
      {pass("cse"), 3, Anything},
      {pass("sccp"), 2, Scalars | Scf | Calls},
      {pass("int-range-optimizations"), 4, Scalars | Loops},
      {pass("arith-unsigned-when-equivalent"), 2, Scalars},
      {pass("arith-expand"), 2, Scalars},
      {pass("arith-int-range-narrowing",
            {{"int-bitwidths-supported", {"32", "8,16,32"}}}),
       2, Scalars},
      {pass("loop-invariant-code-motion"), 3, Loops},
      {pass("loop-invariant-subset-hoisting"), 4, For},
      {pass("control-flow-sink"), 2, Branches},
      {pass("remove-dead-values"), 1, Scf | Calls},
      {pass("generate-runtime-verification"), 1, Slices | Memrefs},

      {pass("linalg-fold-unit-extent-dims", {flag("use-rank-reducing-slices")}),
       12, Linalg | Slices},
      {pass("linalg-fuse-elementwise-ops"), 10, TensorLinalg},
      {pass("linalg-generalize-named-ops"), 6, Linalg},
      {pass("linalg-specialize-generic-ops"), 6, Linalg},
      {pass("linalg-morph-ops",
            {flag("named-to-category"), flag("category-to-generic")}),
       2, Linalg},
      {pass("linalg-fold-into-elementwise"), 2, TensorLinalg},
      {pass("linalg-inline-scalar-operands"), 2, TensorLinalg},
      {pass("linalg-block-pack-matmul",
            {{"block-factors", {"2", "3", "4"}, 3},
             {"mnk-order", {"0,1,2", "1,0,2", "2,0,1"}},
             flag("lhs-transpose-outer-blocks"),
             flag("lhs-transpose-inner-blocks"),
             flag("rhs-transpose-outer-blocks"),
             flag("rhs-transpose-inner-blocks")}),
       4, Contraction, Pack},
      {pass("convert-elementwise-to-linalg"), 2, Tensors, TensorLinalg},
      {pass("simplify-depthwise-conv"), 2, Convolution},
      {pass("convert-tensor-to-linalg"), 2, Slices, TensorLinalg},
      {pass("fold-tensor-subset-ops"), 8, Slices | Forall},
      {pass("resolve-shaped-type-result-dims"), 2, Tensors},
      {pass("reify-result-shapes"), 2, Slices},
      {pass("eliminate-empty-tensors"), 3, Tensors},
      {pass("empty-tensor-to-alloc-tensor"), 1, Tensors},
      {bufferize(), 12, Tensors, Memrefs,
       Tensors | TensorLinalg | Slices | Contraction, /*refuses=*/Pack},

      {pass("convert-linalg-to-loops"), 8, BufferLinalg,
       For | Scalars | AffineIndices, BufferLinalg},
      {pass("convert-linalg-to-parallel-loops"), 8, BufferLinalg,
       For | Parallel | Scalars | AffineIndices, BufferLinalg},
      {pass("convert-linalg-to-affine-loops"), 8, BufferLinalg,
       AffineLoops | Scalars, BufferLinalg},
      {pass("fold-memref-alias-ops"), 12, Memrefs, AffineIndices},
      {pass("expand-strided-metadata"), 6, Memrefs, AffineIndices},
      {pass("flatten-memref"), 2, Memrefs, AffineIndices},
      {functionPass("buffer-hoisting"), 1, Memrefs, 0, 0, /*refuses=*/Deallocs},
      {functionPass("buffer-loop-hoisting"), 2, Memrefs, 0, 0,
       /*refuses=*/Deallocs},
      {functionPass("promote-buffers-to-stack"), 1, Memrefs, 0, 0,
       /*refuses=*/Deallocs},
      {pass("ownership-based-buffer-deallocation"), 4, Memrefs, Deallocs, 0,
       /*refuses=*/Tensors | Deallocs},
      {pass("buffer-deallocation-simplification"), 30, Deallocs},
      {pass("bufferization-lower-deallocations"), 20, Deallocs, Branches},
      {functionPass("optimize-allocation-liveness"), 10, Deallocs},
      {pass("affine-fold-memref-alias-ops"), 3, AffineLoops},
      {functionPass("affine-raise-from-memref"), 1, AffineLoops},
      {functionPass("affine-data-copy-generate",
                    {{"generate-dma", {"false"}}, {"fast-mem-space", {"0"}}}),
       2, AffineLoops},
      {pass("sroa"), 1, Memrefs},
      {pass("mem2reg"), 1, Memrefs},

      {pass("scf-forall-to-for"), 4, Forall, For, Forall},
      {pass("scf-forall-to-parallel"), 4, Forall, Parallel, Forall,
       /*refuses=*/Tensors},
      {pass("scf-for-loop-peeling", {flag("peel-front"), flag("skip-partial")}),
       6, For},
      {pass("scf-for-loop-canonicalization"), 3, For},
      {pass("scf-for-loop-range-folding"), 4, For},
      {pass("scf-for-loop-specialization"), 2, For, Branches},
      {pass("scf-for-to-while"), 3, For, Branches, For},
      {pass("scf-parallel-loop-tiling",
            {{"parallel-loop-tile-sizes", {"2", "3", "4", "1"}, 2},
             flag("no-min-max-bounds")}),
       10, Parallel, AffineIndices},
      {pass("scf-parallel-loop-fusion"), 5, Parallel},
      {pass("scf-parallel-loop-specialization"), 2, Parallel, Branches},
      {pass("scf-parallel-for-to-nested-fors"), 3, Parallel, For},
      {functionPass("gpu-map-parallel-loops"), 4, Parallel, MappedLoops, 0,
       /*refuses=*/MappedLoops},
      {pass("convert-parallel-loops-to-gpu"), 200, MappedLoops,
       AffineIndices | Launches, MappedLoops | Parallel},
      // The body of an affine loop must stay one block.
      {pass("convert-scf-to-cf"), 2, For | Branches | Parallel, Blocks, Scf,
       /*refuses=*/AffineLoops},
      {pass("lift-cf-to-scf"), 6, Blocks, Branches, Blocks},

      {functionPass("affine-loop-coalescing"), 6, For | AffineLoops},
      {functionPass("affine-loop-tile",
                    {{"tile-size", {"2", "3", "4"}}, flag("separate")}),
       5, AffineLoops},
      {functionPass("affine-loop-unroll", {{"unroll-factor", {"2", "3", "4"}},
                                           flag("cleanup-unroll")}),
       4, AffineLoops},
      {functionPass("affine-loop-unroll-jam",
                    {{"unroll-jam-factor", {"2", "3"}}}),
       2, AffineLoops},
      {pass("affine-loop-fusion",
            {{"mode", {"greedy", "producer", "sibling"}}}),
       4, AffineLoops},
      {functionPass("affine-loop-normalize", {flag("promote-single-iter")}), 4,
       AffineLoops},
      {functionPass("affine-loop-invariant-code-motion"), 3, AffineLoops},
      {functionPass("affine-scalrep"), 4, AffineLoops | AffineVectors},
      {functionPass("affine-parallelize", {flag("parallel-reductions")}), 3,
       AffineLoops},
      {functionPass("affine-super-vectorize",
                    {{"virtual-vector-size", {"4", "2", "3"}}}),
       2, AffineLoops, Vectors},
      {functionPass("affine-simplify-structures"), 3,
       AffineLoops | AffineIndices},
      {functionPass("affine-simplify-min-max"), 2, AffineIndices},
      {pass("affine-expand-index-ops"), 4, AffineIndices, Scalars},
      {pass("affine-expand-index-ops-as-affine"), 3, AffineIndices},
      {pass("lower-affine"), 5, AffineLoops | AffineIndices, Scalars,
       AffineLoops | AffineIndices},

      {pass("convert-vector-to-scf", {flag("full-unroll"),
                                      flag("lower-tensors"),
                                      {"target-rank", {"1", "1", "2"}}}),
       8, Vectors, For | Branches},
      {functionPass("lower-vector-mask"), 4, Vectors},
      {functionPass("lower-vector-to-from-elements-to-shuffle-tree"), 2,
       Vectors},
      {functionPass(
           "lower-vector-multi-reduction",
           {{"lowering-strategy", {"inner-parallel", "inner-reduction"}}}),
       4, Vectors},
      {pass("inline"), 20, Calls, 0, Calls},

      {pass("gpu-launch-sink-index-computations"), 15, Launches},
      {pass("gpu-kernel-outlining"), 30, Launches, 0, Launches},
      {pass("gpu-decompose-memrefs"), 25, Launches, AffineIndices},
      {functionPass("gpu-eliminate-barriers"), 120, Barriers},
      {pass("amdgpu-maskedload-to-load"), 30, AmdOps},
      {pass("amdgpu-fold-memrefs-ops"), 60, AmdOps, AffineIndices},
      {pass("amdgpu-resolve-strided-metadata"), 20, AmdOps},
  };
  return entries;
}

static Step drawStep(const StepSpace &space, Choices &choose) {
  Step step = space.step;
  for (const OptionSpace &option : space.drawn) {
    SmallVector<std::string> values;
    for (unsigned i = 0; i < option.count; ++i)
      values.push_back(choose.pick(option.values));
    step.options += (step.options.empty() ? "" : " ") + option.name + "=" +
                    llvm::join(values, ",");
  }
  return step;
}

static Configuration drawConfiguration(const ConfigurationSpace &space,
                                       Choices &choose) {
  Configuration configuration{choose.pick(space.backends), space.depth};
  for (const FlagSpace &flag : space.flags)
    if (std::string choice = choose.pick(flag.choices); !choice.empty())
      configuration.flags.push_back(std::move(choice));
  configuration.lowering = space.lowering;
  if (!space.lowering && configuration.backend.chip &&
      choose.chance(space.loweringPercent)) {
    configuration.lowering.emplace();
    for (const KnobFacts &facts : allKnobs())
      if (unsigned value = choose.pick(facts.values);
          choose.chance(70) && value != facts.values.front())
        configuration.lowering->knobs[facts.knob] = value;
  }
  return configuration;
}

Schedule drawFromPipeline(const PipelineSpace &pipeline, Choices &choose) {
  Schedule schedule{pipeline.name};
  choose.begin(Topic::Stage);
  if (pipeline.configurations)
    schedule.configuration =
        drawConfiguration(*pipeline.configurations, choose);
  for (const StepSpace &space : pipeline.steps) {
    if (space.percent < 100 || !space.drawn.empty())
      choose.begin(Topic::Stage);
    if (space.percent == 100 || !choose.chance(100 - space.percent))
      schedule.steps.push_back(drawStep(space, choose));
  }
  return schedule;
}

static Contents contentsAfter(const PassEntry &entry, Contents before) {
  Contents after = (before & ~entry.removes) | entry.adds;
  Contents removed = before & entry.removes;
  if (removed & (holds::TensorLinalg | holds::Slices))
    after |= holds::BufferLinalg;
  if ((removed & holds::AffineLoops) != 0)
    after |= holds::For;
  return after;
}

namespace {
/// A pass that may come next.
struct Candidate {
  const PassEntry *entry;
  unsigned weight;
};
} // namespace

static SmallVector<Candidate> listCandidates(ArrayRef<PassEntry> extras,
                                             const CaseSpace &space,
                                             const ProgramFacts &facts,
                                             Contents contents, bool descends) {
  SmallVector<Candidate> candidates;
  for (const PassEntry &entry : llvm::concat<const PassEntry>(
           space.drawsStockPasses ? stockPasses() : ArrayRef<PassEntry>(),
           extras)) {
    const std::string &pass = entry.space.step.pass;
    if ((entry.needs & contents) == 0 || (entry.refuses & contents) != 0 ||
        (facts.huge &&
         (entry.space.unrolls || (entry.adds & holds::Memrefs))) ||
        llvm::is_contained(space.unknownNames, pass))
      continue;
    bool isFavoured = (descends && (entry.removes & holds::Linalg)) ||
                      llvm::any_of(facts.favoured, [&](const Step &step) {
                        return step.pass == pass;
                      });
    candidates.push_back({&entry, entry.weight * (isFavoured ? 20 : 1)});
  }
  return candidates;
}

bool isDrawnFreely(StringRef pass, const CaseSpace &space) {
  auto isIt = [&](const StepSpace &other) { return other.step.pass == pass; };
  return !llvm::is_contained(space.unknownNames, pass) &&
         (llvm::any_of(space.extraSteps, isIt) ||
          llvm::any_of(stockPasses(), [&](const PassEntry &entry) {
            return isIt(entry.space);
          }));
}

bool hasTransformModule(ModuleOp program) {
  return program
      .walk([](ModuleOp module) {
        return module->hasAttr("transform.with_named_sequence")
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

static llvm::Expected<Schedule> drawFreeSchedule(ModuleOp program,
                                                 const ProgramFacts &facts,
                                                 const CaseSpace &space,
                                                 Choices &choose) {
  choose.begin(Topic::Plan);
  Contents contents = contentsOf(program);
  // Some schedules head for loops, which few would reach by chance.
  bool descends = choose.chance(20);
  int count = choose.pick({1, 2, 2, 3, 3, 4, 5}) + (descends ? 3 : 0);
  bool mayTransform = space.drawsStockPasses && !hasTransformModule(program) &&
                      !llvm::is_contained(space.unknownNames, kTransformPass);
  std::optional<size_t> transformPosition;
  if (mayTransform && choose.chance(55))
    transformPosition = choose.chance(20) ? choose.below(count) : 0;
  SmallVector<PassEntry> extras =
      llvm::map_to_vector(space.extraSteps, [](const StepSpace &step) {
        // Few programs hold such ops, and few passes work on them.
        constexpr Contents kRare = holds::Warps | holds::AllReduce |
                                   holds::LaneOps | holds::WaveReductions;
        return PassEntry{step, step.needs & kRare ? 100U : 5U, step.needs};
      });

  const uint32_t transformSubject = llvm::djbHash(kTransformPass);
  Schedule schedule;
  for (size_t position : llvm::seq(choose.repeats(Topic::Step, count))) {
    choose.begin(Topic::Step);
    if (mayTransform && (choose.subject() ? choose.subject() == transformSubject
                                          : position == transformPosition)) {
      mayTransform = false;
      choose.setSubject(transformSubject);
      llvm::Expected<bool> added = addTransformModule(
          program, facts, space, position == 0, contents, choose);
      if (!added)
        return added.takeError();
      if (*added) {
        schedule.steps.push_back({kTransformPass});
        continue;
      }
    }
    SmallVector<Candidate> candidates =
        listCandidates(extras, space, facts, contents, descends);
    if (candidates.empty())
      break;
    const PassEntry &entry =
        *choose
             .recall(choose.pickWeighted(candidates), candidates,
                     [](const Candidate &candidate) {
                       return llvm::djbHash(candidate.entry->space.step.pass);
                     })
             .entry;
    schedule.steps.push_back(drawStep(entry.space, choose));
    contents = contentsAfter(entry, contents);
  }
  return schedule;
}

llvm::Expected<Schedule> drawScheduleFor(ModuleOp program,
                                         const ProgramFacts &facts,
                                         const PipelineSpace *pipeline,
                                         const CaseSpace &space,
                                         Choices &choose) {
  if (pipeline)
    return drawFromPipeline(*pipeline, choose);
  return space.randomSchedules ? drawFreeSchedule(program, facts, space, choose)
                               : Schedule();
}

} // namespace shapefuzz
