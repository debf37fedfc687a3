#pragma once

#include "oracle/interpreter/execution.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace shapefuzz::interpreter {

using Handler = void (*)(Execution &);

/// One element of each operand of an elementwise op. All have values, and
/// operands that the op lacks repeat its first.
struct Elements {
  const Execution &at;
  const Scalar &a;
  const Scalar &b;
  const Scalar &c;
  /// Of the first operand.
  ElementType type;

  int64_t signedA() const { return a.signedValue(type.width); }
  int64_t signedB() const { return b.signedValue(type.width); }
  ElementType resultType() const { return at.result().type; }
  /// `value`, cut to the width of the first result.
  Scalar integer(uint64_t value) const {
    return Scalar::ofInteger(value, resultType().width);
  }
};
using ElementFunction = Scalar (*)(const Elements &);

/// The GPU threads that run an op together.
enum class Scope {
  Thread,
  /// Those lanes of a subgroup that get there, before any other meeting.
  Lockstep,
  Subgroup,
  Workgroup
};

/// The run of one op in each thread of its scope; null for those that are
/// elsewhere.
using Lanes = llvm::ArrayRef<const Execution *>;
using CollectiveHandler = void (*)(Lanes);

/// A lane that runs the op, to report failures through.
inline const Execution &firstOf(Lanes lanes) {
  return **llvm::find_if(lanes, [](auto *lane) { return lane != nullptr; });
}

struct OpSemantics {
  /// One of these three is set.
  Handler handler = nullptr;
  /// One for each result.
  llvm::SmallVector<ElementFunction, 2> elementwise;
  CollectiveHandler collective = nullptr;

  Scope scope = Scope::Thread;
  /// Whether its memrefs may hold vectors.
  bool takesVectorElements = false;
};

/// Every op that the interpreter knows.
class OpTable {
public:
  static const OpTable &get();
  const OpSemantics *find(mlir::Operation *op) const;

  /// Each is a `void(Execution &, SomeOp)`, and runs SomeOp.
  template <auto... Functions>
  void add() {
    (add(OpOf<Functions>::getOperationName(), &runAs<Functions>), ...);
  }
  void add(llvm::StringRef name, Handler handler) {
    ops[name].handler = handler;
  }
  /// For ops that do nothing, and terminators that their parent reads.
  void addInert(llvm::ArrayRef<llvm::StringRef> names);
  /// Adds the op's next result. It works on scalars, vectors and tensors, and
  /// has no value where an operand has none.
  void addElementwise(llvm::StringRef name, ElementFunction function) {
    ops[name].elementwise.push_back(function);
  }
  /// Each is a `void(Lanes, SomeOp)`, which runs once all threads have arrived.
  template <auto... Functions>
  void addCollective(Scope scope) {
    ((ops[OpOf<Functions>::getOperationName()] = {.collective =
                                                      &runTogetherAs<Functions>,
                                                  .scope = scope}),
     ...);
  }
  void addCollective(llvm::StringRef name, CollectiveHandler handler,
                     Scope scope) {
    ops[name] = {.collective = handler, .scope = scope};
  }
  /// For every op that implements the LinalgOp interface.
  void addStructured(Handler handler) { structured.handler = handler; }
  void allowVectorElements(llvm::ArrayRef<llvm::StringRef> names);

private:
  template <auto Function>
  using OpOf =
      typename llvm::function_traits<decltype(Function)>::template arg_t<1>;

  template <auto Function>
  static void runAs(Execution &at) {
    Function(at, OpOf<Function>(at.instruction.op));
  }
  template <auto Function>
  static void runTogetherAs(Lanes lanes) {
    Function(lanes, OpOf<Function>(firstOf(lanes).instruction.op));
  }

  llvm::StringMap<OpSemantics> ops;
  OpSemantics structured;
};

/// What runs an instruction whose slots and semantics are set.
Handler chooseHandler(const Instruction &instruction, bool widensFloats);

/// Whether the op's `nnan` or `ninf` flag rules out `value`, of type `type`.
bool breaksFastMath(const Execution &at, const Scalar &value, ElementType type);

/// Sets each result to `element(operands, resultNumber)` at each position.
/// Operands must have the same sizes, or be scalars.
void mapElements(
    const Execution &at,
    llvm::function_ref<Scalar(const Elements &, unsigned)> element);

// One for each op family, defined in the file of its name.
void addAffineOps(OpTable &table);
void addBufferizationOps(OpTable &table);
void addCheckOps(OpTable &table);
void addConstantOps(OpTable &table);
void addControlOps(OpTable &table);
void addFloatOps(OpTable &table);
void addGpuOps(OpTable &table);
void addIntegerOps(OpTable &table);
void addIreeIm2colOp(OpTable &table);
void addIreeKernelOps(OpTable &table);
void addIreeLinalgExtOps(OpTable &table);
void addIreeOps(OpTable &table);
void addIreeStreamOps(OpTable &table);
void addLaneOps(OpTable &table);
void addLinalgOps(OpTable &table);
void addMatrixOps(OpTable &table);
void addMemRefOps(OpTable &table);
void addPackOps(OpTable &table);
void addParallelOps(OpTable &table);
void addPrintOps(OpTable &table);
void addSubgroupOps(OpTable &table);
void addTensorOps(OpTable &table);
void addVectorMemoryOps(OpTable &table);
void addVectorReductionOps(OpTable &table);
void addVectorShapeOps(OpTable &table);
void addViewOps(OpTable &table);

} // namespace shapefuzz::interpreter
