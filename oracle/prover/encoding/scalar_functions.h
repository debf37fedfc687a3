#pragma once

#include "core/tensor.h"
#include "mlir/IR/Builders.h"
#include "oracle/evaluation.h"
#include "oracle/prover/encoding/array.h"

namespace shapefuzz::encoding {

/// The values that a Scalar of this type can have.
Range rangeOf(ElementType type);
Int fromBits(uint64_t bits, ElementType type);
uint64_t toBits(Int value, ElementType type);

/// Float arithmetic, and the other elementwise ops that have no encoding of
/// their own, as uninterpreted functions. The interpreter gives their values on
/// constants.
class ScalarFunctions {
public:
  /// With `keepFloats`, a float computed from constants stays a term, so that
  /// `interpret` can give its error bound.
  ScalarFunctions(logic::Arena &arena, bool keepFloats);

  /// `op` is pure and elementwise, and has one result.
  Scalar apply(mlir::Operation *op, llvm::ArrayRef<Scalar> operands);

  /// Runs the ops that a term without variables stands for.
  std::optional<Output> interpret(Term term, mlir::Type type);

private:
  struct Function {
    mlir::OperationName name;
    mlir::DictionaryAttr attributes;
    mlir::FunctionType type;
    unsigned valueSymbol;
    unsigned poisonSymbol;
  };

  const Function &functionOf(mlir::Operation *op);
  const Function *find(unsigned symbol) const;
  std::optional<Term> fold(Term applied);
  std::optional<Term> applyIdentity(const Function &function, Term applied);
  mlir::Value build(mlir::OpBuilder &builder, Term term, mlir::Type type,
                    llvm::DenseMap<unsigned, mlir::Value> &built);

  logic::Arena &arena;
  bool keepFloats;
  std::deque<Function> functions;
  llvm::DenseMap<unsigned, std::optional<Term>> folded;
};

} // namespace shapefuzz::encoding
