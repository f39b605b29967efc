; Callees are followed where the target calls them less often.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms,abstract,exact --timeout=30
; RUN: %S/../semantics/Inputs/pairs %s %t --timeout=30

@g = global i32 0
declare void @ext()
declare void @use(ptr)
declare i32 @abs(i32)

define i32 @src.helper.inlined.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.proved.inlined(i32 %x) {
  %r = call i32 @src.helper.inlined.callee(i32 %x)
  ret i32 %r
}
define i32 @tgt.helper.inlined.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @tgt.proved.inlined(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @src.helper.inlined_with_a_flag.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.unproved.inlined_with_a_flag(i32 %x) {
  %r = call i32 @src.helper.inlined_with_a_flag.callee(i32 %x)
  ret i32 %r
}
define i32 @tgt.helper.inlined_with_a_flag.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @tgt.unproved.inlined_with_a_flag(i32 %x) {
  %r = add nsw i32 %x, 1
  ret i32 %r
}

define weak i32 @src.helper.interposable.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.unproved.interposable(i32 %x) {
  %r = call i32 @src.helper.interposable.callee(i32 %x)
  ret i32 %r
}
define weak i32 @tgt.helper.interposable.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @tgt.unproved.interposable(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}

define i32 @src.helper.one_of_two_inlined.callee(i32 %x) nounwind willreturn memory(none) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.proved.one_of_two_inlined(i32 %x) {
  %y = call i32 @src.helper.one_of_two_inlined.callee(i32 %x)
  %r = call i32 @src.helper.one_of_two_inlined.callee(i32 %y)
  ret i32 %r
}
define i32 @tgt.helper.one_of_two_inlined.callee(i32 %x) nounwind willreturn memory(none) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @tgt.proved.one_of_two_inlined(i32 %x) {
  %y = add i32 %x, 1
  %r = call i32 @tgt.helper.one_of_two_inlined.callee(i32 %y)
  ret i32 %r
}

; The body that the linker keeps may return undef.
define linkonce_odr i32 @src.helper.inexact_result.callee() {
  ret i32 0
}
define i32 @src.unproved.inexact_result() {
  call i32 @src.helper.inexact_result.callee()
  call i32 @src.helper.inexact_result.callee()
  ret i32 0
}
define linkonce_odr i32 @tgt.helper.inexact_result.callee() {
  ret i32 0
}
define i32 @tgt.unproved.inexact_result() {
  %r = call i32 @tgt.helper.inexact_result.callee()
  ret i32 %r
}

define i32 @src.helper.deep_recursion.callee(i32 %x) {
  %z = icmp eq i32 %x, 0
  br i1 %z, label %done, label %more
more:
  %y = sub i32 %x, 1
  %r = call i32 @src.helper.deep_recursion.callee(i32 %y)
  %s = add i32 %r, 1
  ret i32 %s
done:
  ret i32 0
}
define i32 @src.unproved.deep_recursion(i32 %x) {
  %r = call i32 @src.helper.deep_recursion.callee(i32 %x)
  ret i32 %r
}
define i32 @tgt.helper.deep_recursion.callee(i32 %x) {
  %z = icmp eq i32 %x, 0
  br i1 %z, label %done, label %more
more:
  %y = sub i32 %x, 1
  %r = call i32 @tgt.helper.deep_recursion.callee(i32 %y)
  %s = add i32 %r, 1
  ret i32 %s
done:
  ret i32 0
}
define i32 @tgt.unproved.deep_recursion(i32 %x) {
  %r = and i32 %x, 1023
  ret i32 %r
}

define void @src.helper.endless_callee.callee(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @src.unproved.endless_callee(i1 %c) mustprogress {
  call void @src.helper.endless_callee.callee(i1 %c)
  ret void
}
define void @tgt.helper.endless_callee.callee(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @tgt.unproved.endless_callee(i1 %c) mustprogress {
  ret void
}

define i32 @src.helper.byval.callee(ptr byval(i32) %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}
define i32 @src.proved.byval(ptr %p) {
  %r = call i32 @src.helper.byval.callee(ptr byval(i32) %p)
  ret i32 %r
}
define i32 @tgt.helper.byval.callee(ptr byval(i32) %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt.proved.byval(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define i32 @src.helper.byval_not_copied.callee(ptr byval(i32) %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}
define i32 @src.unproved.byval_not_copied(ptr %p) {
  %r = call i32 @src.helper.byval_not_copied.callee(ptr byval(i32) %p)
  ret i32 %r
}
define i32 @tgt.helper.byval_not_copied.callee(ptr byval(i32) %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt.unproved.byval_not_copied(ptr %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}

define i32 @src.helper.byval_alignment.callee(ptr byval(i32) %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}
define i32 @src.unproved.byval_alignment(ptr %p) {
  %r = call i32 @src.helper.byval_alignment.callee(ptr byval(i32) %p)
  ret i32 %r
}
define i32 @tgt.helper.byval_alignment.callee(ptr byval(i32) %p) {
  %v = load i32, ptr %p, align 1
  store i32 0, ptr %p, align 1
  ret i32 %v
}
define i32 @tgt.unproved.byval_alignment(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define i32 @src.helper.poison_is_not_undefined.callee(ptr nonnull %p) {
  ret i32 0
}
define i32 @src.unproved.poison_is_not_undefined(ptr %p) {
  %r = call i32 @src.helper.poison_is_not_undefined.callee(ptr %p)
  ret i32 %r
}
define i32 @tgt.helper.poison_is_not_undefined.callee(ptr nonnull %p) {
  ret i32 0
}
define i32 @tgt.unproved.poison_is_not_undefined(ptr noundef nonnull %p) {
  ret i32 0
}

define noundef i32 @src.helper.unused_noundef_result.callee(i32 %x) {
  ret i32 %x
}
define void @src.unproved.unused_noundef_result(i32 %x) {
  call i32 @src.helper.unused_noundef_result.callee(i32 0)
  call i32 @src.helper.unused_noundef_result.callee(i32 0)
  ret void
}
define noundef i32 @tgt.helper.unused_noundef_result.callee(i32 %x) {
  ret i32 %x
}
define void @tgt.unproved.unused_noundef_result(i32 %x) {
  call i32 @tgt.helper.unused_noundef_result.callee(i32 %x)
  ret void
}

define void @src.helper.alignment_of_both.callee(ptr noundef align 16 %p) {
  ret void
}
define void @src.unproved.alignment_of_both(ptr noundef align 4 %p) {
  call void @src.helper.alignment_of_both.callee(ptr null)
  call void @src.helper.alignment_of_both.callee(ptr null)
  ret void
}
define void @tgt.helper.alignment_of_both.callee(ptr noundef align 16 %p) {
  ret void
}
define void @tgt.unproved.alignment_of_both(ptr noundef align 4 %p) {
  call void @tgt.helper.alignment_of_both.callee(ptr align 4 %p)
  ret void
}

define void @src.helper.nounwind_callee.callee(i1 %c) nounwind {
  br i1 %c, label %call, label %done
call:
  call void @ext()
  ret void
done:
  ret void
}
define void @src.unproved.nounwind_callee() {
  call void @src.helper.nounwind_callee.callee(i1 false)
  call void @src.helper.nounwind_callee.callee(i1 false)
  call void @ext()
  ret void
}
define void @tgt.helper.nounwind_callee.callee(i1 %c) nounwind {
  br i1 %c, label %call, label %done
call:
  call void @ext()
  ret void
done:
  ret void
}
define void @tgt.unproved.nounwind_callee() {
  call void @tgt.helper.nounwind_callee.callee(i1 true)
  ret void
}

define i32 @src.helper.callee_reads.callee(i1 %c) memory(none) {
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr @g
  ret i32 %v
done:
  ret i32 0
}
define i32 @src.unproved.callee_reads() {
  call i32 @src.helper.callee_reads.callee(i1 false)
  call i32 @src.helper.callee_reads.callee(i1 false)
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt.helper.callee_reads.callee(i1 %c) memory(none) {
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr @g
  ret i32 %v
done:
  ret i32 0
}
define i32 @tgt.unproved.callee_reads() {
  %v = call i32 @tgt.helper.callee_reads.callee(i1 true)
  ret i32 %v
}

define void @src.helper.scopes_of_two_functions.callee(ptr %q) {
  store i32 1, ptr %q, !alias.scope !0
  ret void
}
define i32 @src.unproved.scopes_of_two_functions(ptr %p, ptr %q) {
  call void @src.helper.scopes_of_two_functions.callee(ptr %q)
  %v = load i32, ptr %p, !noalias !0
  ret i32 %v
}
define void @tgt.helper.scopes_of_two_functions.callee(ptr %q) {
  store i32 1, ptr %q, !alias.scope !0
  ret void
}
define i32 @tgt.unproved.scopes_of_two_functions(ptr %p, ptr %q) {
  %v = load i32, ptr %p, !noalias !0
  store i32 1, ptr %q, !alias.scope !0
  ret i32 %v
}

define i32 @src.helper.no_builtins.callee(i32 %x) "no-builtins" {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @src.unproved.no_builtins(i32 %x) {
  %r = call i32 @src.helper.no_builtins.callee(i32 %x)
  ret i32 %r
}
define i32 @tgt.helper.no_builtins.callee(i32 %x) "no-builtins" {
  %r = call i32 @abs(i32 %x)
  ret i32 %r
}
define i32 @tgt.unproved.no_builtins(i32 %x) {
  %r = call i32 @llvm.abs.i32(i32 %x, i1 true)
  ret i32 %r
}

define void @src.helper.nounwind_moves_to_calls.callee() nounwind {
  call void @ext()
  ret void
}
define void @src.proved.nounwind_moves_to_calls() {
  call void @src.helper.nounwind_moves_to_calls.callee()
  ret void
}
define void @tgt.helper.nounwind_moves_to_calls.callee() nounwind {
  call void @ext()
  ret void
}
define void @tgt.proved.nounwind_moves_to_calls() {
  call void @ext() nounwind
  ret void
}

define i32 @src.helper.callee_only_reads.callee() memory(read) nounwind willreturn {
  call void @ext()
  ret i32 0
}
define i32 @src.safe.callee_only_reads() {
  %r = call i32 @src.helper.callee_only_reads.callee()
  ret i32 %r
}
define i32 @tgt.helper.callee_only_reads.callee() memory(read) nounwind willreturn {
  call void @ext()
  ret i32 0
}
define i32 @tgt.safe.callee_only_reads() {
  ret i32 0
}

define void @src.helper.callee_must_progress.callee(i1 %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @src.safe.callee_must_progress(i1 %c) {
  call void @src.helper.callee_must_progress.callee(i1 %c)
  ret void
}
define void @tgt.helper.callee_must_progress.callee(i1 %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @tgt.safe.callee_must_progress(i1 %c) {
  ret void
}

define void @src.helper.call_only_reads.callee(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @src.safe.call_only_reads(ptr %p) {
  call void @src.helper.call_only_reads.callee(ptr readonly captures(none) %p)
  ret void
}
define void @tgt.helper.call_only_reads.callee(ptr %p) {
  call void @use(ptr %p)
  ret void
}
define void @tgt.safe.call_only_reads(ptr %p) {
  call void @use(ptr readonly captures(none) %p)
  ret void
}

define noundef i32 @src.helper.noundef_result.callee(i32 %x) {
  ret i32 %x
}
define void @src.safe.noundef_result(i32 %x) {
  call i32 @src.helper.noundef_result.callee(i32 %x)
  ret void
}
define noundef i32 @tgt.helper.noundef_result.callee(i32 %x) {
  ret i32 %x
}
define void @tgt.safe.noundef_result(i32 noundef %x) {
  ret void
}

define ptr @src.helper.dangling_local.callee() {
  %a = alloca i32
  ret ptr %a
}
define i32 @src.safe.dangling_local() {
  %p = call ptr @src.helper.dangling_local.callee()
  %v = load i32, ptr %p
  ret i32 1
}
define ptr @tgt.helper.dangling_local.callee() {
  %a = alloca i32
  ret ptr %a
}
define i32 @tgt.safe.dangling_local() {
  unreachable
}

define void @src.proved.outlined(ptr %p) {
  store i32 30, ptr %p
  ret void
}
define private i32 @tgt.helper.proved_body() {
  ret i32 30
}
define void @tgt.proved.outlined(ptr %p) {
  %v = call i32 @tgt.helper.proved_body()
  store i32 %v, ptr %p
  ret void
}

define void @src.wrong.outlined(ptr %p) {
  store i32 30, ptr %p
  ret void
}
define private i32 @tgt.helper.wrong_body() {
  ret i32 40
}
define void @tgt.wrong.outlined(ptr %p) {
  %v = call i32 @tgt.helper.wrong_body()
  store i32 %v, ptr %p
  ret void
}

define float @src.helper.nnan_on_argument.callee(float %x) {
  ret float 1.0
}
define float @tgt.helper.nnan_on_argument.callee(float %x) {
  ret float 1.0
}

define float @src.unproved.nnan_on_argument(float %x) {
  %z = call float @src.helper.nnan_on_argument.callee(float %x)
  %r = call float @src.helper.nnan_on_argument.callee(float %x)
  ret float %r
}
define float @tgt.unproved.nnan_on_argument(float %x) {
  %r = call nnan float @tgt.helper.nnan_on_argument.callee(float %x)
  ret float %r
}

define float @src.helper.source_has_nnan.callee(float %x) {
  ret float 1.0
}
define float @tgt.helper.source_has_nnan.callee(float %x) {
  ret float 1.0
}

define float @src.safe.source_has_nnan(float noundef %x) {
  %r = call nnan float @src.helper.source_has_nnan.callee(float %x)
  ret float %r
}
define float @tgt.safe.source_has_nnan(float noundef %x) {
  %c = fcmp uno float %x, 0.0
  %r = select i1 %c, float 0.0, float 1.0
  ret float %r
}

define i32 @src.helper.stays_dereferenceable.callee(ptr noundef dereferenceable(4) %p) {
  call void @ext()
  ret i32 0
}
define i32 @tgt.helper.stays_dereferenceable.callee(ptr noundef dereferenceable(4) %p) {
  call void @ext()
  ret i32 0
}

define i32 @src.safe.stays_dereferenceable(ptr %p) {
  %v = call i32 @src.helper.stays_dereferenceable.callee(ptr %p)
  ret i32 0
}
define i32 @tgt.safe.stays_dereferenceable(ptr %p) {
  call void @ext()
  %l = load i32, ptr %p, align 1
  ret i32 0
}

define void @src.helper.byval_with_more_bytes.callee(ptr byval(i32) %p) {
  ret void
}
define void @tgt.helper.byval_with_more_bytes.callee(ptr byval(i32) %p) {
  ret void
}

define void @src.unproved.byval_with_more_bytes(ptr %p) {
  call void @src.helper.byval_with_more_bytes.callee(ptr byval(i32) %p)
  call void @src.helper.byval_with_more_bytes.callee(ptr byval(i32) %p)
  ret void
}
define void @tgt.unproved.byval_with_more_bytes(ptr %p) {
  call void @tgt.helper.byval_with_more_bytes.callee(ptr byval(i32) dereferenceable(64) %p)
  ret void
}

define i1 @src.helper.floats_have_own_mode.callee(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt.helper.floats_have_own_mode.callee(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" "denormal-fp-math-f32"="ieee,ieee" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @src.unproved.floats_have_own_mode(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call i1 @src.helper.floats_have_own_mode.callee(float %x)
  ret i1 %r
}
define i1 @tgt.unproved.floats_have_own_mode(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @src.helper.half_dynamic.callee(float %x) "denormal-fp-math"="dynamic,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}
define i1 @tgt.helper.half_dynamic.callee(float %x) "denormal-fp-math"="dynamic,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define i1 @src.unproved.half_dynamic(float %x) {
  %r = call i1 @src.helper.half_dynamic.callee(float %x)
  ret i1 %r
}
define i1 @tgt.unproved.half_dynamic(float %x) {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

define float @src.helper.dynamic_but_for_floats.callee(float %x) "denormal-fp-math"="dynamic,dynamic" "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  %s = uitofp i1 %r to float
  ret float %s
}
define float @tgt.helper.dynamic_but_for_floats.callee(float %x) "denormal-fp-math"="dynamic,dynamic" "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  %s = uitofp i1 %r to float
  ret float %s
}

define float @src.unproved.dynamic_but_for_floats(float %x) {
  %z = call float @src.helper.dynamic_but_for_floats.callee(float %x)
  %r = fcmp oeq float %x, 0.0
  %s = uitofp i1 %r to float
  %y = call float @src.helper.dynamic_but_for_floats.callee(float %x)
  ret float %s
}
define float @tgt.unproved.dynamic_but_for_floats(float %x) {
  %s = call float @tgt.helper.dynamic_but_for_floats.callee(float %x)
  ret float %s
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
