; Each use of undef, and of what is computed from it, may see another value.
; RUN: %S/Inputs/pairs %s %t

declare void @use(i8)

define i8 @src.right.undef_becomes_constant() {
  ret i8 undef
}
define i8 @tgt.right.undef_becomes_constant() {
  ret i8 7
}

define i8 @src.wrong.constant_becomes_undef() {
  ret i8 0
}
define i8 @tgt.wrong.constant_becomes_undef() {
  ret i8 undef
}

define i8 @src.wrong.undef_becomes_poison() {
  ret i8 undef
}
define i8 @tgt.wrong.undef_becomes_poison() {
  ret i8 poison
}

define i8 @src.wrong.freeze_dropped_from_result() {
  %f = freeze i8 undef
  ret i8 %f
}
define i8 @tgt.wrong.freeze_dropped_from_result() {
  ret i8 undef
}

define void @src.wrong.freeze_dropped_from_argument() {
  %f = freeze i8 undef
  call void @use(i8 %f)
  ret void
}
define void @tgt.wrong.freeze_dropped_from_argument() {
  call void @use(i8 undef)
  ret void
}

define i8 @src.wrong.use_duplicated() {
  %x = or i8 undef, 1
  %r = mul i8 %x, 2
  ret i8 %r
}
define i8 @tgt.wrong.use_duplicated() {
  %x = or i8 undef, 0
  %r = add i8 %x, %x
  ret i8 %r
}

define i8 @src.right.uses_differ() {
  %x = add i8 undef, 1
  %r = sub i8 %x, %x
  ret i8 %r
}
define i8 @tgt.right.uses_differ() {
  ret i8 1
}

define i8 @src.wrong.frozen_uses_agree() {
  %x = freeze i8 undef
  %r = sub i8 %x, %x
  ret i8 %r
}
define i8 @tgt.wrong.frozen_uses_agree() {
  ret i8 1
}

define i8 @src.right.branch_on_undef() {
  br i1 undef, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}
define i8 @tgt.right.branch_on_undef() {
  unreachable
}

define i8 @src.wrong.branch_on_settled_bits() {
  %x = or i8 undef, 1
  %c = trunc i8 %x to i1
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}
define i8 @tgt.wrong.branch_on_settled_bits() {
  ret i8 2
}

define i8 @src.right.phi_of_undef_folded(i1 %c, i8 noundef %a) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %r = phi i8 [ undef, %entry ], [ %a, %set ]
  ret i8 %r
}
define i8 @tgt.right.phi_of_undef_folded(i1 %c, i8 noundef %a) {
  ret i8 %a
}

define i8 @src.wrong.phi_of_undef_folded_to_poison(i1 %c, i8 %a) {
entry:
  br i1 %c, label %set, label %join
set:
  br label %join
join:
  %r = phi i8 [ undef, %entry ], [ %a, %set ]
  ret i8 %r
}
define i8 @tgt.wrong.phi_of_undef_folded_to_poison(i1 %c, i8 %a) {
  ret i8 %a
}

define i8 @src.right.fresh_local() {
  %p = alloca i8
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.right.fresh_local() {
  ret i8 undef
}

define i8 @src.wrong.fresh_local_is_not_poison() {
  %p = alloca i8
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt.wrong.fresh_local_is_not_poison() {
  ret i8 poison
}

define i8 @src.right.half_written_local(i8 %a) {
  %p = alloca i16
  store i8 %a, ptr %p
  %w = load i16, ptr %p
  %r = trunc i16 %w to i8
  ret i8 %r
}
define i8 @tgt.right.half_written_local(i8 %a) {
  ret i8 %a
}

define void @src.right.store_of_undef_dropped(ptr %p, i8 noundef %a) {
  store i8 %a, ptr %p
  store i8 undef, ptr %p
  ret void
}
define void @tgt.right.store_of_undef_dropped(ptr %p, i8 noundef %a) {
  store i8 %a, ptr %p
  ret void
}

define void @src.wrong.store_of_undef_added(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @tgt.wrong.store_of_undef_added(ptr %p) {
  store i8 undef, ptr %p
  ret void
}

define i256 @src.safe.undef_through_opaque_intrinsic() {
  %r = call i256 @llvm.bitreverse.i256(i256 undef)
  ret i256 %r
}
define i256 @tgt.safe.undef_through_opaque_intrinsic() {
  ret i256 undef
}
