#pragma once

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/OpDefinition.h"
#include "oracle/prover/encoding/ledger.h"
#include "oracle/prover/encoding/op_rules.h"
#include "oracle/prover/encoding/vocabulary.h"

namespace shapefuzz::encoding {

enum class Role {
  /// What its ops need is assumed.
  Before,
  /// What its ops need is proved.
  After,
  /// The same, but it is taken not to overflow in index arithmetic, which
  /// passes reassociate freely.
  AfterWithoutOverflow,
};

/// "'arith.addi' at file:3:5".
std::string describe(mlir::Operation *op);

/// Gives each value of one function its Array, an op at a time.
class Encoder {
public:
  Encoder(Vocabulary &words, Ledger &ledger, const Policy &policy, Role role)
      : words(words), ledger(ledger), policy(policy), role(role),
        path(words.arena.number(1)) {}

  /// `op` is encoded under the policy. Does nothing after a failure.
  void encode(mlir::Operation *op);
  /// Encodes the block, and gives the operands of its terminator.
  std::optional<llvm::SmallVector<Array, 1>>
  encodeBody(mlir::Block &block, llvm::ArrayRef<Array> arguments);
  /// Keeps the first reason.
  void fail(const llvm::Twine &reason);
  bool hasFailed() const { return !failure.empty(); }
  /// Makes `op` the one that messages name. False, and a failure, if one of its
  /// operands has no Array.
  bool enter(mlir::Operation *op);

  Array get(mlir::Value value) const { return values.at(value); }
  bool has(mlir::Value value) const { return values.contains(value); }
  Scalar scalar(mlir::Value value) const { return values.at(value).element; }
  /// An integer that must not be poison.
  Term index(mlir::OpFoldResult value);
  Terms indices(llvm::ArrayRef<mlir::OpFoldResult> values);
  Terms indices(mlir::ValueRange values);
  Term number(Int value) { return words.arena.number(value); }
  Terms numbers(llvm::ArrayRef<int64_t> values);
  Terms staticSizes(mlir::Type type);
  /// Each result, with its needs recorded. The operands are the dimensions and
  /// then the symbols.
  Terms evaluate(mlir::AffineMap map, TermRange operands);

  void bind(mlir::Value value, const Array &array) { values[value] = array; }
  /// Binds, and requires the static sizes of the value's type.
  void define(mlir::Value value, Array array);
  void define(mlir::Value value, TermRange sizes,
              llvm::function_ref<Scalar(TermRange)> elementAt);
  void defineScalar(mlir::Value value, Scalar scalar);

  /// The current op is undefined unless `condition` holds; `cause` says what
  /// happens otherwise.
  void require(Term condition, llvm::StringRef cause);
  void forbid(const Violation &violation, llvm::StringRef cause);
  void requireSameSizes(TermRange a, TermRange b);
  /// Limits the proof to inputs on which `condition` holds, and says so.
  void assume(Term condition, const char *sentence);
  /// Assumes that a value of the first function is small enough to exist.
  void limitSize(mlir::Type type, TermRange sizes);
  /// Index arithmetic must not overflow. Overflow is observable where wrapping
  /// around would change a result.
  void requireNoOverflow(Term value, bool isObservable);
  bool proves(Term condition);

  /// While it lives, ops are taken to run only where `condition` holds.
  class Guard {
  public:
    Guard(Encoder &encoder, Term condition)
        : encoder(encoder), outer(encoder.path) {
      encoder.path = outer && condition;
    }
    Guard(const Guard &) = delete;
    ~Guard() { encoder.path = outer; }

  private:
    Encoder &encoder;
    Term outer;
  };

  Vocabulary &words;
  Ledger &ledger;
  const Policy policy;
  const Role role;
  Term path;
  std::string failure;
  /// When the policy follows memory: each buffer's elements, by address.
  std::map<unsigned, Array> memory;
  llvm::DenseSet<unsigned> constantBuffers;
  /// What `linalg.index` gives inside each structured op.
  llvm::DenseMap<mlir::Operation *, Terms> iterations;
  /// The trip counts of the encoded `scf.forall` loops around the current op.
  Terms enclosingTrips;

private:
  Term evaluate(mlir::AffineExpr expr, unsigned dims, TermRange operands);

  llvm::DenseMap<mlir::Value, Array> values;
  mlir::Operation *current = nullptr;
};

} // namespace shapefuzz::encoding
