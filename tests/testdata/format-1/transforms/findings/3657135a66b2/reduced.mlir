func.func @main(%arg0: index) -> index {
  %0 = arith.index_cast %arg0 : index to i32
  %1 = arith.index_cast %0 : i32 to index
  return %1 : index
}
