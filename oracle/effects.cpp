#include "oracle/effects.h"

#include "llvm/ADT/StringSet.h"

namespace shapefuzz {

using namespace mlir;

namespace {

/// An op of these has no effect, unless it has a memref or is named below.
const llvm::StringSet<> kValueDialects = {
    "affine", "arith", "bufferization", "complex", "index", "linalg",
    "math",   "scf",   "tensor",        "ub",      "vector"};

const llvm::StringSet<> kWithEffects = {"ub.unreachable", "vector.print"};

/// They pass a memref on, or ask about it, and touch none of its elements.
const llvm::StringSet<> kWithoutEffects = {
    "affine.for",
    "affine.if",
    "affine.yield",
    "amdgpu.mfma",
    "amdgpu.wmma",
    "arith.select",
    "func.return",
    "gpu.block_dim",
    "gpu.block_id",
    "gpu.dynamic_shared_memory",
    "gpu.global_id",
    "gpu.grid_dim",
    "gpu.lane_id",
    "gpu.num_subgroups",
    "gpu.subgroup_id",
    "gpu.subgroup_size",
    "gpu.thread_id",
    "memref.assume_alignment",
    "memref.cast",
    "memref.collapse_shape",
    "memref.dim",
    "memref.distinct_objects",
    "memref.expand_shape",
    "memref.extract_aligned_pointer_as_index",
    "memref.extract_strided_metadata",
    "memref.get_global",
    "memref.memory_space_cast",
    "memref.rank",
    "memref.reinterpret_cast",
    "memref.subview",
    "memref.transpose",
    "memref.view",
    "scf.condition",
    "scf.execute_region",
    "scf.for",
    "scf.if",
    "scf.index_switch",
    "scf.while",
    "scf.yield",
    "vector.type_cast"};

const llvm::StringSet<> kReading = {"affine.load",
                                    "affine.vector_load",
                                    "bufferization.clone",
                                    "bufferization.to_buffer",
                                    "bufferization.to_tensor",
                                    "memref.alloc",
                                    "memref.alloca",
                                    "memref.load",
                                    "memref.reshape",
                                    "vector.expandload",
                                    "vector.gather",
                                    "vector.load",
                                    "vector.maskedload",
                                    "vector.transfer_read"};

const llvm::StringSet<> kDivisions = {
    "arith.ceildivsi",  "arith.ceildivui", "arith.divsi", "arith.divui",
    "arith.floordivsi", "arith.remsi",     "arith.remui", "index.ceildivs",
    "index.ceildivu",   "index.divs",      "index.divu",  "index.floordivs",
    "index.rems",       "index.remu",      "math.ipowi"};

bool hasMemRef(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<BaseMemRefType>);
}

} // namespace

Effect ownEffectOf(Operation *op) {
  StringRef name = op->getName().getStringRef();
  if (!hasMemRef(op) && kValueDialects.contains(name.split('.').first))
    return kWithEffects.contains(name) ? Effect::Anything : Effect::None;
  if (kWithoutEffects.contains(name))
    return Effect::None;
  return kReading.contains(name) ? Effect::Reads : Effect::Anything;
}

Effect effectOf(Operation *op) {
  Effect effect = Effect::None;
  op->walk(
      [&](Operation *inner) { effect = std::max(effect, ownEffectOf(inner)); });
  return effect;
}

bool isDivision(Operation *op) {
  return kDivisions.contains(op->getName().getStringRef());
}

bool isRemovable(Operation *op) {
  // These two give values to the op around them.
  return effectOf(op) != Effect::Anything &&
         !op->mightHaveTrait<OpTrait::IsTerminator>() &&
         op->getName().getStringRef() != "tensor.parallel_insert_slice";
}

} // namespace shapefuzz
