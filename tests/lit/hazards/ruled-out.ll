; RUN: validate %s --hazards error --jobs 1 | FileCheck %s
; Without a proving step, the answer is honest.
; RUN: %{exits} 3 validate %s --hazards error --steps execute | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: @never_selected: unknown: an SGPR overwrite was neither shown nor ruled out
target triple = "amdgcn-amd-amdpal"

; CHECK: @never_selected: {{proved|bounded}}: no hazard: no lane can observe the 1 dead SGPR
define amdgpu_gfx i32 @never_selected(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %odd = or i32 %x, 1
  %never = icmp eq i32 %odd, 0
  %r = select i1 %never, i32 %p, i32 0
  ret i32 %r
}

; The lanes never part, and an arm with a store does not run empty.
; CHECK: @arm_that_is_jumped_over: {{proved|bounded}}: no hazard: no lane can observe the 1 dead SGPR
define amdgpu_gfx i32 @arm_that_is_jumped_over(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %slot = alloca i32, addrspace(5)
  %k = mul i32 %u, 77
  %zero = xor i32 %x, %x
  %c = icmp ult i32 %zero, %w
  br i1 %c, label %arm, label %join
arm:
  store i32 0, ptr addrspace(5) %slot
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}
