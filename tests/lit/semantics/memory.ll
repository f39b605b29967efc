; Bounds, alignment, provenance, lifetimes and aliasing.
; RUN: %S/Inputs/pairs %s %t

@table = constant [3 x i16] [i16 1, i16 515, i16 3]
@pointers = constant [2 x ptr] [ptr @table, ptr getelementptr (i8, ptr @table, i64 2)]
@g = global i32 0
declare void @clobber()
declare void @take(ptr)
declare void @fill(ptr) memory(argmem: write)

define i8 @src.right.constant_bytes() {
  %r = load i8, ptr getelementptr (i8, ptr @table, i64 3)
  ret i8 %r
}
define i8 @tgt.right.constant_bytes() {
  ret i8 2
}

define i16 @src.right.constant_pointer() {
  %p = load ptr, ptr getelementptr (ptr, ptr @pointers, i64 1)
  %r = load i16, ptr %p
  ret i16 %r
}
define i16 @tgt.right.constant_pointer() {
  ret i16 515
}

define i32 @src.wrong.variable_keeps_no_initializer() {
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt.wrong.variable_keeps_no_initializer() {
  ret i32 0
}

define i32 @src.wrong.alignment_raised(ptr %p) {
  %r = load i32, ptr %p, align 1
  ret i32 %r
}
define i32 @tgt.wrong.alignment_raised(ptr %p) {
  %r = load i32, ptr %p, align 4
  ret i32 %r
}

define i8 @src.wrong.load_widened(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.load_widened(ptr %p) {
  %v = load <2 x i8>, ptr %p, align 1
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

define i8 @src.right.load_widened_within_promise(ptr dereferenceable(2) %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.load_widened_within_promise(ptr dereferenceable(2) %p) {
  %v = load <2 x i8>, ptr %p, align 1
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

define ptr @src.wrong.inbounds_added(ptr %p, i64 %n) {
  %r = getelementptr i8, ptr %p, i64 %n
  ret ptr %r
}
define ptr @tgt.wrong.inbounds_added(ptr %p, i64 %n) {
  %r = getelementptr inbounds i8, ptr %p, i64 %n
  ret ptr %r
}

define ptr @src.right.inbounds_of_no_step(ptr %p) {
  ret ptr %p
}
define ptr @tgt.right.inbounds_of_no_step(ptr %p) {
  %r = getelementptr inbounds i32, ptr %p, i64 0
  ret ptr %r
}

define ptr @src.right.inbounds_steps_merged(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 4
  %r = getelementptr inbounds i8, ptr %q, i64 8
  ret ptr %r
}
define ptr @tgt.right.inbounds_steps_merged(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 12
  ret ptr %r
}

define ptr @src.wrong.inbounds_step_split(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 1
  ret ptr %r
}
define ptr @tgt.wrong.inbounds_step_split(ptr %p) {
  %q = getelementptr inbounds i8, ptr %p, i64 100000
  %r = getelementptr inbounds i8, ptr %q, i64 -99999
  ret ptr %r
}

define void @src.wrong.equal_pointers_swapped(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %write, label %done
write:
  store i8 1, ptr %p
  br label %done
done:
  ret void
}
define void @tgt.wrong.equal_pointers_swapped(ptr %p, ptr %q) {
  %same = icmp eq ptr %p, %q
  br i1 %same, label %write, label %done
write:
  store i8 1, ptr %q
  br label %done
done:
  ret void
}

define i8 @src.wrong.arguments_may_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.arguments_may_alias(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define i8 @src.right.noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 1
}

define i1 @src.wrong.noalias_arguments_may_be_equal(ptr noalias %p, ptr noalias %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt.wrong.noalias_arguments_may_be_equal(ptr noalias %p, ptr noalias %q) {
  ret i1 false
}

define void @src.open.noalias_added(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
define void @tgt.open.noalias_added(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @src.wrong.readonly_added(ptr %p) {
  store i8 1, ptr %p
  ret void
}
define void @tgt.wrong.readonly_added(ptr readonly %p) {
  store i8 1, ptr %p
  ret void
}

define i32 @src.right.types_do_not_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store float 2.0, ptr %q, !tbaa !5
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}
define i32 @tgt.right.types_do_not_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store float 2.0, ptr %q, !tbaa !5
  ret i32 1
}

define i32 @src.wrong.char_aliases_all(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !6
  %r = load i32, ptr %p, !tbaa !4
  ret i32 %r
}
define i32 @tgt.wrong.char_aliases_all(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !4
  store i8 2, ptr %q, !tbaa !6
  ret i32 1
}

define i8 @src.right.private_local_survives_call() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @clobber()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.private_local_survives_call() {
  call void @clobber()
  ret i8 1
}

define i8 @src.wrong.escaped_local_does_not() {
  %p = alloca i8
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @clobber()
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.escaped_local_does_not() {
  %p = alloca i8
  call void @take(ptr %p)
  store i8 1, ptr %p
  call void @clobber()
  ret i8 1
}

define i8 @src.safe.local_that_escapes_later() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @clobber()
  %r = load i8, ptr %p
  call void @take(ptr %p)
  ret i8 %r
}
define i8 @tgt.safe.local_that_escapes_later() {
  %p = alloca i8
  store i8 1, ptr %p
  call void @clobber()
  call void @take(ptr %p)
  ret i8 1
}

define i1 @src.right.local_is_no_argument(ptr %q) {
  %p = alloca i8
  %r = icmp eq ptr %p, %q
  ret i1 %r
}
define i1 @tgt.right.local_is_no_argument(ptr %q) {
  ret i1 false
}

define i8 @src.right.dead_local_reads_as_poison() {
  %p = alloca i8
  call void @llvm.lifetime.start(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.dead_local_reads_as_poison() {
  ret i8 poison
}

define void @src.wrong.store_after_lifetime() {
  %p = alloca i8
  call void @llvm.lifetime.start(ptr %p)
  store i8 1, ptr %p
  call void @llvm.lifetime.end(ptr %p)
  ret void
}
define void @tgt.wrong.store_after_lifetime() {
  %p = alloca i8
  call void @llvm.lifetime.start(ptr %p)
  call void @llvm.lifetime.end(ptr %p)
  store i8 1, ptr %p
  ret void
}

define void @src.wrong.memmove_becomes_memcpy(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memmove(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}
define void @tgt.wrong.memmove_becomes_memcpy(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memcpy(ptr %q, ptr %p, i64 4, i1 false)
  ret void
}

define void @src.right.memset_becomes_store(ptr %p) {
  call void @llvm.memset(ptr %p, i8 1, i64 4, i1 false)
  ret void
}
define void @tgt.right.memset_becomes_store(ptr %p) {
  store i32 16843009, ptr %p, align 1
  ret void
}

define i8 @src.right.empty_copy_of_null() {
  ret i8 1
}
define i8 @tgt.right.empty_copy_of_null() {
  call void @llvm.memcpy(ptr null, ptr null, i64 0, i1 false)
  ret i8 1
}

define void @src.wrong.store_to_valid_null_dropped() null_pointer_is_valid {
  store i8 1, ptr null
  ret void
}
define void @tgt.wrong.store_to_valid_null_dropped() null_pointer_is_valid {
  ret void
}

define void @src.wrong.volatile_load_dropped(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}
define void @tgt.wrong.volatile_load_dropped(ptr %p) {
  ret void
}

define void @src.right.plain_store_crosses_volatile(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store volatile i8 2, ptr %q
  ret void
}
define void @tgt.right.plain_store_crosses_volatile(ptr noalias %p, ptr %q) {
  store volatile i8 2, ptr %q
  store i8 1, ptr %p
  ret void
}

define i8 @src.open.ordering_weakened(ptr %p) {
  %r = load atomic i8, ptr %p acquire, align 1
  ret i8 %r
}
define i8 @tgt.open.ordering_weakened(ptr %p) {
  %r = load atomic i8, ptr %p monotonic, align 1
  ret i8 %r
}

define i32 @src.safe.local_aligned_beyond_its_promise() {
  %p = alloca i32, align 4
  store i32 1, ptr %p, align 16
  ret i32 0
}
define i32 @tgt.safe.local_aligned_beyond_its_promise() {
  %p = alloca i32, align 16
  store i32 1, ptr %p, align 16
  ret i32 1
}

define void @src.unproved.dead_when_passed() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @take(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}
define void @tgt.unproved.dead_when_passed() {
  %p = alloca i32
  call void @take(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

define void @src.unproved.dead_when_written() {
  %p = alloca i32
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @fill(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}
define void @tgt.unproved.dead_when_written() {
  %p = alloca i32
  call void @fill(ptr %p)
  call void @llvm.lifetime.start.p0(ptr %p)
  call void @llvm.lifetime.end.p0(ptr %p)
  ret void
}

define void @src.unproved.volatile_store_to_null_dropped() {
  store volatile i8 0, ptr null
  ret void
}
define void @tgt.unproved.volatile_store_to_null_dropped() {
  ret void
}

define void @src.unproved.load_justified_by_a_volatile_one(ptr %p) {
  %x = load volatile i8, ptr %p
  ret void
}
define void @tgt.unproved.load_justified_by_a_volatile_one(ptr %p) {
  %x = load volatile i8, ptr %p
  %y = load i8, ptr %p
  ret void
}

define i8 @src.unproved.undef_assumed_to_be_aligned() {
  call void @llvm.assume(i1 true) ["align"(ptr undef, i64 1)]
  ret i8 0
}
define i8 @tgt.unproved.undef_assumed_to_be_aligned() {
  call void @llvm.assume(i1 true) ["align"(ptr undef, i64 1)]
  ret i8 1
}

define float @src.safe.tags_of_a_struct_copy(ptr %p, ptr %q, ptr %r) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 1, i1 false), !tbaa.struct !{i64 0, i64 1, !4}
  %y = load float, ptr %r, !tbaa !5
  ret float %y
}
define float @tgt.safe.tags_of_a_struct_copy(ptr %p, ptr %q, ptr %r) {
  %x = load i8, ptr %q, !tbaa !4
  store i8 %x, ptr %p, !tbaa !4
  %y = load float, ptr %r, !tbaa !5
  ret float %y
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}

define void @src.safe.pointer_copied_onto_itself_as_integers(ptr %p) {
  %words = load <2 x i32>, ptr %p
  store <2 x i32> %words, ptr %p
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}
define void @tgt.safe.pointer_copied_onto_itself_as_integers(ptr %p) {
  %q = load ptr, ptr %p
  store i8 0, ptr %q
  ret void
}

define i64 @src.safe.integer_forwarded_from_a_pointer(ptr %p) {
  %q = load ptr, ptr %p, align 4
  %r = load i64, ptr %p, align 4
  ret i64 %r
}
define i64 @tgt.safe.integer_forwarded_from_a_pointer(ptr %p) {
  %q = load ptr, ptr %p, align 4
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
