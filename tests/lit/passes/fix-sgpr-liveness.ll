; RUN: wavecheck opt --passes wc-fix-sgpr-liveness %s | FileCheck %s
target triple = "amdgcn-amd-amdpal"

; CHECK-LABEL: @divergent_branch(
; CHECK: %k.frozen = freeze i32 %k
; CHECK: %may_be_poison = phi i32 [ %k.frozen, %arm ], [ %k.frozen, %entry ]
; CHECK-NEXT: %noundef = phi i32 [ %m, %arm ], [ %m, %entry ]
; CHECK-NEXT: %constant = phi i32 [ 7, %arm ], [ 7, %entry ]
; CHECK-NEXT: %per_lane = phi i32 [ undef, %arm ], [ %v, %entry ]
; CHECK-NEXT: %undef_first = phi i32 [ %k, %arm ], [ undef, %entry ]
define amdgpu_ps void @divergent_branch(i32 inreg %u, i32 inreg noundef %w, i32 %v, i1 %c) {
entry:
  %k = mul i32 %u, 77
  %m = mul i32 %w, 77
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %may_be_poison = phi i32 [ undef, %arm ], [ %k, %entry ]
  %noundef = phi i32 [ undef, %arm ], [ %m, %entry ]
  %constant = phi i32 [ poison, %arm ], [ 7, %entry ]
  %per_lane = phi i32 [ undef, %arm ], [ %v, %entry ]
  %undef_first = phi i32 [ %k, %arm ], [ undef, %entry ]
  ret void
}

; CHECK-LABEL: @uniform_branch(
; CHECK: %p = phi i32 [ undef, %arm ], [ %u, %entry ]
define amdgpu_ps void @uniform_branch(i32 inreg %u, i1 inreg %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %u, %entry ]
  ret void
}

; CHECK-LABEL: @back_edge(
; CHECK: %p = phi i32 [ %u, %entry ], [ undef, %loop ]
define amdgpu_ps void @back_edge(i32 inreg %u, i1 %c, i1 %d) {
entry:
  br i1 %c, label %loop, label %out
loop:
  %p = phi i32 [ %u, %entry ], [ undef, %loop ]
  br i1 %d, label %loop, label %out
out:
  ret void
}

; CHECK-LABEL: @value_from_an_arm(
; CHECK: %p = phi i32 [ %u, %left ], [ undef, %right ]
define amdgpu_ps void @value_from_an_arm(i32 inreg %u, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p = phi i32 [ %u, %left ], [ undef, %right ]
  ret void
}
