; A struct that a kernel takes by value holds its pointers and its size.
; RUN: llc -mcpu=gfx942 %s -o %t.s
; RUN: %{exits} 3 validate %s %t.s --steps execute | FileCheck %s --check-prefix=RIGHT --implicit-check-not=note
; RUN: sed s/v_mul_f32/v_add_f32/ %t.s | %{exits} 1 validate %s - --steps execute | FileCheck %s
; RIGHT: runs covered 100% of the source and 100% of the target
; CHECK: @scale: wrong

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @scale(ptr addrspace(4) byref({ptr, i32, float}) align 8 %job) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %size.at = getelementptr inbounds i8, ptr addrspace(4) %job, i64 8
  %size = load i32, ptr addrspace(4) %size.at, align 8
  %is.within = icmp slt i32 %i, %size
  br i1 %is.within, label %work, label %done
work:
  %flat = load ptr, ptr addrspace(4) %job, align 8
  %data = addrspacecast ptr %flat to ptr addrspace(1)
  %factor.at = getelementptr inbounds i8, ptr addrspace(4) %job, i64 12
  %factor = load float, ptr addrspace(4) %factor.at, align 4
  %at = getelementptr inbounds float, ptr addrspace(1) %data, i32 %i
  %old = load float, ptr addrspace(1) %at
  %new = fmul contract float %old, %factor
  store float %new, ptr addrspace(1) %at
  br label %done
done:
  ret void
}
