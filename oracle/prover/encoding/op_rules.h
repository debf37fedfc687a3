#pragma once

#include "mlir/IR/Operation.h"

#include <functional>

namespace shapefuzz::encoding {

class Encoder;

/// Which ops are encoded. The others are opaque: each must be paired with one
/// like it in the other function.
struct Policy {
  /// Whether the contents of buffers are followed. That needs every op that
  /// touches memory to be encoded.
  bool followsMemory = false;
  /// Whether `scf.forall` on tensors and `scf.if` are encoded.
  bool encodesControlFlow = false;
  /// A loop or a reduction of at most this many steps is unrolled.
  int64_t unrollLimit = 1;
};

/// What each op means. Adding an op takes one function in the file of its
/// family, and one line in that file's `add...Ops`.
class OpRules {
public:
  struct Rule {
    std::function<void(Encoder &, mlir::Operation *)> encode;
    /// For an op that is encoded only in some of its forms.
    std::function<bool(mlir::Operation *, const Policy &)> applies;
  };

  static const OpRules &get();
  const Rule *find(mlir::Operation *op) const;

  template <typename Op>
  void add(void (*encode)(Encoder &, Op),
           bool (*applies)(Op, const Policy &) = nullptr) {
    rules[Op::getOperationName()] = wrap(encode, applies);
  }

  /// For an op that the linked MLIR lacks.
  void add(llvm::StringRef name, Rule rule) { rules[name] = std::move(rule); }
  /// For ops that share a function.
  template <typename... Ops>
  void addAll(const Rule &rule) {
    (rules.try_emplace(Ops::getOperationName(), rule), ...);
  }

  template <typename Op>
  static Rule wrap(void (*encode)(Encoder &, Op),
                   bool (*applies)(Op, const Policy &) = nullptr) {
    return {[=](Encoder &encoder, mlir::Operation *op) {
              encode(encoder, mlir::cast<Op>(op));
            },
            [=](mlir::Operation *op, const Policy &policy) {
              return !applies || applies(mlir::cast<Op>(op), policy);
            }};
  }

  /// For every `linalg::LinalgOp`.
  Rule structured;
  /// For the ops of `arith` and `math` that have no rule of their own.
  Rule uninterpreted;

private:
  llvm::StringMap<Rule> rules;
};

void addAffineOps(OpRules &rules);
void addControlFlowOps(OpRules &rules);
void addGpuOps(OpRules &rules);
void addIreeKernelOps(OpRules &rules);
void addIreeOps(OpRules &rules);
void addLinalgOps(OpRules &rules);
void addMemRefOps(OpRules &rules);
void addScalarOps(OpRules &rules);
void addTensorOps(OpRules &rules);
void addVectorOps(OpRules &rules);

/// Decided from the op and its regions alone.
bool isEncoded(mlir::Operation *op, const Policy &policy);
/// Whether every op but the terminator is.
bool isEncoded(mlir::Block &block, const Policy &policy);
/// Whether the block is encoded, reads no memory and makes only scalars, so
/// that it can be the body of an op on each element.
bool isScalarBody(mlir::Block &block, Policy policy);

} // namespace shapefuzz::encoding
