; An intrinsic with a model and no result, as Triton's kernels have.
; RUN: %{exits} 3 validate %s --llc-args -mcpu=gfx942 --steps execute | FileCheck %s
; CHECK: unknown after llc: no proof was tried
; CHECK: runs covered 100% of the source

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @wait(ptr addrspace(1) %data) {
  store i32 1, ptr addrspace(1) %data
  call void @llvm.amdgcn.s.waitcnt(i32 0)
  ret void
}
