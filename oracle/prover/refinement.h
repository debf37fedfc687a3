#pragma once

#include "oracle/prover/encoding/encoder.h"
#include "oracle/prover/pairing.h"

namespace shapefuzz {

/// A result or memref argument, as each function leaves it.
struct OutputPair {
  /// "result 0" or "argument 1".
  std::string name;
  mlir::Type type;
  encoding::Array expected;
  encoding::Array actual;
};

/// A ledger that also hears of paired ops.
class PairLedger : public encoding::Ledger {
public:
  /// The operands of `op` and its partner must never meet `violation`.
  virtual void forbidDifference(const encoding::Violation &violation,
                                mlir::Operation *op) = 0;
  /// The facts assumed in `body` are forgotten after it.
  virtual void inScope(llvm::function_ref<void()> body) = 0;
};

/// `actual` does not refine `expected`: for their sizes, and then for some
/// element. It is meaningless to ask about an element where the sizes differ.
encoding::Violation sizesDiffer(const encoding::Array &expected,
                                const encoding::Array &actual);
encoding::Violation elementsDiffer(const encoding::Array &expected,
                                   const encoding::Array &actual);

/// Encodes both functions on the same arguments, and tells the ledger all that
/// must hold for the outputs to mean what they say. An argument is given by its
/// contents, even where it is a memref.
llvm::Expected<std::vector<OutputPair>>
encodePair(mlir::func::FuncOp before, mlir::func::FuncOp after,
           const Pairing &pairing, encoding::Role afterRole,
           llvm::ArrayRef<encoding::Array> arguments,
           encoding::Vocabulary &words, PairLedger &ledger);

/// Tells the ledger only what the ops of `function`, outside opaque ops, need.
void assumeDefined(mlir::func::FuncOp function, const Pairing &pairing,
                   llvm::ArrayRef<encoding::Array> arguments,
                   encoding::Vocabulary &words, PairLedger &ledger);

/// The same, and that opaque loops run, with what their first and last trips
/// need. `onOpaque` may add what any other opaque op needs.
void assumeLoopsDefined(
    mlir::func::FuncOp function, const Pairing &pairing,
    llvm::ArrayRef<encoding::Array> arguments, encoding::Vocabulary &words,
    PairLedger &ledger,
    llvm::function_ref<void(encoding::Encoder &, mlir::Operation *)> onOpaque);

} // namespace shapefuzz
