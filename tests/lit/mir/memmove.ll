; GlobalISel keeps short fills and moves as one instruction.
; RUN: llc -mcpu=gfx1100 -global-isel %s -stop-after=irtranslator -o %t.mir
; RUN: %{exits} 3 validate %s %t.mir --steps execute --timeout 2 | FileCheck %s
; CHECK: @f: unknown: no proof was tried
; RUN: sed 's/G_CONSTANT i64 7/G_CONSTANT i64 6/' %t.mir | %{exits} 1 validate %s -

target triple = "amdgcn-amd-amdhsa"

define void @f(ptr addrspace(1) %p, i8 %byte) {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %p, i8 %byte, i64 3, i1 false)
  %q = getelementptr i8, ptr addrspace(1) %p, i64 2
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %q, ptr addrspace(1) %p, i64 7, i1 false)
  ret void
}
