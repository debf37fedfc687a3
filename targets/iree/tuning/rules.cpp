#include "targets/iree/tuning/rules.h"

#include "mlir/IR/TypeUtilities.h"
#include "targets/iree/pass_log.h"
#include "llvm/Support/InterleavedRange.h"
#include "llvm/Support/Regex.h"

namespace shapefuzz::iree {

using namespace mlir;

namespace {

constexpr StringRef kTileAndFuse = "TileAndFuse";
constexpr StringRef kVectorDistribute = "VectorDistribute";
/// Half of a workgroup's LDS, which leaves room for the padding against bank
/// conflicts and for fused operands.
constexpr int64_t kSharedBytes = 32 << 10;

std::string listOf(ArrayRef<int64_t> numbers) {
  return llvm::interleaved_array(numbers).str();
}

int64_t largestDivisor(int64_t number, int64_t most) {
  while (number % most != 0)
    --most;
  return most;
}

/// A `subgroup_basis` or `lane_basis` that gives each loop its count. `order`
/// says which permutation of the loops the ids run through.
std::string basisOf(ArrayRef<int64_t> counts, unsigned order) {
  Shape places = llvm::to_vector<6>(llvm::seq<int64_t>(std::ssize(counts)));
  for (; order > 0; --order)
    std::ranges::next_permutation(places);
  Shape basis(counts.size());
  for (auto [count, place] : llvm::zip(counts, places))
    basis[place] = count;
  return "[" + listOf(basis) + ", " + listOf(places) + "]";
}

struct Instruction {
  std::string name;
  /// M, N and K.
  std::array<int64_t, 3> sizes = {};
  bool isVirtual = false;
};

/// MMAAttr::getVirtualIntrinsics. Only the heuristics of VectorDistribute
/// choose these, and TileAndFuse cannot distribute them all.
constexpr std::pair<StringRef, StringRef> kVirtualInstructions[] = {
    {"MFMA_F32_16x16x16_F16", "VMFMA_F32_16x16x32_F16"},
    {"MFMA_F32_32x32x8_F16", "VMFMA_F32_32x32x16_F16"},
    {"MFMA_F32_16x16x32_F8E4M3FNUZ", "VMFMA_F32_16x16x32_F8E4M3FNUZ"},
    {"MFMA_F32_32x32x16_F8E4M3FNUZ", "VMFMA_F32_32x32x16_F8E4M3FNUZ"}};

class Rules {
public:
  Rules(const RootOp &root, const Lowering &wishes)
      : root(root), op(root.op), wishes(wishes),
        bounds(op.getStaticLoopRanges()),
        pipeline(static_cast<KernelPipeline>(wishes[Knob::Pipeline])) {
    Shape lanes = numbersAfter(root.translation, "subgroup_size");
    config.subgroupSize = lanes.empty() ? 0 : lanes.front();
  }

  std::optional<KernelConfig> fit() {
    if (config.subgroupSize == 0 || ShapedType::isDynamicShape(bounds))
      return std::nullopt;
    bool fits = false;
    if (root.translation.contains("use_igemm_convolution = true"))
      fits = keepImplicitGemm();
    else if (root.config.contains("mma_kind"))
      fits = fitContraction();
    else if (root.config.contains("lane_basis") &&
             root.config.contains("partial_reduction"))
      fits = hasPlainNeighbours() && fitReduction();
    else if (pipelineIn(root.translation).ends_with(kTileAndFuse))
      fits = hasPlainNeighbours() && fitThreads();
    return fits ? std::optional(config) : std::nullopt;
  }

private:
  void add(StringRef key, const std::string &value) {
    config.entries.push_back(key.str() + " = " + value);
  }
  void add(StringRef key, ArrayRef<int64_t> numbers) {
    add(key, listOf(numbers));
  }
  Shape filled(int64_t number) const { return Shape(bounds.size(), number); }
  ElementType typeOf(unsigned operand) {
    return *ElementType::of(getElementTypeOrSelf(op->getOperand(operand)));
  }
  bool indexes(unsigned operand, unsigned loop) {
    return op.getIndexingMapsArray()[operand].isFunctionOfDim(loop);
  }

  /// collectOpDistributionInfo aligns tiles to packs, reshapes and packed
  /// elements. These rules leave such kernels alone.
  bool hasPlainNeighbours() {
    return llvm::all_of(*op->getBlock(), [](Operation &other) {
      return llvm::all_of(other.getResultTypes(), [&](Type type) {
        auto tensor = dyn_cast<RankedTensorType>(type);
        StringRef name = other.getName().getStringRef();
        return !tensor ||
               (tensor.getElementType().isIntOrFloat() &&
                tensor.getElementTypeBitWidth() >= 8 &&
                (isa<linalg::LinalgOp>(other) || name == "tensor.empty" ||
                 name == "arith.constant" || name.ends_with("load") ||
                 name.ends_with("load_from_buffer")));
      });
    });
  }

  /// GPUPipelineOptionsAttr. They hold for any tile sizes.
  void addOptions(bool isSwizzled = false) {
    config.options.push_back("prefetch_num_stages = " +
                             std::to_string(wishes[Knob::Prefetch]));
    // setMatmulLoweringConfig: a swizzled buffer is not padded as well.
    if (wishes[Knob::BankConflicts] || isSwizzled)
      config.options.emplace_back(
          "no_reduce_shared_memory_bank_conflicts = true");
  }

  /// Its tile sizes are for loops that do not exist yet, so they stay.
  bool keepImplicitGemm() {
    config.pipeline = kTileAndFuse;
    config.threads = numbersAfter(root.translation, "workgroup_size").front();
    config.entries = {root.config.split("<{").second.rsplit("}>").first.str()};
    addOptions();
    config.options.emplace_back("use_igemm_convolution = true");
    return true;
  }

  /// Those of the target for the op's own types, with one block.
  std::vector<Instruction> findInstructions() {
    auto nameOf = [&](unsigned operand) {
      return StringRef(typeOf(operand).str()).upper();
    };
    std::string types =
        typeOf(0) == typeOf(1) ? nameOf(0) : nameOf(0) + "_" + nameOf(1);
    llvm::Regex pattern("^(V?MFMA|WMMAR[34])_" + nameOf(2) +
                        "_([0-9]+)x([0-9]+)x([0-9]+)_" + types + "$");
    SmallVector<StringRef> names;
    llvm::SplitString(root.target.split(" mma = [").second.split(']').first,
                      names, "<>, ");
    for (auto [real, made] : kVirtualInstructions)
      if (llvm::is_contained(names, real))
        names.push_back(made);
    std::vector<Instruction> found;
    for (StringRef name : names)
      if (SmallVector<StringRef> groups; pattern.match(name, &groups)) {
        Instruction &instruction = found.emplace_back(name.str());
        instruction.isVirtual = name.starts_with("V");
        for (auto [size, text] :
             llvm::zip(instruction.sizes, llvm::drop_begin(groups, 2)))
          text.getAsInteger(10, size);
      }
    return found;
  }

  /// getXorShuffleBounds and isXORShuffleValid: an access is a lane's part of
  /// an instruction's operand, and a row divides that operand.
  std::string swizzleOf(const Instruction &instruction, int axis) const {
    int64_t depth = instruction.sizes[2];
    int64_t elements = instruction.sizes[axis] * depth;
    // Each lane of RDNA3 has a whole row.
    int64_t access = instruction.name.starts_with("WMMAR3")
                         ? depth
                         : elements / config.subgroupSize;
    return llvm::formatv("#iree_gpu.swizzle_operand<copy_config = "
                         "#iree_gpu.derived_thread_config, swizzle = "
                         "#iree_codegen.xor_shuffle<{0}, {1}>>",
                         elements / wishes[Knob::Vector], access);
  }

  /// getMatmulOrIGEMMLoweringConfigAndWorkgroupSize for TileAndFuse, and
  /// setMatmulVectorDistributionConfig. IREE's own choice of an instruction
  /// shows that it takes the body for a product.
  bool fitContraction() {
    if (op->getNumOperands() != 3 || !op.hasOnlyProjectedPermutations())
      return false;
    // Only the innermost of M, N and K get more than a tile of 1.
    std::array<int64_t, 3> loops = {-1, -1, -1};
    Shape workgroup = filled(0), reduction = filled(0), subgroup = filled(0),
          basis = filled(1);
    for (unsigned loop = 0; loop < bounds.size(); ++loop) {
      bool left = indexes(0, loop), right = indexes(1, loop),
           isKept = indexes(2, loop);
      if (!(isKept ? left || right : left && right))
        return false;
      (isKept ? workgroup : reduction)[loop] = 1;
      if (!isKept || left != right)
        loops[isKept ? right : 2] = loop;
    }
    std::vector<Instruction> instructions = findInstructions();
    if (llvm::is_contained(loops, -1))
      return false;
    auto divides = [&](const Instruction &instruction) {
      return llvm::all_of(llvm::seq(3), [&](int axis) {
        return bounds[loops[axis]] % instruction.sizes[axis] == 0;
      });
    };
    // VectorDistribute cannot pad, or lay out a second K or packed elements.
    bool distributes = pipeline == KernelPipeline::VectorDistribute &&
                       op.getNumReductionLoops() == 1 && hasPlainNeighbours() &&
                       llvm::any_of(instructions, divides);
    std::erase_if(instructions, [&](const Instruction &instruction) {
      return distributes ? !divides(instruction) : instruction.isVirtual;
    });
    if (instructions.empty())
      return false;
    const Instruction &instruction =
        instructions[wishes[Knob::Instruction] % instructions.size()];
    bool mayPad = !distributes && (!divides(instruction) || wishes[Knob::Pad]);
    auto promotion = static_cast<Promotion>(wishes[Knob::Promote]);
    bool promotesResult = !distributes && promotion == Promotion::All;

    std::array<int64_t, 3> subgroups = {wishes[Knob::SubgroupsM],
                                        wishes[Knob::SubgroupsN], 1};
    std::array<int64_t, 3> tiles = {wishes[Knob::TilesM], wishes[Knob::TilesN],
                                    wishes[Knob::TilesK]};
    std::array<int64_t, 3> tile = {};
    for (;; --*std::max(llvm::max_element(tiles), llvm::max_element(subgroups),
                        [](int64_t *a, int64_t *b) { return *a < *b; })) {
      for (int axis : llvm::seq(3)) {
        int64_t count = llvm::divideCeilSigned(bounds[loops[axis]],
                                               instruction.sizes[axis]);
        auto cut = [&](int64_t room, int64_t wish) {
          // getDerivedThreadLayout: the threads that copy a promoted tile must
          // divide its sizes, or these the threads. Powers of two always do.
          if (distributes)
            return std::gcd(
                room, static_cast<int64_t>(std::bit_floor<uint64_t>(wish)));
          return mayPad ? std::min(room, wish) : largestDivisor(room, wish);
        };
        subgroups[axis] = cut(count, subgroups[axis]);
        tiles[axis] =
            cut(llvm::divideCeilSigned(count, subgroups[axis]), tiles[axis]);
        tile[axis] = subgroups[axis] * tiles[axis] * instruction.sizes[axis];
      }
      // A padded or fused result may go through LDS too.
      if ((tile[0] * typeOf(0).byteSize() + tile[1] * typeOf(1).byteSize()) *
                  tile[2] +
              tile[0] * tile[1] * typeOf(2).byteSize() <=
          kSharedBytes)
        break;
    }
    bool pads = llvm::any_of(llvm::seq(3), [&](int axis) {
      return bounds[loops[axis]] % tile[axis] != 0;
    });
    for (int axis : {0, 1}) {
      workgroup[loops[axis]] = tile[axis];
      subgroup[loops[axis]] = tiles[axis];
      basis[loops[axis]] = subgroups[axis];
    }
    Shape padding = workgroup;
    for (auto [size, step] : llvm::zip(padding, reduction))
      size += step;
    padding[loops[2]] = tile[2];
    // TileAndFuse counts instructions, and VectorDistribute elements.
    reduction[loops[2]] = distributes ? tile[2] : tiles[2];

    config.pipeline = distributes ? kVectorDistribute : kTileAndFuse;
    config.threads = subgroups[0] * subgroups[1] * config.subgroupSize;
    add("mma_kind",
        (instruction.isVirtual ? "#iree_gpu.virtual_mma_layout<"
                               : "#iree_gpu.mma_layout<") +
            instruction.name +
            (wishes[Knob::ColumnMajor] ? ", col_major = true>" : ">"));
    add("workgroup", workgroup);
    add("reduction", reduction);
    // Padding is applied to the promoted copies.
    bool promotesOne = !distributes && !pads && promotion >= Promotion::Lhs;
    add("promote_operands", promotesOne ? Shape{promotion == Promotion::Rhs}
                            : promotesResult ? Shape{0, 1, 2}
                                             : Shape{0, 1});
    if (distributes)
      add("subgroup_basis", basisOf(basis, wishes[Knob::SubgroupOrder]));
    else
      add("subgroup", subgroup);
    if (distributes && root.config.contains("promotion_types"))
      add("promotion_types", std::string("[#iree_gpu.derived_thread_config, "
                                         "#iree_gpu.derived_thread_config]"));
    bool isSwizzled = !distributes && promotion == Promotion::Swizzled;
    if (isSwizzled)
      add("promotion_types", "[" + swizzleOf(instruction, 0) + ", " +
                                 swizzleOf(instruction, 1) + "]");
    if (pads)
      add("padding", padding);
    addOptions(isSwizzled);
    if (distributes && wishes[Knob::Reorder])
      config.options.emplace_back("reorder_workgroups_strategy = <Transpose>");
    return true;
  }

  /// getVectorDistributeReductionConfig. The lanes multiply to a subgroup, and
  /// a tile is a multiple of subgroups times lanes times a thread's vector.
  bool fitReduction() {
    SmallVector<unsigned> kept, summed;
    op.getParallelDims(kept);
    op.getReductionDims(summed);
    // IREE's own tiles say which loops it can spread over workgroups.
    Shape workgroup = numbersAfter(root.config, "workgroup");
    if (summed.empty() || workgroup.size() < bounds.size())
      return false;
    workgroup.resize(bounds.size());
    Shape partial = filled(0), thread = filled(0), lanes = filled(1),
          subgroups = filled(1);
    for (unsigned loop : summed)
      partial[loop] = thread[loop] = 1;
    unsigned last = summed.back();
    lanes[last] = config.subgroupSize;
    for (unsigned loop : kept)
      workgroup[loop] = std::min<int64_t>(workgroup[loop], 1);
    if (!kept.empty() && workgroup[kept.back()] > 0) {
      unsigned row = kept.back();
      // A strided subgroup reduction has no lowering for 64 bits.
      if (llvm::all_of(op.getDpsInits(), [](Value init) {
            return getElementTypeOrSelf(init).getIntOrFloatBitWidth() <= 32;
          }))
        lanes[row] = std::gcd<int64_t>(bounds[row], wishes[Knob::LanesM]);
      subgroups[row] =
          largestDivisor(bounds[row] / lanes[row], wishes[Knob::SubgroupsM]);
      int64_t spread = lanes[row] * subgroups[row];
      workgroup[row] =
          spread * largestDivisor(bounds[row] / spread, wishes[Knob::TilesM]);
      lanes[last] /= lanes[row];
    }
    // A tile that does not divide its loop is masked.
    int64_t room = llvm::divideCeilSigned(bounds[last], lanes[last]);
    auto take = [&](int64_t wish) {
      int64_t taken =
          wishes[Knob::Pad] ? std::min(room, wish) : largestDivisor(room, wish);
      room = llvm::divideCeilSigned(room, taken);
      return taken;
    };
    int64_t vector = take(
        std::gcd(std::gcd(bounds[last], room), int64_t{wishes[Knob::Vector]}));
    thread[last] = vector;
    subgroups[last] = take(wishes[Knob::SubgroupsK]);
    partial[last] =
        lanes[last] * vector * subgroups[last] * take(wishes[Knob::TilesK]);
    // Only releases whose own choice expands can.
    if (wishes[Knob::Expand] && root.config.contains("expand_dims") &&
        last + 1 == bounds.size() && vector > 1 && bounds[last] % vector == 0) {
      std::string groups, sizes;
      for (unsigned loop = 0; loop < last; ++loop) {
        groups += "[" + std::to_string(loop) + "], ";
        sizes += "?, ";
      }
      add("expand_dims", llvm::formatv("#iree_gpu.expand_dims<[{0}[{1}, {2}]], "
                                       "output_shape = [{3}?, {4}]>",
                                       groups, last, last + 1, sizes, vector)
                             .str());
      partial[last] /= vector;
      thread[last] = 1;
      thread.push_back(vector);
      for (Shape *sizesOfLevel : {&workgroup, &partial})
        sizesOfLevel->push_back(0);
      for (Shape *counts : {&lanes, &subgroups})
        counts->push_back(1);
    }
    config.pipeline = kVectorDistribute;
    config.threads = llvm::product_of(subgroups) * config.subgroupSize;
    add("workgroup", workgroup);
    add("partial_reduction", partial);
    add("thread", thread);
    add("lane_basis", basisOf(lanes, wishes[Knob::LaneOrder]));
    add("subgroup_basis", basisOf(subgroups, wishes[Knob::SubgroupOrder]));
    return true;
  }

  /// setTileAndFuseLoweringConfig. Threads get only the parallel loops that
  /// IREE gave them, and a tile that divides both the loop and the workgroup's.
  bool fitThreads() {
    Shape thread = numbersAfter(root.config, "thread");
    Shape workgroup = numbersAfter(root.config, "workgroup");
    Shape reduction = numbersAfter(root.config, "reduction");
    if (thread.size() != bounds.size() || workgroup.size() != bounds.size() ||
        root.config.contains("promote") || !op.hasOnlyProjectedPermutations())
      return false;
    SmallVector<std::pair<int64_t, int64_t>> wanted = {
        {wishes[Knob::TilesM], wishes[Knob::SubgroupsM] * wishes[Knob::LanesM]},
        {wishes[Knob::Vector], wishes[Knob::SubgroupsN] * config.subgroupSize /
                                   wishes[Knob::LanesM]}};
    int64_t threads = 1;
    for (size_t loop = bounds.size(); loop-- > 0;) {
      if (thread[loop] == 0 || workgroup[loop] == 0)
        continue;
      auto [tile, count] = wanted.empty() ? std::pair<int64_t, int64_t>(1, 1)
                                          : wanted.pop_back_val();
      thread[loop] = largestDivisor(bounds[loop], tile);
      int64_t room = bounds[loop] / thread[loop];
      count = wishes[Knob::Pad] ? std::min(room, count)
                                : largestDivisor(room, count);
      workgroup[loop] = thread[loop] * count;
      threads *= count;
    }
    for (auto [step, size] : llvm::zip(reduction, bounds))
      if (step > 0)
        step = largestDivisor(size, wishes[Knob::TilesK]);
    config.pipeline = kTileAndFuse;
    config.threads = llvm::alignTo(threads, config.subgroupSize);
    add("workgroup", workgroup);
    add("thread", thread);
    if (!reduction.empty())
      add("reduction", reduction);
    return true;
  }

  const RootOp &root;
  linalg::LinalgOp op;
  const Lowering &wishes;
  Shape bounds;
  KernelPipeline pipeline;
  KernelConfig config;
};

} // namespace

std::optional<KernelConfig> fitLowering(const RootOp &root,
                                        const Lowering &wishes) {
  linalg::LinalgOp op = root.op;
  if (!llvm::all_of(op->getOperandTypes(), [](Type type) {
        return ElementType::of(getElementTypeOrSelf(type)).has_value();
      }))
    return std::nullopt;
  return Rules(root, wishes).fit();
}

} // namespace shapefuzz::iree
