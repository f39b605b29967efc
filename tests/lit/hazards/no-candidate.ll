; RUN: validate %s --hazards error --jobs 1 | FileCheck %s
target triple = "amdgcn-amd-amdpal"

; CHECK: @uniform_branch: proved: no hazard: no uniform phi
define amdgpu_gfx i32 @uniform_branch(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %u, %w
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; CHECK: @value_in_a_vgpr: proved: no hazard: no uniform phi
define amdgpu_gfx i32 @value_in_a_vgpr(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %x, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; CHECK: @value_written_last: proved: no hazard: no uniform phi
define amdgpu_gfx i32 @value_written_last(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ %k, %arm ], [ undef, %entry ]
  %r = select i1 %c, i32 %p, i32 0
  ret i32 %r
}

; CHECK: @value_live_anyway: proved: no hazard: no uniform phi
define amdgpu_gfx i32 @value_live_anyway(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 %k, i32 %p
  ret i32 %r
}

; CHECK: @divergent_through_a_join: proved: no hazard: no uniform phi
define amdgpu_gfx i32 @divergent_through_a_join(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %d = icmp eq i32 %x, 0
  br i1 %d, label %set, label %head
set:
  br label %head
head:
  %k = phi i32 [ %u, %entry ], [ %w, %set ]
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %head ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; Lanes leave with different counts.
; CHECK: @divergent_after_a_loop: proved: no hazard: no uniform phi
define amdgpu_gfx i32 @divergent_after_a_loop(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %k, %loop ]
  %k = add i32 %i, 1
  %more = icmp ult i32 %k, %x
  br i1 %more, label %loop, label %head
head:
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %head ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}
