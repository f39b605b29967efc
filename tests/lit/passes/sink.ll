; RUN: wavecheck opt --passes wc-sink %s | FileCheck %s
; RUN: wavecheck opt --passes wc-sink %s -o %t.sunk
; RUN: wavecheck opt --passes wc-speculate,wc-sink %s | diff - %t.sunk
target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @chain_for_a_phi(
; CHECK:      arm:
; CHECK-NEXT: %a = add
; CHECK-NEXT: %b = mul
; CHECK-NEXT: %d = xor
define i32 @chain_for_a_phi(i1 %c, i32 %x) {
entry:
  %a = add i32 %x, 1
  %b = mul i32 %a, %x
  br i1 %c, label %arm, label %join
arm:
  %d = xor i32 %b, 5
  br label %join
join:
  %r = phi i32 [ %d, %arm ], [ 0, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @used_on_both_sides(
; CHECK-NEXT: entry:
; CHECK-NEXT: %v = add
define i32 @used_on_both_sides(i1 %c, i32 %x) {
entry:
  %v = add i32 %x, 1
  br i1 %c, label %left, label %right
left:
  ret i32 %v
right:
  ret i32 %v
}

; CHECK-LABEL: @up_to_a_loop(
; CHECK:      before:
; CHECK-NEXT: %v = mul
define void @up_to_a_loop(i1 %c, i32 %x, ptr %p) {
entry:
  %v = mul i32 %x, %x
  br i1 %c, label %before, label %out
before:
  br label %loop
loop:
  store volatile i32 %v, ptr %p
  br i1 %c, label %loop, label %out
out:
  ret void
}

; CHECK-LABEL: @not_into_an_irreducible_cycle(
; CHECK-NEXT: entry:
; CHECK-NEXT: %v = mul
define void @not_into_an_irreducible_cycle(i1 %c, i32 %x, ptr %p) {
entry:
  %v = mul i32 %x, %x
  br i1 %c, label %one, label %other
one:
  store volatile i32 %v, ptr %p
  br label %other
other:
  br label %one
}

; CHECK-LABEL: @store_in_a_block_between(
; CHECK-NEXT: entry:
; CHECK-NEXT: %v = load
define i32 @store_in_a_block_between(i1 %c, ptr %p, ptr %q) {
entry:
  %v = load i32, ptr %p
  br i1 %c, label %arm, label %join
arm:
  store i32 1, ptr %q
  br label %join
join:
  ret i32 %v
}

; CHECK-LABEL: @store_may_alias(
; CHECK:      %v =
; CHECK:      arm:
define i32 @store_may_alias(i1 %c, ptr %p, ptr %q) {
entry:
  %v = load i32, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @store_to_noalias(
; CHECK:      arm:
; CHECK-NEXT: %v =
define i32 @store_to_noalias(i1 %c, ptr %p, ptr noalias %q) {
entry:
  %v = load i32, ptr %p
  store i32 1, ptr %q
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @store_to_the_next_word(
; CHECK:      arm:
; CHECK-NEXT: %v =
define i32 @store_to_the_next_word(i1 %c, ptr %p) {
entry:
  %v = load i32, ptr %p
  %q = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %q
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @store_to_the_last_byte(
; CHECK:      %v =
; CHECK:      arm:
define i32 @store_to_the_last_byte(i1 %c, ptr %p) {
entry:
  %v = load i32, ptr %p
  %q = getelementptr { i16, [2 x i8] }, ptr %p, i64 0, i32 1, i64 1
  store i8 1, ptr %q
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @store_to_lds(
; CHECK:      arm:
; CHECK-NEXT: %v =
define i32 @store_to_lds(i1 %c, ptr addrspace(1) %p, ptr addrspace(3) %q) {
entry:
  %v = load i32, ptr addrspace(1) %p
  store i32 1, ptr addrspace(3) %q
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @flat_load_and_store_to_lds(
; CHECK:      %v =
; CHECK:      arm:
define i32 @flat_load_and_store_to_lds(i1 %c, ptr %p, ptr addrspace(3) %q) {
entry:
  %v = load i32, ptr %p
  store i32 1, ptr addrspace(3) %q
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @call_that_may_write(
; CHECK:      %v =
; CHECK:      arm:
define i32 @call_that_may_write(i1 %c, ptr %p) {
entry:
  %v = load i32, ptr %p
  call i32 @opaque()
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @volatile_load(
; CHECK:      %v =
; CHECK:      arm:
define i32 @volatile_load(i1 %c, ptr %p) {
entry:
  %v = load volatile i32, ptr %p
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @convergent(
; CHECK:      %v =
; CHECK:      arm:
define i32 @convergent(i1 %c, i32 %x) {
entry:
  %v = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @call_that_may_not_return(
; CHECK:      %v =
; CHECK:      arm:
define i32 @call_that_may_not_return(i1 %c) {
entry:
  %v = call i32 @opaque() nounwind memory(none)
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @pure_call(
; CHECK:      arm:
; CHECK-NEXT: %v =
define i32 @pure_call(i1 %c) {
entry:
  %v = call i32 @opaque() nounwind willreturn memory(none)
  br i1 %c, label %arm, label %out
arm:
  ret i32 %v
out:
  ret i32 0
}

; CHECK-LABEL: @alloca(
; CHECK:      %v =
; CHECK:      arm:
define i32 @alloca(i1 %c) {
entry:
  %v = alloca i32, addrspace(5)
  br i1 %c, label %arm, label %out
arm:
  %w = load volatile i32, ptr addrspace(5) %v
  ret i32 %w
out:
  ret i32 0
}

declare i32 @opaque()
