#pragma once

#include "generator/choices.h"
#include "generator/pass_schedules.h"

namespace shapefuzz {

/// The name of an SSA value in a script.
using Handle = std::string;

/// A flat `@__transform_main` under construction. It is text, because the
/// transform ops' own syntax is far shorter than their builders.
class TransformScript {
public:
  TransformScript(Choices &choose, const ProgramFacts &facts)
      : choose(choose), facts(facts) {}

  /// Appends `transform.TEXT : (operands) -> (results)`, all of any op type.
  llvm::SmallVector<Handle> apply(const llvm::Twine &text, unsigned results = 1,
                                  unsigned operands = 1);
  /// The same for an op that demands the names of the ops behind its handles.
  llvm::SmallVector<Handle>
  applyTyped(llvm::StringRef name, const Handle &target,
             llvm::StringRef targetOp, const llvm::Twine &attributes,
             llvm::ArrayRef<llvm::StringRef> resultOps);
  /// Appends `transform.TEXT : !transform.any_op`, whose syntax leaves out the
  /// types of its results.
  void applyShort(const llvm::Twine &text, unsigned results = 0);

  /// A handle to one op of the payload, found by an attribute that it gets.
  Handle match(mlir::Operation *op);
  Handle matchFunctions();

  /// The nested module. It is not yet part of any program.
  llvm::Expected<Program> parse(mlir::MLIRContext &context) const;
  /// Gives the matched ops their attributes.
  void tagPayload() const;

  /// The sizes at run time; the mark of a dynamic size where it is not known.
  Shape shapeOf(mlir::Value value) const;
  bool empty() const { return body.empty(); }

  Choices &choose;
  const ProgramFacts &facts;
  /// What the script brings into the program.
  Contents adds = 0;

private:
  llvm::SmallVector<Handle> append(const llvm::Twine &text, unsigned results);

  std::string body;
  unsigned nextHandle = 0;
  llvm::SmallVector<mlir::Operation *> matched;
};

/// "[1, 2, 3]".
std::string listOf(llvm::ArrayRef<int64_t> numbers);

/// Vector sizes that are at least `sizes`. Nothing when one of those is not
/// known, or the vector would be large.
std::optional<Shape> drawVectorSizes(Choices &choose,
                                     llvm::ArrayRef<int64_t> sizes);

/// Perhaps peels, unrolls or coalesces some of a nest of `scf.for` loops,
/// outermost first. No handle into the nest is valid afterwards. Peeling the
/// last iteration fails the script unless the step leaves a remainder.
void transformLoops(TransformScript &script, llvm::ArrayRef<Handle> nest,
                    bool mayBeUneven);

/// Whether it is a `gpu.launch` of one thread that holds nothing but one
/// `scf.forall` with a mapping to blocks.
bool holdsMappedLoops(mlir::Operation *op);
/// Gives the loops of such a launch to blocks, and mostly to threads too.
void mapLoopsToIds(TransformScript &script, mlir::Operation *launch);

/// A few transforms of one linalg op, each within its preconditions.
void transformStructuredOp(TransformScript &script, mlir::Operation *op);

} // namespace shapefuzz
