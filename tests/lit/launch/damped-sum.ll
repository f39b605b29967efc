; The constants of the first terms underflow, but those terms are too small to excuse anything.
; RUN: sed 's/fadd fast/fsub fast/' %s | %{exits} 1 validate --steps execute --timeout 600 %s -

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) noalias %x, ptr addrspace(1) noalias %out) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %new, %loop ]
  %from = getelementptr float, ptr addrspace(1) %x, i32 %i
  %term = load float, ptr addrspace(1) %from
  %damped = fmul fast float %sum, 0.125
  %new = fadd fast float %damped, %term
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  store float %new, ptr addrspace(1) %out
  ret void
}
