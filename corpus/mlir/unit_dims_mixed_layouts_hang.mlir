// shapefuzz-case: 1
// about: A generic from `memref<1x2xf32>` to `memref<1x2xf32, strided<[4, 1]>>`. It ends if both are strided, and so does the pass `linalg-fold-unit-extent-dims`
// listed: hang
// where: `linalg.fold_unit_extent_dims_via_reshapes`
// needs: fold_unit_extent_dims_via_reshapes
// timeout: 1s
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.apply_patterns
// expect: MLIR 22.1.8: hang in transform-interpreter

func.func @main(%a: memref<1x2xf32>, %m: memref<1x4xf32>) {
  %b = memref.subview %m[0, 0] [1, 2] [1, 1] : memref<1x4xf32> to memref<1x2xf32, strided<[4, 1]>>
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : memref<1x2xf32>) outs(%b : memref<1x2xf32, strided<[4, 1]>>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %h = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %h {
      transform.apply_patterns.linalg.fold_unit_extent_dims_via_reshapes
    } : !transform.any_op
    transform.yield
  }
}

