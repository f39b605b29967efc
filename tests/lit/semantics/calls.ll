; Callees that are known by their attributes, and the C library.
; RUN: %S/Inputs/pairs %s %t

declare void @effect()
declare void @take(ptr)
declare i8 @pure(i8) memory(none) nounwind willreturn
declare i8 @harmless(i8) memory(none) nounwind willreturn speculatable
declare i8 @reads(ptr) memory(argmem: read) nounwind willreturn
declare i8 @may_hang() memory(none) nounwind
declare ptr @same(ptr returned)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
define internal void @hang() {
entry:
  br label %loop
loop:
  br label %loop
}
@empty = private constant [1 x i8] zeroinitializer

define void @src.wrong.call_dropped() {
  call void @effect()
  ret void
}
define void @tgt.wrong.call_dropped() {
  ret void
}

define i8 @src.right.pure_calls_merged(i8 %a) {
  %x = call i8 @pure(i8 %a)
  %y = call i8 @pure(i8 %a)
  %r = add i8 %x, %y
  ret i8 %r
}
define i8 @tgt.right.pure_calls_merged(i8 %a) {
  %x = call i8 @pure(i8 %a)
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src.wrong.pure_call_speculated(i8 %a) {
  ret i8 0
}
define i8 @tgt.wrong.pure_call_speculated(i8 %a) {
  %x = call i8 @pure(i8 %a)
  ret i8 0
}

define i8 @src.safe.pure_call_on_frozen_argument(i8 %a) {
  %r = call i8 @pure(i8 %a)
  ret i8 %r
}
define i8 @tgt.safe.pure_call_on_frozen_argument(i8 %a) {
  %f = freeze i8 %a
  %r = call i8 @pure(i8 %f)
  ret i8 %r
}

define i8 @src.right.speculatable_call(i8 %a) {
  ret i8 0
}
define i8 @tgt.right.speculatable_call(i8 %a) {
  %x = call i8 @harmless(i8 %a)
  ret i8 0
}

define i8 @src.wrong.read_crosses_store(ptr %p) {
  store i8 1, ptr %p
  %r = call i8 @reads(ptr %p)
  ret i8 %r
}
define i8 @tgt.wrong.read_crosses_store(ptr %p) {
  %r = call i8 @reads(ptr %p)
  store i8 1, ptr %p
  ret i8 %r
}

define void @src.wrong.call_that_may_hang_dropped() {
  %x = call i8 @may_hang()
  ret void
}
define void @tgt.wrong.call_that_may_hang_dropped() {
  ret void
}

define i8 @src.wrong.division_crosses_call(i8 noundef %a) {
  call void @effect()
  %r = udiv i8 1, %a
  ret i8 %r
}
define i8 @tgt.wrong.division_crosses_call(i8 noundef %a) {
  %r = udiv i8 1, %a
  call void @effect()
  ret i8 %r
}

define ptr @src.right.returned_argument(ptr %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %r
}
define ptr @tgt.right.returned_argument(ptr %p) {
  %r = call ptr @same(ptr %p)
  ret ptr %p
}

define void @src.wrong.attribute_invented() {
  call void @effect()
  ret void
}
define void @tgt.wrong.attribute_invented() {
  call void @effect() memory(read)
  ret void
}

define void @src.right.attribute_dropped() {
  call void @effect() nounwind
  ret void
}
define void @tgt.right.attribute_dropped() {
  call void @effect()
  ret void
}

define void @src.wrong.load_after_callee_may_free(ptr %p) {
  %v = load i8, ptr %p
  call void @take(ptr %p)
  ret void
}
define void @tgt.wrong.load_after_callee_may_free(ptr %p) {
  call void @take(ptr %p)
  %v = load i8, ptr %p
  ret void
}

define void @src.open.load_after_callee_with_private_state(ptr %p) {
  %v = load i8, ptr %p
  call void @effect() memory(inaccessiblemem: readwrite)
  ret void
}
define void @tgt.open.load_after_callee_with_private_state(ptr %p) {
  call void @effect() memory(inaccessiblemem: readwrite)
  %v = load i8, ptr %p
  ret void
}

define void @src.open.libc_call_replaced() {
  %n = call i32 @puts(ptr @empty)
  ret void
}
define void @tgt.open.libc_call_replaced() {
  %n = call i32 @putchar(i32 10)
  ret void
}

define void @src.right.callee_inlined() {
  call void @hang()
  ret void
}
define void @tgt.right.callee_inlined() {
  br label %loop
loop:
  br label %loop
}

define i8 @src.right.allocation_removed(i8 %a) {
  %p = call ptr @malloc(i64 1)
  store i8 %a, ptr %p
  %r = load i8, ptr %p
  call void @free(ptr %p)
  ret i8 %r
}
define i8 @tgt.right.allocation_removed(i8 %a) {
  ret i8 %a
}

define i1 @src.wrong.allocation_may_fail() {
  %p = call ptr @malloc(i64 1)
  call void @take(ptr %p)
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt.wrong.allocation_may_fail() {
  %p = call ptr @malloc(i64 1)
  call void @take(ptr %p)
  ret i1 false
}

define i8 @src.right.calloc_clears() {
  %p = call ptr @calloc(i64 2, i64 2)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.calloc_clears() {
  ret i8 0
}

define ptr @src.open.store_to_returned_allocation_dropped() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  ret ptr %p
}
define ptr @tgt.open.store_to_returned_allocation_dropped() {
  %p = call ptr @malloc(i64 1)
  ret ptr %p
}

define void @src.wrong.use_after_free() {
  %p = call ptr @malloc(i64 1)
  store i8 1, ptr %p
  call void @free(ptr %p)
  ret void
}
define void @tgt.wrong.use_after_free() {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  store i8 1, ptr %p
  ret void
}

define i32 @src.right.memcmp_of_one_byte(ptr %p, ptr %q) {
  %r = call i32 @memcmp(ptr %p, ptr %q, i64 1)
  ret i32 %r
}
define i32 @tgt.right.memcmp_of_one_byte(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %r = sub i32 %x, %y
  ret i32 %r
}

define void @src.wrong.endless_loop_removed() {
  br label %loop
loop:
  br label %loop
}
define void @tgt.wrong.endless_loop_removed() {
  ret void
}

define void @src.safe.endless_loop_must_progress() mustprogress {
  br label %loop
loop:
  br label %loop
}
define void @tgt.safe.endless_loop_must_progress() mustprogress {
  ret void
}

declare float @of_float(float) memory(none) nounwind willreturn

define float @src.unproved.nnan_covers_arguments(float %x) {
  %r = call nofpclass(nan) float @of_float(float %x)
  ret float %r
}
define float @tgt.unproved.nnan_covers_arguments(float %x) {
  %r = call nnan nofpclass(nan) float @of_float(float %x)
  ret float %r
}
