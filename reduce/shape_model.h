#pragma once

#include "reduce/draft.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

namespace shapefuzz {

/// The extents, offsets and other numbers that make up a program's shapes, and
/// how they depend on each other. A change to one carries over to the rest.
class ShapeModel {
public:
  using Number = unsigned;
  using Numbers = llvm::SmallVector<Number>;
  /// It must not rise when one of its arguments falls.
  using Formula = std::function<int64_t(llvm::ArrayRef<int64_t>)>;

  explicit ShapeModel(Draft &draft);

  /// One of each set of equal numbers whose value is known.
  Numbers numbers() const;
  /// One of each set of aligned axes.
  Numbers axes() const;
  bool isKnown(Number number) const { return facts(number).value.has_value(); }
  int64_t valueOf(Number number) const { return *facts(number).value; }
  int64_t leastOf(Number number) const { return facts(number).least; }
  /// Whether a type or a list has a `?` for it.
  bool isDynamic(Number number) const { return facts(number).dynamic; }

  void lower(Number number, int64_t value);
  void makeStatic(Number number) { facts(number).makeStatic = true; }
  void drop(Number axis);
  /// Lowers whatever else must fall, and rewrites the draft.
  void apply();

  // What follows is for describeOp.

  /// None for a value that has no rank.
  Numbers axesOf(mlir::Value value);
  /// The value of an index.
  Number numberOf(mlir::Value index, int64_t least);
  Number fresh(std::optional<int64_t> value = std::nullopt, int64_t least = 1);

  /// They are dropped together.
  void align(Number a, Number b) { aligned.join(a, b); }
  /// They are aligned, and stay equal if they are.
  void same(Number a, Number b);
  void same(llvm::ArrayRef<Number> a, llvm::ArrayRef<Number> b);
  void equate(Number a, Number b);
  /// If `whole` is the formula of `parts`, it stays so. If it is more, it stays
  /// at least that.
  void define(Number whole, Numbers parts, Formula formula);
  /// `whole` stays at least the formula of `parts`, if it is.
  void bound(Number whole, Numbers parts, Formula formula);

  /// A list with an entry for each of `axes`, which is dropped with it.
  /// `attribute` holds the static entries, and is empty if all are `operands`.
  Numbers list(mlir::Operation *op, llvm::StringRef attribute,
               mlir::OperandRange operands, llvm::ArrayRef<Number> axes,
               int64_t least);
  /// The operands that give the dynamic extents of the op's result.
  void dynamicSizes(mlir::Operation *op, mlir::OperandRange operands);
  /// An attribute with an entry of any kind for each of `axes`.
  void entries(mlir::Operation *op, llvm::StringRef attribute, Numbers axes);
  /// An attribute whose numbers are positions among `axes`.
  void positions(mlir::Operation *op, llvm::StringRef attribute, Numbers axes);

  bool isDropped(Number number) const {
    return dropped.contains(aligned.findLeader(number));
  }
  /// The positions among `axes` that are left, counted anew.
  llvm::SmallVector<int64_t> renumber(llvm::ArrayRef<int64_t> positions,
                                      llvm::ArrayRef<Number> axes) const;
  /// Runs in `apply`, in order, after the types and lists have been rewritten.
  void afterwards(std::function<void()> edit) {
    edits.push_back(std::move(edit));
  }

  Draft &draft;
  /// The lists of a transform schedule follow the loops of one op only.
  bool scheduleIsDescribed = false;

private:
  struct Facts {
    std::optional<int64_t> value;
    int64_t least = 1;
    bool dynamic = false;
    bool makeStatic = false;
  };
  struct Relation {
    Number whole;
    Numbers parts;
    Formula formula;
    bool exact;
  };
  struct Entry {
    Number number;
    /// Its place among the op's operands, unless it is static.
    std::optional<unsigned> operand;
  };
  struct List {
    mlir::Operation *op;
    std::string attribute;
    llvm::SmallVector<Entry> entries;
    /// An entry that turns static has a place in the attribute or the type.
    bool hasStaticForm;
  };

  Facts &facts(Number number) { return allFacts[equal.findLeader(number)]; }
  const Facts &facts(Number number) const {
    return allFacts[equal.findLeader(number)];
  }
  const Tensor *traced(mlir::Value value);
  int64_t evaluate(const Relation &relation) const;
  void keepRelationsThatHold();
  bool lowerParts(const Relation &relation);
  bool repair(const Relation &relation);
  void rewriteValue(mlir::Value value, llvm::ArrayRef<Number> axes);
  void rewriteList(const List &list, llvm::SmallVectorImpl<unsigned> &unneeded);

  std::vector<Facts> allFacts;
  llvm::IntEqClasses equal;
  llvm::IntEqClasses aligned;
  llvm::DenseSet<Number> dropped;
  llvm::MapVector<mlir::Value, Numbers> shapes;
  llvm::MapVector<mlir::Value, Number> indices;
  std::vector<Relation> relations;
  std::vector<List> lists;
  std::vector<std::function<void()>> edits;
  std::optional<llvm::DenseMap<mlir::Value, Tensor>> trace;
};

/// Tells `model` how the op's shapes and lists hang together.
void describeOp(ShapeModel &model, mlir::Operation *op);

} // namespace shapefuzz
