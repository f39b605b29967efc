; RUN: wavecheck opt --passes wc-trust-uniformity %s | FileCheck %s
; RUN: %{exits} 3 validate %s --passes wc-trust-uniformity --function f --steps execute --hazards off | grep unknown
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @f(
; CHECK:      %k = mul i32 %u, 3
; CHECK-NEXT: %k.uniform = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %k)
; CHECK-NOT:  .uniform =
; CHECK:      ret i32
define i32 @f(i32 inreg %u, i32 %x) {
entry:
  %k = mul i32 %u, 3
  switch i32 %x, label %join [ i32 1, label %arm ]
arm:
  br label %join
join:
  %undefined = phi i32 [ poison, %entry ], [ undef, %arm ]
  %partly = phi i32 [ %k, %entry ], [ undef, %arm ]
  %derived = and i32 %partly, %undefined
  %r = add i32 %derived, %x
  ret i32 %r
}

; LLVM's report has no blocks if nothing is divergent.
; CHECK-LABEL: @all_uniform(
; CHECK: %k.uniform =
define amdgpu_kernel void @all_uniform(ptr addrspace(1) %out, i32 %u) {
  %k = mul i32 %u, 3
  store i32 %k, ptr addrspace(1) %out
  ret void
}
