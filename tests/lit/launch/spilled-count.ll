; A count is drawn as an integer, though a float lies in another local.
; RUN: sed 's/fadd fast float/fsub fast float/' %s > %t.ll
; RUN: %{exits} 1 validate --steps execute --timeout 600 %s %t.ll | FileCheck %s
; CHECK: @sum: wrong

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @sum(ptr addrspace(1) %out, i32 %n) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %count = alloca i32, addrspace(5)
  %total = alloca float, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %count to ptr
  store i32 %n, ptr %flat
  store float 0.0, ptr addrspace(5) %total
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = load float, ptr addrspace(5) %total
  %new = fadd fast float %old, 1.0
  store float %new, ptr addrspace(5) %total
  %next = add i32 %i, 1
  %limit = load i32, ptr %flat
  %done = icmp sge i32 %next, %limit
  br i1 %done, label %exit, label %loop
exit:
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  store float %new, ptr addrspace(1) %to
  ret void
}
