// shapefuzz-case: 1
// about: The inserts after the loop take the results that follow their `iter_arg`, and not the new ones at the end
// listed: wrong-pass
// found: in the source
// where: `iree-codegen-hoist-vector-extract-insert-slice`
// origin: 821946e348c6
// target: iree
// passes: builtin.module(func.func(iree-codegen-hoist-vector-extract-insert-slice))
// culprit: iree-codegen-hoist-vector-extract-insert-slice
// expect: IREE 3.14.0: wrong-result in iree-codegen-hoist-vector-extract-insert-slice
// input: 4xi32=3 -4 1 -13
// input: 2xi32=-15 -5
// input: index=7

func.func @main(%v: vector<4xi32>, %w: vector<2xi32>, %n: index) -> (vector<4xi32>, vector<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %v, %b = %w) -> (vector<4xi32>, vector<2xi32>) {
    %lo = vector.extract_strided_slice %a offsets = [0], sizes = [2], strides = [1] : vector<4xi32> to vector<2xi32>
    %hi = vector.extract_strided_slice %a offsets = [2], sizes = [2], strides = [1] : vector<4xi32> to vector<2xi32>
    %x = arith.addi %lo, %b : vector<2xi32>
    %y = arith.addi %hi, %b : vector<2xi32>
    %z = arith.addi %b, %b : vector<2xi32>
    %zero = arith.constant dense<0> : vector<4xi32>
    %p = vector.insert_strided_slice %x, %v offsets = [0], strides = [1] : vector<2xi32> into vector<4xi32>
    %q = vector.insert_strided_slice %y, %p offsets = [2], strides = [1] : vector<2xi32> into vector<4xi32>
    scf.yield %q, %z : vector<4xi32>, vector<2xi32>
  }
  return %r#0, %r#1 : vector<4xi32>, vector<2xi32>
}
