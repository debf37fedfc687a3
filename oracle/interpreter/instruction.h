#pragma once

// An index of a function's IR, made once so that running an op takes no lookup:
// each op has its handler, and each value its place in a frame.

#include "core/tensor.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"

#include <forward_list>
#include <memory>
#include <set>

namespace shapefuzz::interpreter {

class Execution;
struct Function;
struct Instruction;
struct OpSemantics;

/// What the type of a ranked memref says of its views.
struct MemRefLayout {
  /// Any of these may be ShapedType::kDynamic.
  int64_t offset = 0;
  Shape strides;
  /// Set if its elements are vectors.
  std::optional<unsigned> vectorRank;
};

struct Slot {
  mlir::Value value;
  /// Into the frame's shaped values or its scalars.
  uint32_t number = 0;
  bool isShaped = false;
  /// This operand is the last use of a tensor or vector, so the op may take it
  /// from the frame and change it in place.
  bool isLastUse = false;
  /// What it is computed in, which only a Widening sets apart from `declared`.
  ElementType type;
  ElementType declared;
  /// Set for a ranked type.
  std::optional<llvm::ArrayRef<int64_t>> staticSizes;
  /// Set for a ranked memref.
  const MemRefLayout *layout = nullptr;
};
using Slots = llvm::ArrayRef<Slot>;

struct InstructionBlock {
  mlir::Block *block = nullptr;
  llvm::SmallVector<Slot, 1> arguments;
  std::vector<Instruction> instructions;
};
using InstructionRegion = std::vector<InstructionBlock>;

struct Instruction {
  void (*run)(Execution &) = nullptr;
  const OpSemantics *semantics = nullptr;
  mlir::Operation *op = nullptr;
  llvm::SmallVector<Slot, 3> operands;
  llvm::SmallVector<Slot, 1> results;
  std::vector<InstructionRegion> regions;
  /// What a call or a kernel launch runs.
  const Function *callee = nullptr;
  mlir::arith::FastMathFlags fastMath = mlir::arith::FastMathFlags::none;
  /// Its place in the text of its function.
  uint32_t order = 0;
  /// Whether it, or an op that it holds or calls, waits for other GPU threads.
  bool waitsForSubgroup = false;
  bool waitsForWorkgroup = false;
  /// Whether it, or an op that it holds, has an Effect.
  bool hasEffect = false;
  /// The numbers of the shaped values that nothing uses after it.
  llvm::SmallVector<uint32_t, 2> dying;
  /// See Execution::cached.
  mutable std::shared_ptr<void> cache;
};

struct Function {
  /// Has the function's body as its region.
  Instruction root;
  uint32_t scalarCount = 0;
  uint32_t shapedCount = 0;
  /// What its slots point to.
  std::forward_list<MemRefLayout> layouts;
};

/// Owns indexed functions.
class FunctionIndex {
public:
  /// See Widening.
  explicit FunctionIndex(bool widensFloats = false)
      : widensFloats(widensFloats) {}

  /// Indexes a `func.func` or `gpu.func` and all that it calls. Fails with
  /// `unsupported` on an unknown op or type.
  llvm::Expected<const Function *> add(mlir::Operation *function);

  const bool widensFloats;
  /// See Evaluation::unknowns.
  std::set<std::string> unknowns;

private:
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Function>> functions;
};

/// "tensor.pad at file:3:8".
std::string describeOp(mlir::Operation *op);

} // namespace shapefuzz::interpreter
