// inputs: 10
// want: 55
func.func @recursion(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %small = arith.cmpi sle, %n, %one : i32
  cf.cond_br %small, ^done(%n : i32), ^more
^more:
  %m = arith.subi %n, %one : i32
  %r = call @recursion(%m) : (i32) -> i32
  %s = arith.addi %r, %n : i32
  cf.br ^done(%s : i32)
^done(%result: i32):
  return %result : i32
}
// -----
// unsupported: nest too deeply
func.func @endless_recursion() {
  call @endless_recursion() : () -> ()
  return
}
// -----
// unsupported: more than 5000000 steps
func.func @endless_loop() {
  cf.br ^again
^again:
  cf.br ^again
}
// -----
// inputs: 0; 3; 1; 2xi32=5 6; 2xi32=7 8
// want: 2xi32=7 8; 2xi32=5 6
func.func @yield_swaps(%lo: index, %hi: index, %by: index, %a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %r:2 = scf.for %i = %lo to %hi step %by iter_args(%x = %a, %y = %b) -> (tensor<2xi32>, tensor<2xi32>) {
    scf.yield %y, %x : tensor<2xi32>, tensor<2xi32>
  }
  return %r#0, %r#1 : tensor<2xi32>, tensor<2xi32>
}
// -----
// Each iteration inserts into the tensor as it was before the loop.
// inputs: 0; 3; 1
// want: 3xindex=1 2 0
func.func @captured_tensor_is_kept(%lo: index, %hi: index, %by: index, %t: tensor<3xindex>, %e: tensor<3xindex>) -> tensor<3xindex> {
  %copy = arith.maxsi %t, %t : tensor<3xindex>
  %r = scf.for %i = %lo to %hi step %by iter_args(%x = %e) -> tensor<3xindex> {
    %y = tensor.insert %lo into %copy[%i] : tensor<3xindex>
    scf.yield %y : tensor<3xindex>
  }
  return %r : tensor<3xindex>
}
// -----
// inputs: 1; 20
// want: 32; 20
func.func @while_and_switch(%one: index, %limit: index) -> (index, index) {
  %r = scf.while (%x = %one) : (index) -> index {
    %go = arith.cmpi slt, %x, %limit : index
    scf.condition(%go) %x : index
  } do {
  ^bb0(%x: index):
    %y = arith.addi %x, %x : index
    scf.yield %y : index
  }
  %s = scf.index_switch %r -> index
  case 16 { scf.yield %one : index }
  case 32 { scf.yield %limit : index }
  default { scf.yield %r : index }
  return %r, %s : index, index
}
// -----
// undefined-input: an index or condition is poison
func.func @branch_on_poison() {
  %p = ub.poison : i1
  scf.if %p {
  }
  return
}
// -----
// unsupported: does not know vector.print
func.func @unknown_op(%x: i32) {
  vector.print %x : i32
  return
}
// -----
// inputs: 0
// undefined-input: the step is not positive
func.func @no_trip_excuses_a_zero_step(%n: index) -> index {
  scf.for %i = %n to %n step %n {
  }
  return %n : index
}
// -----
// inputs: 1; 127; 42
// want: 85
func.func @counter_ends_at_the_largest_value(%from: i8, %to: i8, %by: i8) -> i8 {
  %last = scf.for %i = %from to %to step %by iter_args(%old = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %last : i8
}
// -----
// inputs: 2; 127; 42
// undefined-input: the counter overflows
func.func @counter_ends_past_the_largest_value(%from: i8, %to: i8, %by: i8) -> i8 {
  scf.for %i = %from to %to step %by : i8 {
  }
  return %from : i8
}
// -----
// inputs: 2; 127; 42
// want: 86
func.func @unsigned_counter_has_more_room(%from: i8, %to: i8, %by: i8) -> i8 {
  %last = scf.for unsigned %i = %from to %to step %by iter_args(%old = %from) -> i8 : i8 {
    scf.yield %i : i8
  }
  return %last : i8
}
// -----
// inputs: 0
// undefined-input: a step is not positive
func.func @no_parallel_trip_excuses_a_zero_step(%n: index) -> index {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
  }
  return %n : index
}
