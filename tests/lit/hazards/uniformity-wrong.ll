; LLVM 16 to 22 take a work-item id to be uniform once its low bits are masked off, even by a mask
; that differs between lanes. Our own analysis does not.
; RUN: %{exits} 1 validate %s --passes wc-trust-uniformity | FileCheck %s
; RUN: validate %s --passes 'wc-trust-uniformity<own-analysis>'
; CHECK: @f: wrong after wc-trust-uniformity
; CHECK: workitem.id.x =
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @f(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mask = shl i32 %id, 6
  %group = and i32 %id, %mask
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %group, ptr addrspace(1) %slot
  ret void
}

!0 = !{i32 256, i32 1, i32 1}
