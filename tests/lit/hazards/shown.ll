; RUN: %{exits} 1 validate %s --hazards error --jobs 1 | FileCheck %s
target triple = "amdgcn-amd-amdpal"

; CHECK: @triangle: hazard: the SGPR of %p can be overwritten in %arm while lanes from %entry wait at %join
define amdgpu_gfx i32 @triangle(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; CHECK: @constant_and_poison: hazard: the SGPR of %p can be overwritten in %arm while lanes from %entry wait at %join
define amdgpu_gfx i32 @constant_and_poison(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ poison, %arm ], [ 1234, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; CHECK: @vector: hazard: the SGPR of %p can be overwritten in %arm while lanes from %entry wait at %join
define amdgpu_gfx i32 @vector(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = insertelement <2 x i32> zeroinitializer, i32 %u, i32 1
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi <2 x i32> [ undef, %arm ], [ %k, %entry ]
  %e = extractelement <2 x i32> %p, i32 1
  %r = select i1 %c, i32 0, i32 %e
  ret i32 %r
}

; CHECK: @uniform_by_readfirstlane: hazard: the SGPR of %p can be overwritten in %arm while lanes from %entry wait at %join
define amdgpu_gfx i32 @uniform_by_readfirstlane(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; The lanes never part, but the analysis cannot know, and a short arm runs with no lane in it.
; CHECK: @empty_arm: hazard: the SGPR of %p can be overwritten in %arm while lanes from %entry wait at %join
define amdgpu_gfx i32 @empty_arm(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %zero = xor i32 %x, %x
  %c = icmp ult i32 %w, %zero
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; The back end may run either arm first.
; CHECK: @diamond: hazard: the SGPR of %p can be overwritten in %right while lanes from %left wait at %join
define amdgpu_gfx i32 @diamond(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %c = icmp ult i32 %x, %y
  br i1 %c, label %left, label %right
left:
  %k = mul i32 %u, 77
  br label %join
right:
  br label %join
join:
  %p = phi i32 [ %k, %left ], [ undef, %right ]
  %r = select i1 %c, i32 %p, i32 0
  ret i32 %r
}

; CHECK: @switch: hazard: the SGPR of %p can be overwritten in %two while lanes from %entry wait at %join
define amdgpu_gfx i32 @switch(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  switch i32 %x, label %join [ i32 1, label %one
                               i32 2, label %two ]
one:
  br label %join
two:
  br label %join
join:
  %p = phi i32 [ %u, %entry ], [ %u, %one ], [ undef, %two ]
  %c = icmp eq i32 %x, 2
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; The structurizer merges %u and %w into one uniform value.
; CHECK: @two_values_under_a_uniform_branch: hazard: the SGPR of %p can be overwritten in %arm while lanes from %left wait at %join
define amdgpu_gfx i32 @two_values_under_a_uniform_branch(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %choose
arm:
  br label %join
choose:
  %d = icmp ult i32 %u, %w
  br i1 %d, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %u, %left ], [ %w, %right ]
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; CHECK: @two_back_edges: hazard: the SGPR of %p can be overwritten in %arm while lanes from %body wait at %head
define amdgpu_gfx i32 @two_back_edges(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ 1, %body ], [ 1, %arm ]
  %p = phi i32 [ 0, %entry ], [ %k, %body ], [ undef, %arm ]
  %c = icmp ult i32 %x, %y
  %again = icmp eq i32 %i, 0
  br i1 %again, label %body, label %out
body:
  %k = mul i32 %u, 77
  br i1 %c, label %arm, label %head
arm:
  br label %head
out:
  %r = select i1 %c, i32 0, i32 %p
  ret i32 %r
}

; Only %p is read by the lanes that wait.
; CHECK: @one_of_two: hazard: the SGPR of %p can be overwritten in %arm while lanes from %entry wait at %join
; CHECK-NOT: SGPR of %q
define amdgpu_gfx i32 @one_of_two(i32 inreg %u, i32 inreg %w, i32 %x, i32 %y) {
entry:
  %k = mul i32 %u, 77
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %q = phi i32 [ undef, %arm ], [ %w, %entry ]
  %r = select i1 %c, i32 %q, i32 %p
  ret i32 %r
}

; The later use of %k does not keep it live, because the back end folds it away.
; CHECK: @later_use_is_folded: hazard: the SGPR of %p
define amdgpu_gfx i32 @later_use_is_folded(i32 inreg %k, i32 %x, i32 %y) {
entry:
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %zero = mul i32 %k, 0
  %r = select i1 %c, i32 %zero, i32 %p
  ret i32 %r
}

; Lanes part in the first iteration only, and the others leave with 1234 in the second.
; CHECK: @parted_an_iteration_ago: hazard: the SGPR of %p can be overwritten in %arm while lanes from %latch
define amdgpu_gfx i32 @parted_an_iteration_ago(i32 %x, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %latch ]
  %odd = trunc i32 %x to i1
  %c = and i1 %first, %odd
  br i1 %c, label %arm, label %latch
latch:
  br i1 %first, label %loop, label %join
arm:
  store i32 0, ptr addrspace(1) %out
  br label %join
join:
  %p = phi i32 [ undef, %arm ], [ 1234, %latch ]
  %r = select i1 %odd, i32 0, i32 %p
  ret i32 %r
}

; CHECK: @later_use_reads_a_vgpr_copy: hazard: the SGPR of %p
define amdgpu_gfx i32 @later_use_reads_a_vgpr_copy(i32 inreg %k, i32 %x, i32 %y) {
entry:
  %c = icmp ult i32 %x, %y
  br i1 %c, label %arm, label %join
arm:
  br label %join
join:
  %per_lane = phi i32 [ %k, %arm ], [ %x, %entry ]
  %p = phi i32 [ undef, %arm ], [ %k, %entry ]
  %r = select i1 %c, i32 %per_lane, i32 %p
  ret i32 %r
}
