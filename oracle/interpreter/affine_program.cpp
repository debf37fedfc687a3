#include "oracle/interpreter/affine_program.h"

namespace shapefuzz::interpreter {

using namespace mlir;

static int64_t applyOperator(const Execution &at, AffineExprKind kind,
                             int64_t a, int64_t b) {
  if (kind == AffineExprKind::Add || kind == AffineExprKind::Mul) {
    int64_t result = 0;
    if (kind == AffineExprKind::Add ? llvm::AddOverflow(a, b, result)
                                    : llvm::MulOverflow(a, b, result))
      at.undefined("an affine expression overflows");
    return result;
  }
  if (b == 0)
    at.trap("an affine expression divides by 0");
  if (b <= 0) {
    at.undefined("an affine expression divides by " + llvm::Twine(b));
    return 0;
  }
  if (kind == AffineExprKind::Mod)
    return llvm::mod(a, b);
  return kind == AffineExprKind::FloorDiv ? llvm::divideFloorSigned(a, b)
                                          : llvm::divideCeilSigned(a, b);
}

AffineProgram::AffineProgram(ArrayRef<AffineExpr> expressions,
                             unsigned dimCount) {
  for (AffineExpr root : expressions)
    root.walk([&](AffineExpr expression) {
      Node &node = nodes.emplace_back(Node{expression.getKind()});
      if (auto constant = dyn_cast<AffineConstantExpr>(expression))
        node.value = constant.getValue();
      else if (auto dim = dyn_cast<AffineDimExpr>(expression))
        node.value = dim.getPosition();
      else if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
        node.value = dimCount + symbol.getPosition();
    });
}

Shape AffineProgram::evaluate(const Execution &at, Indices operands) const {
  Shape stack;
  for (const Node &node : nodes) {
    if (node.kind == AffineExprKind::Constant) {
      stack.push_back(node.value);
    } else if (node.kind > AffineExprKind::LAST_AFFINE_BINARY_OP) {
      stack.push_back(operands[node.value]);
    } else {
      int64_t right = stack.pop_back_val();
      stack.back() = applyOperator(at, node.kind, stack.back(), right);
    }
  }
  return stack;
}

bool AffineProgram::isRisingLinear() const {
  for (auto [i, node] : llvm::enumerate(nodes)) {
    bool isScaling = node.kind == AffineExprKind::Mul &&
                     nodes[i - 1].kind == AffineExprKind::Constant;
    bool isLeaf = node.kind > AffineExprKind::LAST_AFFINE_BINARY_OP;
    if (node.value < 0 ||
        !(isLeaf || isScaling || node.kind == AffineExprKind::Add))
      return false;
  }
  return true;
}

} // namespace shapefuzz::interpreter
