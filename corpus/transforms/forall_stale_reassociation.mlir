// shapefuzz-case: 1
// about: A second expand_shape must not meet the reassociation that the tile's first one had
// target: transforms
// passes: --sf-expand-forall-destination=top-down=false
// expect: MLIR 22.1.8 with forall-stale-reassociation: invalid-ir in sf-expand-forall-destination
// expect: MLIR 22.1.8: pass

func.func @main(%x: tensor<2x2x3xi32>, %init: tensor<24xi32>) -> tensor<24xi32> {
  %r = scf.forall (%i) = (0) to (24) step (12) shared_outs(%out = %init) -> tensor<24xi32> {
    %tile = tensor.extract_slice %out[%i] [12] [1] : tensor<24xi32> to tensor<12xi32>
    %once = tensor.expand_shape %tile [[0, 1]] output_shape [4, 3] : tensor<12xi32> into tensor<4x3xi32>
    %twice = tensor.expand_shape %once [[0, 1], [2]] output_shape [2, 2, 3] : tensor<4x3xi32> into tensor<2x2x3xi32>
    %work = linalg.sub ins(%twice, %x : tensor<2x2x3xi32>, tensor<2x2x3xi32>) outs(%twice : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
    %back = tensor.collapse_shape %work [[0, 1], [2]] : tensor<2x2x3xi32> into tensor<4x3xi32>
    %done = tensor.collapse_shape %back [[0, 1]] : tensor<4x3xi32> into tensor<12xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %done into %out[%i] [12] [1] : tensor<12xi32> into tensor<24xi32>
    }
  }
  return %r : tensor<24xi32>
}
