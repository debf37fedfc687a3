// shapefuzz-case: 1
// about: For a reduction whose input map has an offset, a stride or a constant, the copy of a tile of several rows is vectorized with the sizes of one, so the others are never written
// listed: wrong-gpu
// where: `iree-codegen-generic-vectorization`, as `iree-codegen-materialize-vector-tile-sizes` tells it to
// target: iree
// chip: gfx942
// depth: module
// culprit: iree-codegen-generic-vectorization
// needs: affine_map<\([^)]*\) -> \(([^)]*, )?([0-9]+|[a-z0-9]+ [+*] [0-9]+)[,)]
// expect: IREE 3.14.0: wrong-result in iree-codegen-generic-vectorization
// input: 3x128xi32=1
// input: 2x128xi32=1

func.func @main(%a: tensor<3x128xi32>, %b: tensor<2x128xi32>) -> tensor<2xi32> {
  %c0 = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<2xi32>
  %init = linalg.fill ins(%c0 : i32) outs(%empty : tensor<2xi32>) -> tensor<2xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + 1, j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%a, %b : tensor<3x128xi32>, tensor<2x128xi32>) outs(%init : tensor<2xi32>) {
  ^bb0(%x: i32, %y: i32, %out: i32):
    %1 = arith.addi %x, %y : i32
    %2 = arith.addi %1, %out : i32
    linalg.yield %2 : i32
  } -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
