; The source of the seeds inputs/code-object/CHIP.hsaco:
;   llc -mcpu=CHIP -filetype=obj kernel.ll -o kernel.o
;   ld.lld -shared -s -z max-page-size=256 kernel.o -o CHIP.hsaco
target triple = "amdgcn-amd-amdhsa"

@shared = internal addrspace(3) global [64 x float] poison
@scale = addrspace(1) global float 2.0
@pointer = protected addrspace(1) global ptr addrspace(1) @scale

define amdgpu_kernel void @k(ptr addrspace(1) %data, half %bias) "amdgpu-no-implicitarg-ptr" {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr float, ptr addrspace(1) %data, i32 %id
  %slot = getelementptr float, ptr addrspace(3) @shared, i32 %id
  %x = load float, ptr addrspace(1) %mine
  store volatile float %x, ptr addrspace(3) %slot
  %moved = call float @llvm.amdgcn.update.dpp(float %x, float %x, i32 27, i32 15, i32 15, i1 true)
  %at = load ptr addrspace(1), ptr addrspace(1) @pointer
  %factor = load float, ptr addrspace(1) %at
  %wide = fpext half %bias to float
  %y = call float @llvm.fma(float %moved, float %factor, float %wide)
  %z = fdiv float %y, 3.0
  store float %z, ptr addrspace(1) %mine
  ret void
}
