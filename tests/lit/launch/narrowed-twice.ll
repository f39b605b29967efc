; Under afn llc rounds a double to a float and then to a half. The addend makes that differ from
; rounding once. A result that is further off is still wrong, and so is this one without afn.
; RUN: llc -mcpu=gfx942 %s -o %t.s
; RUN: %{exits} 3 validate --steps execute --timeout 600 %s %t.s
; RUN: sed 's/fptrunc afn/fptrunc/' %s > %t.strict.ll
; RUN: %{exits} 1 validate --steps execute --timeout 600 %t.strict.ll %t.s
; RUN: sed 's/0x3F40000000001000/0.125/' %s > %t.far.ll
; RUN: %{exits} 1 validate --steps execute --timeout 600 %s %t.far.ll

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr double, ptr addrspace(1) %x, i32 %id
  %to = getelementptr half, ptr addrspace(1) %out, i32 %id
  %a = load double, ptr addrspace(1) %from
  %sum = fadd double %a, 0x3F40000000001000
  %narrow = fptrunc afn double %sum to half
  store half %narrow, ptr addrspace(1) %to
  ret void
}
