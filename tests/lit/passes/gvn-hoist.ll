; RUN: wavecheck opt --passes wc-gvn-hoist %s | FileCheck %s
; RUN: wavecheck opt --passes 'wc-gvn-hoist<max-block-depth=2>' %s | FileCheck %s --check-prefix=DEPTH
; RUN: wavecheck opt --passes 'wc-gvn-hoist<max-chain-length=2>' %s | FileCheck %s --check-prefix=CHAIN
; Each function's checks list all that reaches its entry block.

; CHECK-LABEL: @flags_and_commuted_operands(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = add nsw i32 %x, %y
; CHECK-NEXT: %b = lshr i32 %a, 1
; CHECK-NEXT: br i1 %c
define void @flags_and_commuted_operands(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nuw nsw i32 %x, %y
  %b = lshr exact i32 %a, 1
  ret void
right:
  %d = add nsw i32 %y, %x
  %e = lshr i32 %d, 1
  ret void
}

; CHECK-LABEL: @fast_math(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = fmul nsz float
; CHECK-NEXT: %d = fadd float 1
; CHECK-NEXT: %e = call ninf noundef float @llvm.fabs.f32(float %d)
; CHECK-NEXT: br i1 %c
define void @fast_math(i1 %c, float %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = fmul nnan nsz float %x, %x
  %d = fadd nnan float 1.0, 2.0
  %e = call fast noundef float @llvm.fabs.f32(float %d)
  ret void
right:
  %b = fmul ninf nsz float %x, %x
  %f = fadd float 1.0, 2.0
  %g = call ninf noundef float @llvm.fabs.f32(float %f)
  ret void
}

; CHECK-LABEL: @different_values(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @different_values(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = sub i32 %x, %y
  %b = icmp ult i32 %x, %y
  ret void
right:
  %d = sub i32 %y, %x
  %e = icmp slt i32 %x, %y
  ret void
}

; CHECK-LABEL: @metadata_and_alignment(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = load i32, ptr %p, align 2, !noundef !{{[0-9]+$}}
; CHECK-NEXT: br i1 %c
define void @metadata_and_alignment(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p, align 8, !range !0, !noundef !1
  ret void
right:
  %b = load i32, ptr %p, align 2, !noundef !1
  ret void
}

; CHECK-LABEL: @attributes(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = call noundef i32 @pure(i32 %x)
; CHECK-NEXT: br i1 %c
define void @attributes(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call noundef range(i32 0, 4) i32 @pure(i32 noundef %x)
  ret void
right:
  %b = call noundef range(i32 0, 8) i32 @pure(i32 %x)
  ret void
}

; CHECK-LABEL: @attributes_that_change_the_call(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @attributes_that_change_the_call(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call i32 @pure(i32 inreg %x)
  ret void
right:
  %b = call i32 @pure(i32 %x)
  ret void
}

; CHECK-LABEL: @memory_dependences(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = load
; CHECK-NEXT: store i32 %a
; CHECK-NEXT: %b = load
; CHECK-NEXT: br i1 %c
define void @memory_dependences(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %q
  store i32 %a, ptr %p
  %b = load i32, ptr %q
  ret void
right:
  %d = load i32, ptr %q
  store i32 %d, ptr %p
  %e = load i32, ptr %q
  ret void
}

; CHECK-LABEL: @load_after_a_store_of_one_arm(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @load_after_a_store_of_one_arm(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %q
  ret void
right:
  store i32 1, ptr %p
  %b = load i32, ptr %q
  ret void
}

; CHECK-LABEL: @load_after_an_unrelated_store(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = load
; CHECK-NEXT: br i1 %c
define void @load_after_an_unrelated_store(i1 %c, ptr noalias %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %q
  ret void
right:
  store i32 1, ptr %p
  %b = load i32, ptr %q
  ret void
}

; CHECK-LABEL: @store_after_a_load_of_one_arm(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @store_after_a_load_of_one_arm(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %q
  store i32 1, ptr %p
  ret void
right:
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @stores_in_opposite_orders(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @stores_in_opposite_orders(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  store i32 2, ptr %q
  ret void
right:
  store i32 2, ptr %q
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @volatile(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load volatile i32, ptr %p
  ret void
right:
  %b = load i32, ptr %p
  ret void
}

; CHECK-LABEL: @past_a_barrier(
; CHECK-NEXT: entry:
; CHECK-NEXT: %b = call i32 @llvm.ctpop
; CHECK-NEXT: br i1 %c
define void @past_a_barrier(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @may_not_return()
  %a = udiv i32 %x, %y
  %b = call noundef i32 @llvm.ctpop.i32(i32 %x)
  ret void
right:
  %d = udiv i32 %x, %y
  %e = call noundef i32 @llvm.ctpop.i32(i32 %x)
  ret void
}

; CHECK-LABEL: @barrier_after_a_store(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @barrier_after_a_store(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  call void @may_not_return()
  ret void
right:
  call void @may_not_return()
  ret void
}

; CHECK-LABEL: @convergent(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @convergent(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call i32 @pure(i32 %x) convergent
  ret void
right:
  %b = call i32 @pure(i32 %x) convergent
  ret void
}

; CHECK-LABEL: @gep_alone(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @gep_alone(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = getelementptr i8, ptr %p, i64 4
  store i8 1, ptr %a
  ret void
right:
  %b = getelementptr i8, ptr %p, i64 4
  store i8 2, ptr %b
  ret void
}

; CHECK-LABEL: @gep_pulled_along(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = getelementptr i8
; CHECK-NEXT: store i8 1
; CHECK-NEXT: br i1 %c
define void @gep_pulled_along(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = getelementptr inbounds i8, ptr %p, i64 4
  store i8 1, ptr %a
  ret void
right:
  %b = getelementptr i8, ptr %p, i64 4
  store i8 1, ptr %b
  ret void
}

; CHECK-LABEL: @compared_with_zero(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @compared_with_zero(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = and i32 %x, 7
  %b = icmp eq i32 %a, 0
  ret void
right:
  %d = and i32 %x, 7
  %e = icmp sgt i32 %d, 0
  ret void
}

; CHECK-LABEL: @compared_with_zero_and_pulled_along(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = and
; CHECK-NEXT: %b = icmp
; CHECK-NEXT: br i1 %c
define void @compared_with_zero_and_pulled_along(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = and i32 %x, 7
  %b = icmp eq i32 %a, 0
  ret void
right:
  %d = and i32 %x, 7
  %e = icmp eq i32 %d, 0
  ret void
}

; CHECK-LABEL: @condition_of_a_select(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @condition_of_a_select(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = icmp ult i32 %x, 7
  %b = select i1 %a, i32 1, i32 2
  ret void
right:
  %d = icmp ult i32 %x, 7
  %e = select i1 %d, i32 3, i32 4
  ret void
}

; CHECK-LABEL: @condition_pulled_along(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = icmp
; CHECK-NEXT: %b = select
; CHECK-NEXT: br i1 %c
define void @condition_pulled_along(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = icmp ult i32 %x, 7
  %b = select i1 %a, i32 1, i32 2
  ret void
right:
  %d = icmp ult i32 %x, 7
  %e = select i1 %d, i32 1, i32 2
  ret void
}

; CHECK-LABEL: @block_depth(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = mul
; CHECK-NEXT: %b = mul
; CHECK-NEXT: br i1 %c
; DEPTH-LABEL: @block_depth(
; DEPTH-NEXT: entry:
; DEPTH-NEXT: %a = mul
; DEPTH-NEXT: br i1 %c
define void @block_depth(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, 3
  %b = mul i32 %x, 5
  ret void
right:
  %d = mul i32 %x, 3
  %e = mul i32 %x, 7
  %f = mul i32 %x, 5
  ret void
}

; CHECK-LABEL: @chain_length(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = mul
; CHECK-NEXT: %b = mul
; CHECK-NEXT: %d = mul
; CHECK-NEXT: br i1 %c
; CHAIN-LABEL: @chain_length(
; CHAIN-NEXT: entry:
; CHAIN-NEXT: %a = mul
; CHAIN-NEXT: %b = mul
; CHAIN-NEXT: br i1 %c
define void @chain_length(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, 3
  %b = mul i32 %a, 5
  %d = mul i32 %b, 7
  ret void
right:
  %e = mul i32 %x, 3
  %f = mul i32 %e, 5
  %g = mul i32 %f, 7
  ret void
}

; CHECK-LABEL: @condition_of_a_branch(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c
define void @condition_of_a_branch(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = icmp ult i32 %x, 7
  br i1 %a, label %one, label %other
right:
  %b = icmp ult i32 %x, 7
  br i1 %b, label %other, label %one
one:
  ret void
other:
  ret void
}

; CHECK-LABEL: @nested(
; CHECK-NEXT: entry:
; CHECK-NEXT: %a = mul
; CHECK-NEXT: br i1 %c
define i32 @nested(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %c, label %left, label %inner
left:
  %a = mul i32 %x, %x
  ret i32 %a
inner:
  br i1 %d, label %middle, label %right
middle:
  %b = mul i32 %x, %x
  ret i32 %b
right:
  %e = mul i32 %x, %x
  ret i32 %e
}

declare i32 @pure(i32) nounwind willreturn memory(none)
declare void @may_not_return() memory(none)

!0 = !{i32 0, i32 10}
!1 = !{}
