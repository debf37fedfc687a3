module {
  util.func public @main(%arg0: i32, %arg1: !hal.buffer_view, %arg2: !hal.buffer_view) -> !hal.buffer_view attributes {iree.abi.stub, iree.reflection = {iree.abi.declaration = "sync func @main(%input0: i32, %input1: tensor<i32>, %input2: tensor<i16>) -> (%output0: tensor<i16>)"}} {
    %0 = hal.tensor.import %arg1 "input1" : !hal.buffer_view -> tensor<i32>
    %1 = hal.tensor.import %arg2 "input2" : !hal.buffer_view -> tensor<i16>
    %2 = util.call @_main(%arg0, %0, %1) : (i32, tensor<i32>, tensor<i16>) -> tensor<i16>
    %3 = hal.tensor.export %2 "output0" : tensor<i16> -> !hal.buffer_view
    util.return %3 : !hal.buffer_view
  }
  util.func private @_main(%arg0: i32, %arg1: tensor<i32>, %arg2: tensor<i16>) -> tensor<i16> attributes {hal.abi.convention = #hal.abi.convention<synchronous>} {
    %0 = linalg.fill ins(%arg0 : i32) outs(%arg1 : tensor<i32>) -> tensor<i32>
    %1 = linalg.copy ins(%0 : tensor<i32>) outs(%arg2 : tensor<i16>) -> tensor<i16>
    util.return %1 : tensor<i16>
  }
}
