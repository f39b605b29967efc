; What the attributes of functions, parameters and calls promise.
; RUN: %S/Inputs/pairs %s %t

@global = global i64 0
@slot = global ptr null
declare void @effect()
declare void @take(ptr)
declare void @take_byte(i8)
declare void @look(ptr captures(address))
declare void @use(ptr captures(none))
declare void @finite() willreturn nounwind
declare void @sets_errno() memory(errnomem: write) willreturn nounwind
declare i64 @strlen(ptr)
declare i32 @memcmp(ptr, ptr, i64)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @_ZdlPv(ptr)
declare ptr @_Znwm(i64)
declare double @rint(double)

define void @src.unproved.only_errno_written() {
  store i64 1, ptr @global
  ret void
}
define void @tgt.unproved.only_errno_written() memory(errnomem: write) {
  store i64 1, ptr @global
  ret void
}

define void @src.unproved.callee_writes_only_errno() {
  call void @effect()
  ret void
}
define void @tgt.unproved.callee_writes_only_errno() {
  call void @effect() memory(readwrite, errnomem: none)
  ret void
}

define i64 @src.safe.forwarded_past_errno() {
  store i64 1, ptr @global
  call void @sets_errno()
  %r = load i64, ptr @global
  ret i64 %r
}
define i64 @tgt.safe.forwarded_past_errno() {
  store i64 1, ptr @global
  call void @sets_errno()
  ret i64 1
}

define void @src.unproved.no_inaccessible_memory() {
  call void @effect()
  ret void
}
define void @tgt.unproved.no_inaccessible_memory() memory(readwrite, inaccessiblemem: none) {
  call void @effect()
  ret void
}

define zeroext i8 @src.unproved.result_not_extended(i8 %a) {
  ret i8 %a
}
define i8 @tgt.unproved.result_not_extended(i8 %a) {
  ret i8 %a
}

define void @src.unproved.argument_not_extended(i8 %a) {
  call void @take_byte(i8 signext %a)
  ret void
}
define void @tgt.unproved.argument_not_extended(i8 %a) {
  call void @take_byte(i8 %a)
  ret void
}

define void @src.unproved.copy_not_made(ptr %p) {
  call void @take(ptr byval(i32) %p)
  ret void
}
define void @tgt.unproved.copy_not_made(ptr %p) {
  call void @take(ptr %p)
  ret void
}

define void @src.unproved.less_is_copied(ptr %p) {
  call void @take(ptr byval(i32) %p)
  ret void
}
define void @tgt.unproved.less_is_copied(ptr %p) {
  call void @take(ptr byval(i8) %p)
  ret void
}

define i32 @src.unproved.smaller_copy(ptr byval(i32) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.unproved.smaller_copy(ptr byval(i8) %p) {
  %r = load i32, ptr %p
  ret i32 %r
}

define void @src.unproved.one_claim_for_another(ptr %p) {
  call void @take(ptr noalias %p)
  ret void
}
define void @tgt.unproved.one_claim_for_another(ptr %p) {
  call void @take(ptr dead_on_return %p)
  ret void
}

define void @src.unproved.callee_initializes_more(ptr %p) {
  call void @take(ptr initializes((0, 4)) %p)
  ret void
}
define void @tgt.unproved.callee_initializes_more(ptr %p) {
  call void @take(ptr initializes((0, 8)) %p)
  ret void
}

define void @src.unproved.callee_does_not_free(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt.unproved.callee_does_not_free(ptr %p) {
  call void @take(ptr nofree %p)
  ret void
}

define void @src.unproved.callee_sees_no_address(ptr %p) {
  call void @look(ptr %p)
  ret void
}
define void @tgt.unproved.callee_sees_no_address(ptr %p) {
  call void @look(ptr captures(none) %p)
  ret void
}

define void @src.right.claims_dropped(ptr %p) {
  call void @take(ptr nofree captures(none) %p)
  ret void
}
define void @tgt.right.claims_dropped(ptr %p) {
  call void @take(ptr %p)
  ret void
}

define void @src.unproved.recursion_denied() {
  call void @src.unproved.recursion_denied()
  ret void
}
define void @tgt.unproved.recursion_denied() norecurse {
  call void @tgt.unproved.recursion_denied()
  ret void
}

define void @src.unproved.endless_calls_return() nounwind mustprogress {
entry:
  br label %loop
loop:
  call void @finite()
  br label %loop
}
define void @tgt.unproved.endless_calls_return() nounwind willreturn {
entry:
  br label %loop
loop:
  call void @finite()
  br label %loop
}

define void @src.unproved.dead_on_unwind(ptr %p) {
  call void @effect()
  ret void
}
define void @tgt.unproved.dead_on_unwind(ptr dead_on_unwind %p) {
  call void @effect()
  ret void
}

define void @src.safe.store_dead_on_unwind(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @effect()
  store i8 2, ptr %p
  ret void
}
define void @tgt.safe.store_dead_on_unwind(ptr noalias dead_on_unwind %p) {
  call void @effect()
  store i8 2, ptr %p
  ret void
}

define i1 @src.unproved.nullness_captured(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt.unproved.nullness_captured(ptr captures(none) %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @src.right.only_nullness_captured(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
define i1 @tgt.right.only_nullness_captured(ptr captures(address_is_null) %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define void @src.unproved.address_captured_by_callee(ptr %p) {
  call void @look(ptr %p)
  ret void
}
define void @tgt.unproved.address_captured_by_callee(ptr captures(none) %p) {
  call void @look(ptr %p)
  ret void
}

define void @src.right.not_captured_by_callee(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt.right.not_captured_by_callee(ptr captures(none) %p) {
  call void @use(ptr %p)
  ret void
}

define ptr @src.unproved.address_returned(ptr %p) {
  ret ptr %p
}
define ptr @tgt.unproved.address_returned(ptr captures(provenance) %p) {
  ret ptr %p
}

define ptr @src.right.only_returned(ptr %p) {
  ret ptr %p
}
define ptr @tgt.right.only_returned(ptr captures(ret: address, provenance) %p) {
  ret ptr %p
}

define void @src.unproved.argument_freed_by_callee(ptr %p) {
  call void @take(ptr %p)
  ret void
}
define void @tgt.unproved.argument_freed_by_callee(ptr nofree %p) {
  call void @take(ptr %p)
  ret void
}

define void @src.unproved.argument_freed(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt.unproved.argument_freed(ptr nofree %p) {
  call void @free(ptr %p)
  ret void
}

define void @src.unproved.written_through_a_copy(ptr %p) {
  store ptr %p, ptr @slot
  call void @effect()
  ret void
}
define void @tgt.unproved.written_through_a_copy(ptr readonly %p) {
  store ptr %p, ptr @slot
  call void @effect()
  ret void
}

; It reads poison, which is not undefined behaviour.
define i8 @src.wrong.read_of_writeonly(ptr writeonly %p) {
  %unused = load i8, ptr %p
  ret i8 0
}
define i8 @tgt.wrong.read_of_writeonly(ptr writeonly %p) {
  %unused = load i8, ptr %p
  ret i8 1
}

define i8 @src.wrong.made_writeonly(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.made_writeonly(ptr writeonly %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define void @src.unproved.fence_touches_no_memory() {
  fence seq_cst
  ret void
}
define void @tgt.unproved.fence_touches_no_memory() memory(none) {
  fence seq_cst
  ret void
}

define void @src.unproved.volatile_copy_synchronizes(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 true)
  ret void
}
define void @tgt.unproved.volatile_copy_synchronizes(ptr %p, ptr %q) nosync {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 4, i1 true)
  ret void
}

define void @src.unproved.tail_call_with_a_copy(ptr byval(i32) %p) {
   call void @take(ptr %p)
  ret void
}
define void @tgt.unproved.tail_call_with_a_copy(ptr byval(i32) %p) {
  tail call void @take(ptr %p)
  ret void
}

define void @src.wrong.range_of_a_length(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}
define void @tgt.wrong.range_of_a_length(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 range(i64 0, 2) %n, i1 false)
  ret void
}

define void @src.wrong.range_of_a_byte(ptr %p, i8 %a) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %a, i64 1, i1 false)
  ret void
}
define void @tgt.wrong.range_of_a_byte(ptr %p, i8 %a) {
  call void @llvm.memset.p0.i64(ptr %p, i8 range(i8 0, 2) %a, i64 1, i1 false)
  ret void
}

define void @src.wrong.noundef_masked_value(ptr %p, <2 x i8> %v, <2 x i1> %m) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> %m)
  ret void
}
define void @tgt.wrong.noundef_masked_value(ptr %p, <2 x i8> %v, <2 x i1> %m) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> noundef %v, ptr %p, <2 x i1> %m)
  ret void
}

define i64 @src.unproved.strlen_reads_nothing(ptr %p) {
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt.unproved.strlen_reads_nothing(ptr %p) {
  %r = call i64 @strlen(ptr %p) memory(none)
  ret i64 %r
}

define void @src.unproved.another_deallocator(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt.unproved.another_deallocator(ptr %p) {
  call void @_ZdlPv(ptr %p)
  ret void
}

define ptr @src.unproved.new_cannot_throw() {
  %p = call ptr @_Znwm(i64 4)
  ret ptr %p
}
define ptr @tgt.unproved.new_cannot_throw() nounwind {
  %p = call ptr @_Znwm(i64 4)
  ret ptr %p
}

define i64 @src.unproved.not_the_builtin() "no-builtin-strlen" {
  %p = alloca i8
  store i8 0, ptr %p
  %r = call i64 @strlen(ptr %p)
  ret i64 %r
}
define i64 @tgt.unproved.not_the_builtin() "no-builtin-strlen" {
  %p = alloca i8
  store i8 0, ptr %p
  ret i64 0
}

define double @src.unproved.strict_rounding(double %a) strictfp {
  %r = call double @rint(double %a) strictfp
  ret double %r
}
define double @tgt.unproved.strict_rounding(double %a) strictfp {
  %r = call double @llvm.roundeven.f64(double %a) strictfp
  ret double %r
}

define float @src.safe.function_has_no_signed_zeros(i1 %c, float %a, float %b) "no-signed-zeros-fp-math"="true" {
  %r = select i1 %c, float %a, float %b
  ret float %r
}
define float @tgt.safe.function_has_no_signed_zeros(i1 %c, float %a, float %b) "no-signed-zeros-fp-math"="true" {
  %r = select nsz i1 %c, float %a, float %b
  ret float %r
}

define i32 @src.right.initialized_on_both_paths(ptr %p, i1 %c) {
entry:
  %gap = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %gap
  %rest = getelementptr i32, ptr %p, i64 2
  call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 504, i1 false)
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %p
  ret i32 %r
two:
  store i32 2, ptr %p
  ret i32 %r
}
define i32 @tgt.right.initialized_on_both_paths(ptr initializes((0, 4), (8, 512)) %p, i1 %c) {
entry:
  %gap = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %gap
  %rest = getelementptr i32, ptr %p, i64 2
  call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 504, i1 false)
  br i1 %c, label %one, label %two
one:
  store i32 1, ptr %p
  ret i32 %r
two:
  store i32 2, ptr %p
  ret i32 %r
}

define void @src.open.initialized_on_one_path(ptr %p, i1 %c) {
entry:
  br i1 %c, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}
define void @tgt.open.initialized_on_one_path(ptr initializes((0, 4)) %p, i1 %c) {
entry:
  br i1 %c, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

define void @src.open.initialized_in_part(ptr initializes((0, 4)) %p) {
  store i32 1, ptr %p
  ret void
}
define void @tgt.open.initialized_in_part(ptr initializes((0, 5)) %p) {
  store i32 1, ptr %p
  ret void
}

define i8 @src.open.read_before_it_is_initialized(ptr %p) {
  %last = getelementptr i8, ptr %p, i64 3
  %r = load i8, ptr %last
  store i32 1, ptr %p
  ret i8 %r
}
define i8 @tgt.open.read_before_it_is_initialized(ptr initializes((0, 4)) %p) {
  %last = getelementptr i8, ptr %p, i64 3
  %r = load i8, ptr %last
  store i32 1, ptr %p
  ret i8 %r
}

define void @src.open.passed_before_it_is_initialized(ptr %p) {
  call void @take(ptr %p)
  store i32 1, ptr %p
  ret void
}
define void @tgt.open.passed_before_it_is_initialized(ptr initializes((0, 4)) %p) {
  call void @take(ptr %p)
  store i32 1, ptr %p
  ret void
}

define ptr @src.right.fresh_result() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}
define noalias ptr @tgt.right.fresh_result() {
  %p = call ptr @malloc(i64 4)
  ret ptr %p
}

define ptr @src.open.result_is_also_stored() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @slot
  ret ptr %p
}
define noalias ptr @tgt.open.result_is_also_stored() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @slot
  ret ptr %p
}

define void @src.right.freeing_writes_its_argument(ptr %p) {
  call void @free(ptr %p)
  ret void
}
define void @tgt.right.freeing_writes_its_argument(ptr %p) memory(argmem: readwrite, inaccessiblemem: readwrite) {
  call void @free(ptr %p)
  ret void
}

define internal i8 @src.open.never_called(i8 %a) {
  ret i8 %a
}
define internal i8 @tgt.open.never_called(i8 %a) {
  unreachable
}

define void @src.unproved.tail_call_fills_a_local() {
  %p = alloca i32
   call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}
define void @tgt.unproved.tail_call_fills_a_local() {
  %p = alloca i32
  tail call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

define void @src.right.tail_call_with_an_allocation() {
  %p = call ptr @malloc(i64 4)
   call void @take(ptr %p)
  ret void
}
define void @tgt.right.tail_call_with_an_allocation() {
  %p = call ptr @malloc(i64 4)
  tail call void @take(ptr %p)
  ret void
}

define void @src.safe.unread_and_unwritten_for_two_reasons(ptr %p) memory(write) {
  %unused = load i8, ptr %p
  ret void
}
define void @tgt.safe.unread_and_unwritten_for_two_reasons(ptr readonly %p) memory(write) {
  %unused = load i8, ptr %p
  ret void
}

define void @src.wrong.copy_of_a_misaligned_original(ptr %p) {
  call void @take(ptr byval(i32) align 1 %p)
  ret void
}
define void @tgt.wrong.copy_of_a_misaligned_original(ptr %p) {
  call void @take(ptr byval(i32) align 4 %p)
  ret void
}

define noundef i32 @src.safe.undef_bytes_compared() {
  %p = alloca i8
  %r = call i32 @memcmp(ptr %p, ptr %p, i64 1)
  ret i32 %r
}
define noundef i32 @tgt.safe.undef_bytes_compared() {
  %p = alloca i8
  %r = call i32 @memcmp(ptr %p, ptr %p, i64 1)
  unreachable
}

declare void @initialize(ptr initializes((0, 4)))

define void @src.unproved.initialized_through_another_pointer(ptr initializes((0, 4)) %p) {
  store i32 0, ptr @global
  store i32 0, ptr %p
  ret void
}
define void @tgt.unproved.initialized_through_another_pointer(ptr initializes((0, 4)) %p) {
  store i32 0, ptr @global
  %c = icmp eq ptr %p, @global
  br i1 %c, label %e, label %s
s:
  store i32 0, ptr %p
  br label %e
e:
  ret void
}

define i32 @src.right.initialized_by_a_callee(ptr initializes((0, 4)) %p, i32 %x) {
  call void @initialize(ptr %p)
  %r = mul i32 %x, 2
  ret i32 %r
}
define i32 @tgt.right.initialized_by_a_callee(ptr initializes((0, 4)) %p, i32 %x) {
  call void @initialize(ptr %p)
  %r = shl i32 %x, 1
  ret i32 %r
}
