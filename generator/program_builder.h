#pragma once

#include "core/case_space.h"
#include "core/program.h"
#include "generator/choices.h"
#include "generator/interval.h"
#include "mlir/IR/Builders.h"

namespace shapefuzz {

/// The leanings of one program, drawn before its ops. They differ widely
/// between programs, so that what is rare overall is common in some.
struct Style {
  ProgramLevel level = ProgramLevel::Tensors;
  mlir::Type elementType;
  /// Each is the chance at one opportunity.
  unsigned otherTypePercent = 0;
  unsigned unitDimPercent = 0;
  unsigned dynamicPercent = 0;
  /// Indexing maps that are no projected permutation.
  unsigned irregularMapPercent = 0;
  /// `linalg.index` and `tensor.extract` in a body.
  unsigned indexingBodyPercent = 0;
  /// A constant next to its use, and not at the top of the function.
  unsigned localConstantPercent = 0;
  /// A memref, where a tensor would do too.
  unsigned bufferPercent = 0;
  /// An operand that is any earlier value, and not the latest.
  unsigned revisitPercent = 30;
  /// A value that is returned although an op uses it.
  unsigned extraResultPercent = 10;
  /// An operand that a small op makes, in place of an argument.
  unsigned computedOperandPercent = 0;
  /// A reduction that starts from zeros, beside those that do by chance.
  unsigned zeroInitPercent = 0;
  /// A contraction whose terms are no products.
  unsigned otherProductPercent = 0;
  /// A fresh tensor with one dim that is longer than a workgroup's tile.
  unsigned longDimPercent = 0;
  /// Multiplies each op's limit on the elements of an operand.
  int64_t sizeScale = 1;
  /// An irregular map may also divide a loop, wrap it around or reverse it.
  bool nonlinearMaps = true;
  /// An operand may go on past the last row that a stride or window reaches.
  bool unusedRows = true;
  /// The dynamic sizes of arguments have known bounds and factors, as those of
  /// an exported model do.
  bool boundsSizes = false;
  /// Floats may be fractions and go through ops that round.
  bool inexact = false;
  /// Shapes are too large to run, and ops only move and combine elements.
  bool huge = false;
  /// It has the sizes of a real model, and is judged by samples.
  bool isProduction = false;
};

/// What a run may pass for one argument.
struct ArgumentSpace {
  ElementType type;
  Shape shape;
  /// For a scalar that sizes or indexes something. Without it, any value.
  std::optional<Interval> interval;
  /// For a tensor whose elements index something: each is below this, and none
  /// repeats if it has no more elements than that.
  std::optional<int64_t> indexLimit;
};

/// The sizes at run time of values whose type has dynamic dims.
using DynamicShapes = llvm::DenseMap<mlir::Value, Shape>;

struct GeneratedProgram {
  Program module;
  mlir::func::FuncOp function;
  Style style;
  std::vector<ArgumentSpace> arguments;
  DynamicShapes dynamicShapes;
};

/// The ranks and element counts that an op accepts of an operand.
struct ShapeLimits {
  int64_t minRank = 0;
  int64_t maxRank = 8;
  /// For programs that run.
  int64_t maxElements = 768;
};

/// Past 2^31, and within what the emulator can address.
inline constexpr int64_t kMostProductionElements = int64_t{5} << 29;

int64_t product(llvm::ArrayRef<int64_t> sizes);
mlir::Type elementTypeOf(mlir::Value value);

/// Builds `@main`. It keeps a pool of the values that later ops may use, and
/// knows the shape of each at run time and bounds on each index, so that ops
/// are defined by construction. A request that the pool cannot serve adds an
/// argument.
class ProgramBuilder : public mlir::ImplicitLocOpBuilder {
public:
  ProgramBuilder(mlir::MLIRContext &context, Choices &choose,
                 const Style &style);

  /// While it lives, ops go at the end of `block`, before its terminator if it
  /// has one. What they offer is withdrawn afterwards.
  class Scope {
  public:
    Scope(ProgramBuilder &builder, mlir::Block *block);
    ~Scope() { builder.pool.truncate(poolSize); }

  private:
    ProgramBuilder &builder;
    InsertionGuard guard;
    size_t poolSize;
  };

  /// Whether the function holds nothing but constants so far.
  bool isEmpty() const;
  /// Returns every offered value that nothing uses, and some that are used.
  /// Erases the ops and arguments that are then dead.
  GeneratedProgram finish();

  //===-- What is known ---------------------------------------------------===//

  /// Each records a fact and gives its value back. A value with dynamic dims
  /// must have its shape recorded.
  mlir::Value shaped(mlir::Value value, llvm::ArrayRef<int64_t> shape);

  mlir::Value bounded(mlir::Value index, Interval interval);
  Shape shapeOf(mlir::Value value) const;
  /// An index that is not `bounded` may be anything.
  Interval boundsOf(mlir::Value index) const {
    return bounds.lookup_or(index, Interval{INT64_MIN, INT64_MAX});
  }

  //===-- The pool --------------------------------------------------------===//

  void offer(mlir::Value value) { pool.push_back(value); }
  mlir::Value latest() const { return pool.back(); }
  /// A value that `fits`, most often the latest; null when there is none, and
  /// now and then when there is, so that programs have several sources.
  mlir::Value find(llvm::function_ref<bool(mlir::Value)> fits);
  /// The same among the values of kind `Kind` (tensor, memref or vector).
  template <typename Kind>
  mlir::Value findWithin(ShapeLimits limits) {
    return find([&](mlir::Value value) {
      return isa<Kind>(value.getType()) && isWithin(shapeOf(value), limits);
    });
  }
  /// Like `find` by type, but the latest is no likelier than the others, and
  /// there is always a result. Only for scalar types.
  mlir::Value pickAny(mlir::Type type);
  /// Offers it too.
  mlir::Value addArgument(mlir::Type type, llvm::ArrayRef<int64_t> shape = {});
  /// A tensor of indices below `limit`, which no other op gets.
  mlir::Value addIndices(llvm::ArrayRef<int64_t> shape, int64_t limit);
  mlir::Value addIndexArgument(Interval interval);

  mlir::Value pickTensor(ShapeLimits limits = {});
  /// Any of its dims may be dynamic.
  mlir::Value tensorOf(llvm::ArrayRef<int64_t> shape, mlir::Type elementType);
  mlir::Value emptyTensor(llvm::ArrayRef<int64_t> shape,
                          mlir::Type elementType);
  /// The init of an op that overwrites all of it without reading it.
  mlir::Value destination(llvm::ArrayRef<int64_t> shape,
                          mlir::Type elementType);
  /// `tensor` as `type`, which differs at most in which dims are dynamic.
  mlir::Value castTensor(mlir::Value tensor, mlir::Type type);

  //===-- Types, sizes and constants --------------------------------------===//

  mlir::Type drawElementType();
  /// Mostly `usual`.
  mlir::Type varyElementType(mlir::Type usual);
  /// From 1 to `limit`, or to thousands in a huge program.
  int64_t drawSize(int64_t limit);
  /// From 32 to thousands, mostly a multiple of a subgroup's size.
  int64_t drawLongSize();
  Shape drawShape(ShapeLimits limits = {});
  /// `shape` with some sizes replaced by the mark of a dynamic one.
  Shape hideSizes(llvm::ArrayRef<int64_t> shape);

  mlir::Value constant(mlir::TypedAttr value);
  mlir::Value indexConstant(int64_t value);
  /// An index that is `size` on every run: a constant, a dim or an argument.
  mlir::Value dynamicSize(int64_t size);
  /// An attribute, or at the style's chance a dynamicSize.
  mlir::OpFoldResult mixedSize(int64_t size);
  /// One for each dynamic dim of `type`.
  llvm::SmallVector<mlir::Value> dynamicSizesOf(mlir::ShapedType type,
                                                llvm::ArrayRef<int64_t> shape);
  /// Dynamic where the type of `value` is.
  llvm::SmallVector<mlir::OpFoldResult> mixedSizesOf(mlir::Value value);

  Choices &choose;
  const Style style;

private:
  /// A tensor argument, any of whose dims may be dynamic.
  mlir::Value addInput(llvm::ArrayRef<int64_t> shape, mlir::Type elementType);
  bool isWithin(llvm::ArrayRef<int64_t> shape, ShapeLimits limits) const;
  llvm::SmallVector<mlir::Value> chooseResults();
  void eraseDeadCode();

  GeneratedProgram program;
  mlir::Block *entry;
  llvm::SmallVector<mlir::Value> pool;
  llvm::DenseMap<mlir::Value, Interval> bounds;
  llvm::DenseMap<mlir::Attribute, mlir::Value> constants;
};

/// A random scalar type among those of `level`.
mlir::Type drawScalarType(Choices &choose, ProgramLevel level,
                          mlir::MLIRContext &context);

} // namespace shapefuzz
