#include "benchmarks/transformer.h"

#include <random>

namespace shapefuzz {

using llvm::formatv;

namespace {

constexpr int64_t kTokens = 32;
constexpr int64_t kWidth = 64;

/// {0} is the layer, {1} the next, and {2} its scale.
constexpr const char *kLayer = R"(
  %n{0} = func.call @normalize(%x{0}) : (!x) -> !x
  %q{0} = linalg.matmul ins(%n{0}, %wq : !x, !w) outs(%zeros : !x) -> !x
  %k{0} = linalg.matmul ins(%n{0}, %wk : !x, !w) outs(%zeros : !x) -> !x
  %v{0} = linalg.matmul ins(%n{0}, %wv : !x, !w) outs(%zeros : !x) -> !x
  %dots{0} = linalg.matmul indexing_maps = [#ik, #jk, #ij]
      ins(%q{0}, %k{0} : !x, !x) outs(%noScores : !s) -> !s
  %scale{0} = arith.constant dense<{2}> : !s
  %scores{0} = linalg.mul ins(%dots{0}, %scale{0} : !s, !s) outs(%noScores : !s) -> !s
  %p{0} = linalg.softmax dimension(1) ins(%scores{0} : !s) outs(%noScores : !s) -> !s
  %mixed{0} = linalg.matmul ins(%p{0}, %v{0} : !s, !x) outs(%zeros : !x) -> !x
  %y{0} = linalg.matmul ins(%mixed{0}, %wq : !x, !w) outs(%x{0} : !x) -> !x
  %m{0} = func.call @normalize(%y{0}) : (!x) -> !x
  %h{0} = linalg.matmul ins(%m{0}, %wk : !x, !w) outs(%zeros : !x) -> !x
  %x{1} = linalg.matmul ins(%h{0}, %wv : !x, !w) outs(%y{0} : !x) -> !x)";

/// {0} is the element type, {1} the tokens, {2} the width, {3} its reciprocal,
/// {4} the layers, and {5} their number.
constexpr const char *kFrame = R"(
!x = tensor<{1}x{2}x{0}>
!w = tensor<{2}x{2}x{0}>
!s = tensor<{1}x{1}x{0}>
!r = tensor<{1}x{0}>
#ij = affine_map<(i, j, k) -> (i, j)>
#ik = affine_map<(i, j, k) -> (i, k)>
#jk = affine_map<(i, j, k) -> (j, k)>
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
func.func private @normalize(%x: !x) -> !x {{
  %none = arith.constant dense<0.0> : !r
  %empty = tensor.empty() : !x
  %share = arith.constant {3:f6} : {0}
  %sums = linalg.generic {{indexing_maps = [#all, #row], iterator_types = ["parallel", "reduction"]}
      ins(%x : !x) outs(%none : !r) {{
  ^bb0(%a: {0}, %sum: {0}):
    %square = arith.mulf %a, %a : {0}
    %next = arith.addf %sum, %square : {0}
    linalg.yield %next : {0}
  } -> !r
  %y = linalg.generic {{indexing_maps = [#row, #all, #all], iterator_types = ["parallel", "parallel"]}
      ins(%sums, %x : !r, !x) outs(%empty : !x) {{
  ^bb0(%sum: {0}, %a: {0}, %unused: {0}):
    %mean = arith.mulf %sum, %share : {0}
    %factor = math.rsqrt %mean : {0}
    %b = arith.mulf %a, %factor : {0}
    linalg.yield %b : {0}
  } -> !x
  return %y : !x
}
func.func @main(%x0: !x, %wq: !w, %wk: !w, %wv: !w) -> !x {{
  %zeros = arith.constant dense<0.0> : !x
  %noScores = arith.constant dense<0.0> : !s{4}
  return %x{5} : !x
}
)";

} // namespace

std::string Transformer::scaleOf(unsigned layer) {
  return formatv("{0:e6}", 0.125 + layer / 64.0);
}

std::string Transformer::program() const {
  std::string body;
  for (unsigned layer = 0; layer < layers; ++layer)
    body += formatv(kLayer, layer, layer + 1, scaleOf(layer));
  return formatv(kFrame, type.str(), kTokens, kWidth, 1.0 / kWidth, body,
                 layers);
}

Inputs Transformer::inputs(uint64_t seed) const {
  std::mt19937_64 random(seed);
  Inputs all;
  for (int64_t rows : {kTokens, kWidth, kWidth, kWidth}) {
    std::normal_distribution<double> normal(
        0, all.empty() ? 1 : 1 / std::sqrt(kWidth));
    Tensor &input = all.emplace_back(type, Shape{rows, kWidth});
    for (int64_t i = 0; i < rows * kWidth; ++i)
      input.elements.push_back(type.fromDouble(normal(random)));
  }
  return all;
}

} // namespace shapefuzz
