; A result that is 128 ulps off is within a large !fpmath, and beyond a small one.
; RUN: sed 's/= fdiv.*/= fmul float %%x, 0x3FD0001000000000/' %s > %t.ll
; RUN: %{exits} 1 validate %s %t.ll --steps execute | FileCheck %s
; CHECK: @coarse: unknown
; CHECK: @fine: wrong

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @coarse(ptr addrspace(1) %data) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %i
  %x = uitofp i32 %i to float
  %y = fdiv float %x, 4.0, !fpmath !{float 8192.0}
  store float %y, ptr addrspace(1) %at
  ret void
}

define amdgpu_kernel void @fine(ptr addrspace(1) %data) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %data, i32 %i
  %x = uitofp i32 %i to float
  %y = fdiv float %x, 4.0, !fpmath !{float 2.5}
  store float %y, ptr addrspace(1) %at
  ret void
}
