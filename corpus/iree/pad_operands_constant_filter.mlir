// shapefuzz-case: 1
// about: A constant filter gets a negative pad
// listed: invalid-ir
// where: `iree-codegen-gpu-pad-operands`
// upstream: pad_of_constant_operand.mlir
// target: iree
// chip: gfx1100
// depth: module
// culprit: iree-codegen-gpu-pad-operands
// expect: IREE 3.14.0: invalid-ir in iree-codegen-gpu-pad-operands

func.func @main(%image: tensor<16x8x8xi8>) -> tensor<8x8x8xi32> {
  %c0 = arith.constant 0 : i32
  %filter = arith.constant dense<-1> : tensor<8x8x5xi8>
  %empty = tensor.empty() : tensor<8x8x8xi32>
  %init = linalg.fill ins(%c0 : i32) outs(%empty : tensor<8x8x8xi32>) -> tensor<8x8x8xi32>
  %0 = linalg.generic {indexing_maps = [affine_map<(h, w, f, k, c) -> (h + k * 2, c, w)>, affine_map<(h, w, f, k, c) -> (c, f, k)>, affine_map<(h, w, f, k, c) -> (h, w, f)>], iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%image, %filter : tensor<16x8x8xi8>, tensor<8x8x5xi8>) outs(%init : tensor<8x8x8xi32>) {
  ^bb0(%a: i8, %b: i8, %out: i32):
    %1 = arith.extsi %a : i8 to i32
    %2 = arith.extsi %b : i8 to i32
    %3 = arith.muli %1, %2 : i32
    %4 = arith.addi %out, %3 : i32
    linalg.yield %4 : i32
  } -> tensor<8x8x8xi32>
  return %0 : tensor<8x8x8xi32>
}
