; Two pointer arguments without noalias may point into one buffer.
; RUN: llc -mcpu=gfx942 %s -o %t.right.s
; RUN: %{exits} 3 validate %s %t.right.s --steps execute --timeout 600 \
; RUN:   | FileCheck %s --check-prefix=RIGHT --implicit-check-not=note
; RIGHT: runs covered 100% of the source and 100% of the target

; RUN: sed '/^define/s/) %/) noalias %/g' %s > %t.noalias.ll
; RUN: opt -passes=gvn %t.noalias.ll | llc -mcpu=gfx942 -o %t.s
; RUN: %{exits} 3 validate %t.noalias.ll %t.s --steps execute --timeout 600
; RUN: %{exits} 1 validate %s %t.s --steps execute --timeout 600 | FileCheck %s
; CHECK: @k: wrong
; CHECK: %b points at byte 0 of %a
; CHECK-NOT: points at

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %in.a = getelementptr i32, ptr addrspace(1) %a, i32 %id
  %in.b = getelementptr i32, ptr addrspace(1) %b, i32 %id
  %in.out = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 1, ptr addrspace(1) %in.a
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store i32 2, ptr addrspace(1) %in.a
  store i32 3, ptr addrspace(1) %in.b
  %v = load i32, ptr addrspace(1) %in.a
  store i32 %v, ptr addrspace(1) %in.out
  ret void
}
