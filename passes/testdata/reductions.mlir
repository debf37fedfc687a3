func.func @main(%x: tensor<3x136xi8>, %rows: tensor<3xi8>, %column: tensor<24x1x1xf16>, %total: tensor<f16>, %signal: tensor<14xi64>, %filter: tensor<4xi64>, %out: tensor<6xi64>) -> (tensor<3xi8>, tensor<f16>, tensor<6xi64>) {
  %min = linalg.reduce { arith.minui } ins(%x : tensor<3x136xi8>) outs(%rows : tensor<3xi8>) dimensions = [1]
  %sum = linalg.generic {indexing_maps = [affine_map<(k) -> (k, 0, 0)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
      ins(%column : tensor<24x1x1xf16>) outs(%total : tensor<f16>) {
  ^bb0(%in: f16, %acc: f16):
    %next = arith.addf %acc, %in : f16
    linalg.yield %next : f16
  } -> tensor<f16>
  %conv = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i * 2 + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
      ins(%signal, %filter : tensor<14xi64>, tensor<4xi64>) outs(%out : tensor<6xi64>) {
  ^bb0(%a: i64, %b: i64, %acc: i64):
    %k = linalg.index 1 : index
    %weight = arith.index_cast %k : index to i64
    %product = arith.muli %a, %b : i64
    %term = arith.addi %product, %weight : i64
    %next = arith.addi %term, %acc : i64
    linalg.yield %next : i64
  } -> tensor<6xi64>
  return %min, %sum, %conv : tensor<3xi8>, tensor<f16>, tensor<6xi64>
}
