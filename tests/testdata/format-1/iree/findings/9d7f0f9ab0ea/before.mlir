module {
  util.func public @main() -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main() -> (%output0: tensor<4xi16>)"}} {
    %0 = util.call @_main() : () -> tensor<4xi16>
    %1 = hal.tensor.export %0 "output0" : tensor<4xi16> -> !hal.buffer_view
    util.return %1 : !hal.buffer_view
  }
  util.func private @_main() -> tensor<4xi16> attributes {hal.abi.convention = #hal.abi.convention<synchronous>} {
    %c1_i8 = arith.constant 1 : i8
    %0 = tensor.empty() : tensor<4xi8>
    %1 = linalg.fill ins(%c1_i8 : i8) outs(%0 : tensor<4xi8>) -> tensor<4xi8>
    %2 = tensor.empty() : tensor<4xi16>
    %3 = linalg.copy ins(%1 : tensor<4xi8>) outs(%2 : tensor<4xi16>) -> tensor<4xi16>
    util.return %3 : tensor<4xi16>
  }
}
