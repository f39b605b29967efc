; Locals become values: freely in the source, and in the target only where no behaviour is lost.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms,abstract,exact --timeout=30
; RUN: sed '1i target datalayout = "E"' %t.src.ll > %t.big.ll
; RUN: %{exits} 1 validate --steps=terms,abstract,exact %t.big.ll %t.tgt.ll --function proved.low_half

declare void @use(i32)

define i32 @src.proved.fields(i32 %x, i32 %y) {
  %a = alloca [2 x i32], align 4
  %b = getelementptr i8, ptr %a, i64 4
  store i32 %x, ptr %a
  store i32 %y, ptr %b
  %v = load i32, ptr %b
  ret i32 %v
}
define i32 @tgt.proved.fields(i32 %x, i32 %y) {
  ret i32 %y
}

define i16 @src.proved.low_half(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i16, ptr %a
  ret i16 %v
}
define i16 @tgt.proved.low_half(i32 %x) {
  %v = trunc i32 %x to i16
  ret i16 %v
}

define i16 @src.unproved.high_half(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i16, ptr %a
  ret i16 %v
}
define i16 @tgt.unproved.high_half(i32 %x) {
  %h = lshr i32 %x, 16
  %v = trunc i32 %h to i16
  ret i16 %v
}

define i32 @src.unproved.undef_is_not_poison() {
  %a = alloca i32
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.undef_is_not_poison() {
  ret i32 poison
}

define i32 @src.unproved.half_written() {
  %a = alloca i32
  store i16 1, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.half_written() {
  ret i32 undef
}

define i8 @src.unproved.poison_stays_in_its_byte(i8 %x, i8 %y) {
  %a = alloca i16
  %b = getelementptr i8, ptr %a, i64 1
  store i16 0, ptr %a
  store i8 %x, ptr %a
  store i8 %y, ptr %b
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @tgt.unproved.poison_stays_in_its_byte(i8 %x, i8 %y) {
  %z = and i8 %y, 0
  %v = or i8 %x, %z
  ret i8 %v
}

define void @src.unproved.copy_as_integer(ptr %p, ptr %q) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %a, i64 4, i1 false)
  ret void
}
define void @tgt.unproved.copy_as_integer(ptr %p, ptr %q) {
  %v = load i32, ptr %p, align 1
  store i32 %v, ptr %q, align 1
  ret void
}

define i32 @src.proved.copy_in(ptr %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.proved.copy_in(ptr %p) {
  %v = load i32, ptr %p, align 1
  ret i32 %v
}

define i32 @src.unproved.copy_in_aligned(ptr %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.copy_in_aligned(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

define void @src.unproved.copied_provenance(ptr noundef %p, ptr noundef %q, ptr %out) {
  %b = alloca [8 x i8]
  %a = alloca ptr
  store ptr %p, ptr %a
  call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %b, i64 8, i1 false)
  ret void
}
define void @tgt.unproved.copied_provenance(ptr noundef %p, ptr noundef %q, ptr %out) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  %r = getelementptr i8, ptr %q, i64 %d
  store ptr %r, ptr %out, align 1
  ret void
}

define ptr @src.unproved.punned_provenance(ptr noundef %p, ptr noundef %q) {
  %a = alloca i64
  %i = ptrtoint ptr %p to i64
  store i64 %i, ptr %a
  %r = load ptr, ptr %a
  ret ptr %r
}
define ptr @tgt.unproved.punned_provenance(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  %j = ptrtoint ptr %q to i64
  %d = sub i64 %i, %j
  %r = getelementptr i8, ptr %q, i64 %d
  ret ptr %r
}

define i32 @src.unproved.volatile(i32 %x) {
  %a = alloca i32
  store volatile i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.volatile(i32 %x) {
  ret i32 %x
}

define i32 @src.proved.new_local(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.proved.new_local(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.misaligned(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.misaligned(i32 %x) {
  %a = alloca i32, align 1
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.too_small(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.too_small(i32 %x) {
  %a = alloca i16, align 4
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.after_its_end(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.after_its_end(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @llvm.lifetime.end.p0(ptr %a)
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.before_its_start(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.before_its_start(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.started_again(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.started_again(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr %a)
  store i32 %x, ptr %a
  call void @llvm.lifetime.start.p0(ptr %a)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.after_stackrestore(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.after_stackrestore(i32 %x) {
  %s = call ptr @llvm.stacksave.p0()
  %a = alloca i32
  call void @llvm.stackrestore.p0(ptr %s)
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.noundef_load(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.noundef_load(i32 %x) {
  %a = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a, !noundef !{}
  ret i32 %v
}

define i32 @src.unproved.index_wraps(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.index_wraps(i32 %x) {
  %b = alloca i32
  %a = getelementptr inbounds i32, ptr %b, i64 4611686018427387904
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.tail_call(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.tail_call(i32 %x) {
  %a = alloca i32
  tail call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false)
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.fill_does_not_return(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.fill_does_not_return(i32 %x) {
  %a = alloca i32
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 4, i1 false) noreturn
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.marker_promises(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.marker_promises(i32 %x) {
  %a = alloca i32
  call void @llvm.lifetime.start.p0(ptr dereferenceable(64) %a)
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @src.unproved.assumed_alignment(i32 %x) {
  %a = alloca i32
  %unused = alloca i32
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
define i32 @tgt.unproved.assumed_alignment(i32 %x) {
  %a = alloca i32
  call void @llvm.assume(i1 true) ["align"(ptr %a, i64 64)]
  store i32 %x, ptr %a
  %v = load i32, ptr %a
  ret i32 %v
}
