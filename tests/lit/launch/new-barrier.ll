; A new barrier is harmless if all work-items reach it.
; RUN: sed 's/^  ; all/call void @llvm.amdgcn.s.barrier()/' %s > %t.all.ll
; RUN: %{exits} 3 validate %s %t.all.ll --steps execute --timeout 600
; RUN: sed 's/^  ; some/call void @llvm.amdgcn.s.barrier()/' %s > %t.some.ll
; RUN: %{exits} 1 validate %s %t.some.ll --steps execute --timeout 600 | FileCheck %s
; CHECK: @k: wrong: {{.*}} a barrier that only some work-items of the group reach

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %out) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is.first = icmp eq i32 %id, 0
  br i1 %is.first, label %work, label %done
work:
  store i32 1, ptr addrspace(1) %out
  ; some
  br label %done
done:
  ; all
  ret void
}
