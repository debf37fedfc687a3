// shapefuzz-case: 1
// about: A broadcast input, such as `(d0, d1) -> (d0)`, is flattened like the output
// listed: invalid-ir
// where: `structured.flatten_elementwise`
// needs: \(d0, d1\) -> \((d[01])?\)|d2\) -> \((d.)?(, d.)?\)|-> \((.*, )?0[,)]
// report: https://github.com/llvm/llvm-project/pull/207005
// origin: 36460990d988
// target: transforms
// passes: builtin.module(transform-interpreter)
// culprit: transform.structured.flatten_elementwise
// expect: MLIR 22.1.8: wrong-result in transform-interpreter
// input: 2xf32=0 0
// input: 1x2xf32=[0 0]

#map = affine_map<(d0, d1) -> (d1)>
#map1 = affine_map<(d0, d1) -> (d0, d1)>
func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel"]} ins(%arg0 : tensor<2xf32>) outs(%arg1 : tensor<1x2xf32>) attrs =  {target0} {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<1x2xf32>
  return %0 : tensor<1x2xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match attributes {target0} in %arg0 : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.flatten_elementwise %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
