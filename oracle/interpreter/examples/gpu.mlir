// want: 4xi32=4 3 2 1
func.func @barrier(%m: memref<4xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
      workgroup(%shared : memref<4xi32, #gpu.address_space<workgroup>>) {
    %v = memref.load %m[%t] : memref<4xi32>
    memref.store %v, %shared[%t] : memref<4xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %other = affine.apply affine_map<(t) -> (3 - t)>(%t)
    %w = memref.load %shared[%other] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %w, %m[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}
// -----
// The reader runs first.
// undefined-input: by thread 2 races with a read by thread 1, with no barrier between
func.func @no_barrier(%m: memref<4xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
      workgroup(%shared : memref<4xi32, #gpu.address_space<workgroup>>) {
    %v = memref.load %m[%t] : memref<4xi32>
    memref.store %v, %shared[%t] : memref<4xi32, #gpu.address_space<workgroup>>
    %other = affine.apply affine_map<(t) -> (3 - t)>(%t)
    %w = memref.load %shared[%other] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %w, %m[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}
// -----
// The writer runs first, so the values come out right.
// undefined-input: by thread 1 races with a write by thread 0, with no barrier between
func.func @no_barrier_by_luck(%m: memref<4xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
      workgroup(%shared : memref<4xi32, #gpu.address_space<workgroup>>) {
    %v = memref.load %m[%t] : memref<4xi32>
    memref.store %v, %shared[%t] : memref<4xi32, #gpu.address_space<workgroup>>
    %other = affine.apply affine_map<(t) -> (0)>(%t)
    %w = memref.load %shared[%other] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %w, %m[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}
// -----
// undefined-input: races with a write by another parallel iteration or block
func.func @barrier_does_not_order_blocks(%m: memref<4xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
      workgroup(%shared : memref<4xi32, #gpu.address_space<workgroup>>) {
    %v = memref.load %m[%t] : memref<4xi32>
    memref.store %v, %shared[%t] : memref<4xi32, #gpu.address_space<workgroup>>
    amdgpu.lds_barrier
    %other = affine.apply affine_map<(t) -> (3 - t)>(%t)
    %w = memref.load %shared[%other] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %w, %m[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}
// -----
// undefined-input: thread 0 reaches it and thread 1 does not
func.func @divergent_barrier() {
  %one = arith.constant 1 : index
  %n = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %first = arith.cmpi ult, %t, %one : index
    scf.if %first {
      gpu.barrier
    }
    gpu.terminator
  }
  return
}
// -----
// want: 4xi32=2 3 4 poison; 4xi32=4 6 4 6; 4xi32=24 24 24 24
func.func @collectives(%a: memref<4xi32>, %b: memref<4xi32>, %c: memref<4xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %by1 = arith.constant 1 : i32
    %width = arith.constant 4 : i32
    %v = memref.load %a[%t] : memref<4xi32>
    %0, %valid = gpu.shuffle down %v, %by1, %width : i32
    %1 = gpu.subgroup_reduce add %v cluster(size = 2, stride = 2) : (i32) -> i32
    %2 = gpu.all_reduce mul %v {} : (i32) -> i32
    memref.store %0, %a[%t] : memref<4xi32>
    memref.store %1, %b[%t] : memref<4xi32>
    memref.store %2, %c[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}
// -----
// want: 528
func.func @warp_on_lane_0(%m: memref<index>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %own = vector.broadcast %t : index to vector<1xindex>
    %sum = gpu.warp_execute_on_lane_0(%t)[32] args(%own : vector<1xindex>) -> (index) {
    ^bb0(%all: vector<32xindex>):
      %s = vector.reduction <add>, %all, %n : vector<32xindex> into index
      gpu.yield %s : index
    }
    memref.store %sum, %m[] : memref<index>
    gpu.terminator
  }
  return
}
// -----
// inputs: 2
// want: 4xindex=0 1 2 3
module attributes {gpu.container_module} {
  func.func @kernel(%n: index, %m: memref<4xindex>) {
    %one = arith.constant 1 : index
    gpu.launch_func @kernels::@ids blocks in (%one, %n, %one) threads in (%one, %n, %one) args(%m : memref<4xindex>)
    return
  }
  gpu.module @kernels {
    gpu.func @ids(%m: memref<4xindex>) kernel {
      %id = gpu.global_id y
      memref.store %id, %m[%id] : memref<4xindex>
      gpu.return
    }
  }
}
// -----
// want: 4xi32=4 3 4 3
func.func @swizzle(%m: memref<4xi32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one) threads(%t, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %v = memref.load %m[%t] : memref<4xi32>
    %w = amdgpu.swizzle_bitmode %v 1 2 1 : i32
    memref.store %w, %m[%t] : memref<4xi32>
    gpu.terminator
  }
  return
}
// -----
// want: 2xi32=2 1
func.func @shuffle_before_mapping(%x: tensor<2xi32>) -> tensor<2xi32> {
  %by = arith.constant 1 : i32
  %width = arith.constant 2 : i32
  %r = scf.forall (%t) in (2) shared_outs(%o = %x) -> tensor<2xi32> {
    %v = tensor.extract %x[%t] : tensor<2xi32>
    %w, %valid = gpu.shuffle xor %v, %by, %width : i32
    %piece = tensor.from_elements %w : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %piece into %o[%t] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  } {mapping = [#gpu.thread<x>]}
  return %r : tensor<2xi32>
}
// -----
// want: 2xi32=1 2
module attributes {gpu.container_module} {
  func.func @vector_argument(%one: index, %v: vector<1x2xi32>, %m: memref<2xi32>) {
    %two = arith.constant 2 : index
    gpu.launch_func @kernels::@spread blocks in (%one, %one, %one) threads in (%two, %one, %one) args(%v : vector<1x2xi32>, %m : memref<2xi32>)
    return
  }
  gpu.module @kernels {
    gpu.func @spread(%v: vector<1x2xi32>, %m: memref<2xi32>) kernel {
      %t = gpu.thread_id x
      %row = vector.shape_cast %v : vector<1x2xi32> to vector<2xi32>
      %x = vector.extract %row[%t] : i32 from vector<2xi32>
      memref.store %x, %m[%t] : memref<2xi32>
      gpu.return
    }
  }
}
