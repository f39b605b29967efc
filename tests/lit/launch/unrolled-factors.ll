; Unrolling and promoting a local bring twelve constants together, and their product overflows.
; DEFINE: %{run} = validate --steps execute --timeout 600
; RUN: opt -S -passes='sroa,loop-unroll,instcombine' %s -o %t.ll
; RUN: not grep fmul.*0xH4200 %t.ll
; RUN: %{exits} 3 %{run} %s %t.ll

; Nine of them have a normal product, and excuse nothing.
; RUN: sed 's/%%next, 12/%%next, 9/' %s > %t.short.ll
; RUN: %{exits} 1 %{run} %t.short.ll %t.ll

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %out) {
entry:
  %local = alloca half, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr half, ptr addrspace(1) %x, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %a = load half, ptr addrspace(1) %from
  store half %a, ptr addrspace(5) %local
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %b = load half, ptr addrspace(5) %local
  %c = fmul fast half %b, 0xH4200
  store half %c, ptr addrspace(5) %local
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 12
  br i1 %more, label %loop, label %done
done:
  store half %c, ptr addrspace(1) %to
  ret void
}
