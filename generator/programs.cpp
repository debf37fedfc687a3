#include "generator/programs.h"

#include "generator/calls.h"
#include "generator/ops/ops.h"

namespace shapefuzz {

using namespace mlir;

namespace {

enum class Family {
  // Every level.
  Generic,
  Named,
  Contraction,
  Convolution,
  Reshape,
  Slice,
  Pack,
  // Not in a model.
  Forall,
  // ProgramLevel::Any only.
  Element,
  Index,
  Transfer,
  Vector,
  Memref,
  Loop,
  Launch,
  Integer,
  // ProgramLevel::Model only.
  Pointwise,
  Window,
  Gather,
  Statistic,
};

struct FamilyWeight {
  Family family;
  unsigned weight;
};

struct OpEntry {
  Family family;
  void (*add)(ProgramBuilder &);
  /// Within its family.
  unsigned weight;
  /// The prover can follow it at any size.
  bool scales = false;
  /// Front ends seldom write it, so few models have it.
  bool rareInModels = false;
};

constexpr FamilyWeight kTensorFamilies[] = {
    {Family::Generic, 22},    {Family::Named, 11},   {Family::Contraction, 7},
    {Family::Convolution, 8}, {Family::Reshape, 24}, {Family::Slice, 16},
    {Family::Pack, 9},        {Family::Forall, 8}};

constexpr FamilyWeight kOtherFamilies[] = {
    {Family::Element, 12}, {Family::Index, 18},  {Family::Transfer, 18},
    {Family::Vector, 12},  {Family::Memref, 12}, {Family::Loop, 22},
    {Family::Launch, 9},   {Family::Integer, 10}};

constexpr FamilyWeight kModelFamilies[] = {
    {Family::Generic, 20},    {Family::Pointwise, 14}, {Family::Named, 10},
    {Family::Window, 9},      {Family::Gather, 8},     {Family::Statistic, 6},
    {Family::Reshape, 16},    {Family::Slice, 10},     {Family::Contraction, 6},
    {Family::Convolution, 3}, {Family::Pack, 2}};

constexpr bool kScales = true;

constexpr OpEntry kOps[] = {
    {Family::Generic, addElementwise, 2, kScales},
    {Family::Generic, addGeneric, 5},
    {Family::Generic, addReduction, 5},
    {Family::Named, addTranspose, 4, kScales},
    {Family::Named, addBroadcast, 3, kScales},
    {Family::Named, addReduce, 3},
    {Family::Named, addMap, 3, !kScales, /*rareInModels=*/true},
    {Family::Named, addNamedElementwise, 3},
    {Family::Named, addCopy, 1},
    {Family::Named, addFill, 1},
    {Family::Contraction, addContraction, 1},
    {Family::Convolution, addConvolution, 3},
    {Family::Convolution, addPooling, 1},
    {Family::Reshape, addReshapeChain, 8, kScales},
    {Family::Reshape, addExpandShape, 3, kScales},
    {Family::Reshape, addCollapseShape, 3, kScales},
    {Family::Reshape, addCast, 1},
    {Family::Slice, addExtractSlice, 5, kScales},
    {Family::Slice, addInsertSlice, 4, kScales},
    {Family::Slice, addPad, 3, kScales},
    {Family::Slice, addConcat, 2, kScales},
    {Family::Pack, addPack, 1, kScales},
    {Family::Pack, addUnpack, 1, kScales},
    {Family::Forall, addForall, 1},
    {Family::Element, addScalarArithmetic, 3},
    {Family::Element, addIntegerCasts, 3},
    {Family::Element, addWideArithmetic, 3},
    {Family::Element, addTensorArithmetic, 2},
    {Family::Element, addReshapeByValue, 1},
    {Family::Element, addExtract, 3},
    {Family::Element, addInsert, 2},
    {Family::Element, addDenseConstant, 2},
    {Family::Element, addFromElements, 1},
    {Family::Element, addGenerate, 1},
    {Family::Index, addAffineApply, 8},
    {Family::Index, addAffineMinMax, 2},
    {Family::Index, addDelinearize, 3},
    {Family::Index, addLinearize, 3},
    {Family::Index, addIndexArithmetic, 3},
    {Family::Index, addDim, 1},
    {Family::Transfer, addTransferRead, 4},
    {Family::Transfer, addTransferWrite, 3},
    {Family::Transfer, addTransferCopy, 4},
    {Family::Transfer, addMaskedLoad, 2},
    {Family::Vector, addVectorArithmetic, 2},
    {Family::Vector, addVectorTranspose, 2},
    {Family::Vector, addVectorShapeCast, 2},
    {Family::Vector, addVectorBroadcast, 2},
    {Family::Vector, addVectorExtract, 2},
    {Family::Vector, addVectorInsert, 2},
    {Family::Vector, addVectorExtractSlice, 2},
    {Family::Vector, addVectorInsertSlice, 2},
    {Family::Vector, addVectorReduction, 2},
    {Family::Vector, addVectorContract, 2},
    {Family::Vector, addVectorShuffle, 2},
    {Family::Vector, addVectorFromElements, 1},
    {Family::Vector, addVectorToElements, 1},
    {Family::Vector, addVectorDeinterleave, 1},
    {Family::Vector, addVectorBitCast, 1},
    {Family::Vector, addVectorScan, 1},
    {Family::Vector, addVectorOuterProduct, 1},
    {Family::Memref, addAlloc, 1},
    {Family::Memref, addLoad, 3},
    {Family::Memref, addStore, 2},
    {Family::Memref, addBufferCopy, 2},
    {Family::Memref, addBufferGeneric, 2},
    {Family::Loop, addCarryingLoops, 5},
    {Family::Loop, addBufferLoops, 5},
    {Family::Loop, addParallelReduction, 1},
    {Family::Loop, addIf, 2},
    {Family::Loop, addIndexSwitch, 1},
    {Family::Loop, addWhile, 1},
    {Family::Pointwise, addElementwise, 5},
    {Family::Pointwise, addConversion, 4},
    {Family::Pointwise, addMaskedSelect, 1},
    {Family::Window, addStridedRead, 1},
    {Family::Gather, addGather, 5},
    {Family::Gather, addIota, 1},
    {Family::Statistic, addNormalization, 4},
    {Family::Statistic, addArgmax, 1},
    {Family::Statistic, addSoftmax, 1},
    // A stored recipe knows an op by its place here, so new ones go last.
    {Family::Transfer, addAffineVectorAccesses, 1},
    {Family::Memref, addGlobal, 2},
    {Family::Launch, addAllReduce, 1},
    {Family::Launch, addWarp, 4},
    {Family::Launch, addBarriers, 4},
    {Family::Launch, addLaneExchange, 2},
    {Family::Launch, addMappedLoops, 2},
    {Family::Launch, addDirectLoad, 1},
    {Family::Integer, addIntegerChain, 3},
    {Family::Integer, addLongStrideLoop, 1},
    {Family::Pointwise, addIntegerMap, 2},
};

/// The ops that one program draws from: a few families, and of each only some.
using Swarm = SmallVector<SmallVector<OpEntry>>;

} // namespace

static Style drawStyle(Choices &choose, ProgramLevel level, bool mayBeHuge,
                       MLIRContext &context) {
  Style style{level, drawScalarType(choose, level, context)};
  style.huge = mayBeHuge && choose.chance(3);
  style.unitDimPercent = choose.pick({0, 0, 10, 20, 30, 50});
  style.localConstantPercent = choose.pick({0, 0, 50, 100});
  if (level == ProgramLevel::Any ? choose.chance(30) : choose.chance(12))
    style.dynamicPercent = choose.pick({20, 35, 70});
  if (style.huge)
    return style;
  style.otherTypePercent = choose.pick({0, 0, 10, 30});
  style.irregularMapPercent = choose.pick({0, 0, 20, 50, 80});
  style.indexingBodyPercent = choose.pick({0, 0, 30, 70});
  style.bufferPercent = choose.pick({0, 50, 100});
  style.inexact = choose.chance(12);
  return style;
}

/// A whole compiler fuses, so what matters most is how ops share values.
static void leanToModel(Style &style, Workload workload, Choices &choose) {
  style.revisitPercent = choose.pick({30, 30, 50, 70});
  style.extraResultPercent = choose.pick({10, 10, 30, 50});
  style.computedOperandPercent = choose.pick({0, 0, 20, 40, 60});
  style.zeroInitPercent = choose.pick({100, 50, 50, 0});
  style.otherProductPercent = choose.pick({0, 0, 0, 70});
  style.longDimPercent =
      workload == Workload::Reduction ? 60 : choose.pick({0, 0, 0, 30, 80});
  style.sizeScale = 4;
  style.nonlinearMaps = choose.chance(10);
  style.boundsSizes = style.dynamicPercent > 0 && choose.chance(60);
  style.unusedRows = choose.chance(workload == Workload::Convolution ? 60 : 25);
}

static Swarm drawSwarm(Choices &choose, const Style &style) {
  choose.begin(Topic::Style);
  unsigned otherPercent = style.level == ProgramLevel::Any && !style.huge
                              ? choose.pick({0, 0, 0, 40, 70, 100, 100})
                              : 0;
  ArrayRef<FamilyWeight> families = kTensorFamilies;
  if (style.level == ProgramLevel::Model)
    families = kModelFamilies;
  Swarm swarm;
  for (size_t count = choose.pick({2, 3, 3, 4, 4, 5, 1}); count > 0; --count) {
    Family family = choose.chance(otherPercent)
                        ? choose.pickWeighted(kOtherFamilies).family
                        : choose.pickWeighted(families).family;
    SmallVector<OpEntry> all =
        llvm::filter_to_vector(kOps, [&](const OpEntry &op) {
          return style.huge ? op.scales && (op.family == family ||
                                            op.family == Family::Reshape)
                            : op.family == family;
        });
    SmallVector<OpEntry> &kept = swarm.emplace_back();
    for (const OpEntry &op : all)
      if (!choose.chance(
              op.rareInModels && style.level == ProgramLevel::Model ? 90 : 25))
        kept.push_back(op);
    if (kept.empty())
      kept = all;
  }
  return swarm;
}

static void addProductionLayer(ProgramBuilder &b) {
  b.choose.pick({addGemm, addGemm, addGemm, addConvolutionLayer, addRows})(b);
}

static void addWorkload(ProgramBuilder &b, Workload workload) {
  switch (workload) {
  case Workload::Any:
    return;
  case Workload::Reduction:
    return addLongReduction(b);
  case Workload::Matmul:
    return (b.style.level == ProgramLevel::Model ? addDenseLayer
                                                 : addMatrixMultiply)(b);
  case Workload::Convolution:
    return addConvolutionLayer(b);
  case Workload::Gemm:
    return addGemm(b);
  case Workload::Rows:
    return addRows(b);
  case Workload::Attention:
    return addAttention(b);
  case Workload::Ordering:
    return addOrdering(b);
  case Workload::Quantized:
    return addDequantizingMatmul(b);
  case Workload::SmallFloats:
    return addSmallFloatMatmul(b);
  case Workload::Production:
    return addProductionLayer(b);
  }
}

/// For the workloads from Gemm on, which are each about one kernel.
static void leanToKernel(Style &style, Workload workload) {
  if (workload > Workload::Rows)
    style.dynamicPercent = 0;
  style.otherProductPercent = 0;
  style.isProduction = workload == Workload::Production;
  // A comparison of inexact floats has no one result.
  style.inexact = workload == Workload::Attention ||
                  (style.inexact && workload <= Workload::Rows);
}

static bool isAllowed(const OpEntry &op, const Style &style) {
  if (style.huge)
    return op.scales;
  auto holds = [&](ArrayRef<FamilyWeight> families) {
    return llvm::any_of(families, [&](FamilyWeight entry) {
      return entry.family == op.family;
    });
  };
  if (style.level == ProgramLevel::Model)
    return holds(kModelFamilies);
  return holds(kTensorFamilies) ||
         (style.level == ProgramLevel::Any && holds(kOtherFamilies));
}

static uint32_t subjectOf(const OpEntry &op) {
  return 1 + (llvm::find_if(kOps,
                            [&](const OpEntry &other) {
                              return other.family == op.family &&
                                     other.add == op.add;
                            }) -
              std::begin(kOps));
}

static GeneratedProgram addOps(ProgramBuilder &b, const Swarm &swarm,
                               size_t drawnCount) {
  Choices &choose = b.choose;
  SmallVector<OpEntry> allowed = llvm::filter_to_vector(
      kOps, [&](const OpEntry &op) { return isAllowed(op, b.style); });
  for (size_t count = choose.repeats(Topic::Op, drawnCount); count > 0;
       --count) {
    choose.begin(Topic::Op);
    choose
        .recall(choose.pickWeighted(swarm[choose.below(swarm.size())]), allowed,
                subjectOf)
        .add(b);
  }
  choose.begin(Topic::Results);
  if (b.isEmpty())
    addElementwise(b);
  GeneratedProgram program = b.finish();
  if (b.style.level == ProgramLevel::Any && !b.style.huge && choose.chance(8))
    outlineCall(program, choose);
  return program;
}

GeneratedProgram drawConsumer(Choices &choose, ProgramLevel level,
                              TypeRange given, MLIRContext &context) {
  choose.begin(Topic::Style);
  Style style = drawStyle(choose, level, /*mayBeHuge=*/false, context);
  if (level == ProgramLevel::Model)
    leanToModel(style, Workload::Any, choose);
  style.dynamicPercent = 0;
  Swarm swarm = drawSwarm(choose, style);
  ProgramBuilder b(context, choose, style);
  for (Type type : given)
    b.addArgument(type, cast<ShapedType>(type).getShape());
  return addOps(b, swarm, 1);
}

GeneratedProgram drawProgram(Choices &choose, ProgramLevel level,
                             Workload workload, bool mayBeHuge,
                             MLIRContext &context) {
  choose.begin(Topic::Style);
  Style style = drawStyle(choose, level, mayBeHuge, context);
  if (level == ProgramLevel::Model)
    leanToModel(style, workload, choose);
  if (workload == Workload::Matmul)
    style.dynamicPercent /= 8;
  bool isKernel = workload >= Workload::Gemm;
  if (isKernel)
    leanToKernel(style, workload);
  Swarm swarm = drawSwarm(choose, style);
  ProgramBuilder b(context, choose, style);

  choose.begin(Topic::Workload);
  int count = choose.pick({3, 4, 5, 5, 6, 6, 7, 8, 10, 2});
  if (workload != Workload::Any) {
    addWorkload(b, workload);
    // Each op of a model may be a kernel to compile, and any may fail.
    count = level == ProgramLevel::Model ? choose.pick({0, 0, 0, 1, 1, 2, 3})
                                         : count / 2;
  }
  if (isKernel && choose.chance(50))
    addEpilogue(b, b.latest());
  if (isKernel)
    count = style.isProduction ? 0 : count / 2;
  return addOps(b, swarm, count);
}

} // namespace shapefuzz
