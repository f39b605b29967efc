; RUN: wavecheck opt --passes wc-select-to-branch %s | FileCheck %s --check-prefixes=CHECK,SAFE
; RUN: wavecheck opt --passes 'wc-select-to-branch<as-reviewed>' %s | FileCheck %s --check-prefixes=CHECK,REVIEWED

; CHECK-LABEL: @compare_of_a_load(
; SAFE: %c.frozen = freeze i1 %c
; SAFE-NEXT: br i1 %c.frozen, label %select.end, label %select.false, !prof
; REVIEWED: br i1 %c, label %select.end, label %select.false
; CHECK: %r = phi i32 [ %x, %entry ], [ 1, %select.false ]
define i32 @compare_of_a_load(ptr %p, i32 %x) {
entry:
  %v = load i32, ptr %p
  %c = icmp ult i32 %v, 9
  %r = select i1 %c, i32 %x, i32 1, !prof !0
  ret i32 %r
}

; CHECK-LABEL: @both_operands_expensive(
; CHECK: select.true.sink:
; CHECK-NEXT: %q = fdiv
; CHECK: select.false.sink:
; CHECK-NEXT: %m = frem
; CHECK: %r = phi nnan float [ %q, %select.true.sink ], [ %m, %select.false.sink ]
define float @both_operands_expensive(float %x, float %y) {
entry:
  %q = fdiv float %x, %y
  %m = frem float %x, %y
  %c = fcmp olt float %x, %y
  %r = select nnan i1 %c, float %q, float %m
  ret float %r
}

; CHECK-LABEL: @pure_call(
; CHECK: select.true.sink:
; CHECK-NEXT: %q = call
; CHECK: %r = phi i32 [ %q, %select.true.sink ], [ 1, %entry ]
define i32 @pure_call(i32 %x) {
entry:
  %q = call i32 @opaque() nounwind willreturn memory(read)
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @two_selects(
; CHECK: select.true.sink:
; CHECK-NEXT: %q = udiv
; CHECK: select.false.sink:
; CHECK-NEXT: %m = srem
define i32 @two_selects(i32 %x) {
entry:
  %q = udiv i32 7, %x
  %m = srem i32 7, %x
  %c = icmp ult i32 %x, 9
  %d = icmp ult i32 %x, 5
  %s = select i1 %c, i32 %q, i32 1
  %r = select i1 %d, i32 %s, i32 %m
  ret i32 %r
}

; CHECK-LABEL: @cheap_operand(
; CHECK-NOT: br
; CHECK: select
define i32 @cheap_operand(i32 %x) {
entry:
  %q = mul i32 %x, %x
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @operand_used_twice(
; CHECK-NOT: br
; CHECK: select
define i32 @operand_used_twice(i32 %x, ptr %p) {
entry:
  %q = udiv i32 7, %x
  store i32 %q, ptr %p
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @load_used_twice(
; CHECK-NOT: br
; CHECK: select
define i32 @load_used_twice(ptr %p) {
entry:
  %v = load i32, ptr %p
  %c = icmp ult i32 %v, 9
  %r = select i1 %c, i32 %v, i32 1
  ret i32 %r
}

; CHECK-LABEL: @compare_used_twice(
; CHECK-NOT: br
; CHECK: select
define i32 @compare_used_twice(i32 %x, ptr %p) {
entry:
  %q = udiv i32 7, %x
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  store i1 %c, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @condition_is_no_compare(
; CHECK-NOT: br
; CHECK: select
define i32 @condition_is_no_compare(i32 %x, i1 %c) {
entry:
  %q = udiv i32 7, %x
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @vector_condition(
; CHECK-NOT: br
; CHECK: select
define <2 x i32> @vector_condition(<2 x i32> %x, <2 x i32> %y) {
entry:
  %q = udiv <2 x i32> %x, %y
  %c = icmp ult <2 x i32> %x, %y
  %r = select <2 x i1> %c, <2 x i32> %q, <2 x i32> %x
  ret <2 x i32> %r
}

; CHECK-LABEL: @call_with_side_effects(
; SAFE-NOT: br
; SAFE: select
; REVIEWED: select.true.sink:
; REVIEWED-NEXT: %q = call
define i32 @call_with_side_effects(i32 %x) {
entry:
  %q = call i32 @opaque() nounwind willreturn
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @call_that_may_not_return(
; SAFE-NOT: br
; SAFE: select
; REVIEWED: select.true.sink:
; REVIEWED-NEXT: %q = call
define i32 @call_that_may_not_return(i32 %x) {
entry:
  %q = call i32 @opaque() nounwind memory(none)
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @convergent_call(
; SAFE-NOT: br
; SAFE: select
; REVIEWED: select.true.sink:
; REVIEWED-NEXT: %q = call
define i32 @convergent_call(i32 %x) {
entry:
  %q = call i32 @opaque() convergent nounwind willreturn memory(none)
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @call_that_reads_before_a_store(
; SAFE-NOT: br
; SAFE: select
; REVIEWED: select.true.sink:
; REVIEWED-NEXT: %q = call
define i32 @call_that_reads_before_a_store(i32 %x, ptr %p) {
entry:
  %q = call i32 @opaque() nounwind willreturn memory(read)
  store i32 1, ptr %p
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  ret i32 %r
}

; CHECK-LABEL: @operand_outside_the_loop(
; SAFE-NOT: select.end
; SAFE: ret void
; REVIEWED: select.true.sink:
define void @operand_outside_the_loop(i32 %x, ptr %p, i1 %again) {
entry:
  %q = udiv i32 7, %x
  br label %loop
loop:
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  store i32 %r, ptr %p
  br i1 %again, label %loop, label %out
out:
  ret void
}

; CHECK-LABEL: @alloca_stays_in_the_entry_block(
; CHECK-NOT: br
; CHECK: alloca
define void @alloca_stays_in_the_entry_block(i32 %x) {
  %q = udiv i32 7, %x
  %c = icmp ult i32 %x, 9
  %r = select i1 %c, i32 %q, i32 1
  %slot = alloca i32
  store volatile i32 %r, ptr %slot
  ret void
}

declare i32 @opaque()

!0 = !{!"branch_weights", i32 1, i32 9}
