; RUN: wavecheck opt --passes wc-speculate %s | FileCheck %s
; RUN: wavecheck opt --passes 'wc-speculate<max-cost=8;max-not-hoisted=6>' %s | FileCheck %s --check-prefix=RAISED

; CHECK-LABEL: @triangle(
; CHECK:      %a = add nsw i32
; CHECK-NEXT: %b = udiv i32 %a, 3
; CHECK-NEXT: br i1 %c
define i32 @triangle(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = add nsw i32 %x, 1
  %b = udiv i32 %a, 3
  br label %join
join:
  %r = phi i32 [ %b, %arm ], [ 0, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @one_sided_diamond(
; CHECK:      %a = add
; CHECK-NEXT: br i1 %c
define i32 @one_sided_diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %empty, label %arm
empty:
  br label %join
arm:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %arm ], [ 0, %empty ]
  ret i32 %r
}

; CHECK-LABEL: @two_sided_diamond(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define i32 @two_sided_diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, 1
  br label %join
right:
  %b = add i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; CHECK-LABEL: @arm_with_two_ways_in(
; CHECK:      arm:
; CHECK-NEXT: %a = add
define i32 @arm_with_two_ways_in(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %arm, label %head
head:
  br i1 %d, label %arm, label %join
arm:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %arm ], [ 0, %head ]
  ret i32 %r
}

; CHECK-LABEL: @cost_at_the_limit(
; CHECK:      %d = fadd
; CHECK-NEXT: br i1 %c
define float @cost_at_the_limit(i1 %c, float %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %q = fdiv float 1.0, %x
  %a = fadd float %q, %x
  %b = fadd float %a, %x
  %d = fadd float %b, %x
  br label %join
join:
  %r = phi float [ %d, %arm ], [ 0.0, %entry ]
  ret float %r
}

; CHECK-LABEL: @cost_over_the_limit(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
; RAISED-LABEL: @cost_over_the_limit(
; RAISED:      %b = fdiv
; RAISED-NEXT: br i1 %c
define float @cost_over_the_limit(i1 %c, float %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = fdiv float 1.0, %x
  %b = fdiv float %a, %x
  br label %join
join:
  %r = phi float [ %b, %arm ], [ 0.0, %entry ]
  ret float %r
}

; CHECK-LABEL: @as_much_stays_as_may(
; CHECK:      %a = add
; CHECK-NEXT: br i1 %c
define void @as_much_stays_as_may(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %a = add i32 %x, 1
  store volatile i32 %a, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @too_much_stays(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
; RAISED-LABEL: @too_much_stays(
; RAISED:      %a = add
; RAISED-NEXT: br i1 %c
define void @too_much_stays(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %a = add i32 %x, 1
  store volatile i32 %a, ptr %p
  store volatile i32 %a, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @divisions_that_may_trap(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @divisions_that_may_trap(i1 %c, i32 %x, <2 x i32> %v) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = udiv i32 7, %x
  %b = sdiv i32 %x, -1
  %d = urem <2 x i32> %v, <i32 1, i32 0>
  br label %join
join:
  ret void
}

; CHECK-LABEL: @calls(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = call i32 @llvm.ctpop.i32(i32 %x){{$}}
; CHECK-NEXT: br i1 %c
define void @calls(i1 %c, i32 %x) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = call noundef i32 @llvm.ctpop.i32(i32 noundef %x)
  %b = call i32 @pure(i32 %x)
  %d = call i32 @cross_lane(i32 %x)
  %e = call i32 @strict(i32 %x)
  br label %join
join:
  ret void
}

; Outside the arm, the range may not hold, and the declaration forbids the poison that follows.
; CHECK-LABEL: @range_of_a_noundef_result(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = call i32 @id(){{$}}
define void @range_of_a_noundef_result(i1 %c) {
entry:
  br i1 %c, label %arm, label %join
arm:
  %a = call range(i32 0, 8) i32 @id(), !range !{i32 0, i32 8}
  br label %join
join:
  ret void
}

declare noundef i32 @id() speculatable nounwind willreturn memory(none)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @cross_lane(i32) convergent speculatable nounwind willreturn memory(none)
declare i32 @strict(i32 noundef) speculatable nounwind willreturn memory(none)
