// shapefuzz-case: 1
// about: A reduction whose map is no projected permutation cannot be expanded
// target: transforms
// passes: --sf-plan-reductions --sf-expand-reduction-dim=widths=4
// expect: MLIR 22.1.8 with expand-dims-unchecked-maps: invalid-ir in sf-expand-reduction-dim
// expect: MLIR 22.1.8: pass

func.func @main(%column: tensor<8x1x1xi32>, %total: tensor<i32>) -> tensor<i32> {
  %sum = linalg.generic {indexing_maps = [affine_map<(k) -> (k, 0, 0)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
      ins(%column : tensor<8x1x1xi32>) outs(%total : tensor<i32>) {
  ^bb0(%in: i32, %acc: i32):
    %next = arith.addi %acc, %in : i32
    linalg.yield %next : i32
  } -> tensor<i32>
  return %sum : tensor<i32>
}
