; Under reassoc LLVM multiplies the constants first, and their product underflows or overflows.
; DEFINE: %{run} = validate --steps execute --timeout 600
; RUN: opt -S -passes=instcombine %s -o %t.ll
; RUN: %{exits} 3 %{run} %s %t.ll
; RUN: llc -mcpu=gfx942 %s -o %t.s
; RUN: %{exits} 3 %{run} %s %t.s
; RUN: sed 's/0x3B/0x44/' %s > %t.large.ll
; RUN: opt -S -passes=instcombine %t.large.ll | %{exits} 3 %{run} %t.large.ll -

; Constants whose product is normal excuse nothing.
; RUN: sed 's/0x3B/0x3E/' %s > %t.normal.ll
; RUN: %{exits} 1 %{run} %t.normal.ll %t.ll

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr float, ptr addrspace(1) %x, i32 %id
  %to = getelementptr float, ptr addrspace(1) %out, i32 %id
  %a = load float, ptr addrspace(1) %from
  %b = fmul fast float %a, 0x3B30000000000000
  %c = fmul fast float %b, 0x3B40000000000000
  store float %c, ptr addrspace(1) %to
  ret void
}
