; An internal function may rest on its callers, and is then decided as part of each.
; RUN: %S/../semantics/Inputs/pairs %s %t --steps=terms,abstract,exact --timeout=30
; Callers that are not checked decide nothing.
; RUN: %{exits} 3 validate %t.src.ll %t.tgt.ll --function proved.constant_argument.callee

target triple = "amdgcn-amd-amdhsa"
@g = addrspace(1) global i32 0
declare void @use(ptr addrspace(5))
declare void @keep(ptr)
declare void @meet() convergent

define internal i32 @src.proved.constant_argument.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.proved.constant_argument() {
  %r = call i32 @src.proved.constant_argument.callee(i32 5)
  ret i32 %r
}
define internal i32 @tgt.proved.constant_argument.callee(i32 %x) {
  ret i32 6
}
define i32 @tgt.proved.constant_argument() {
  %r = call i32 @tgt.proved.constant_argument.callee(i32 5)
  ret i32 %r
}

define internal i32 @src.unproved.other_constant.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.helper.other_constant() {
  %r = call i32 @src.unproved.other_constant.callee(i32 5)
  ret i32 %r
}
define i32 @src.helper.other_constant.other() {
  %r = call i32 @src.unproved.other_constant.callee(i32 4)
  ret i32 %r
}
define internal i32 @tgt.unproved.other_constant.callee(i32 %x) {
  ret i32 6
}
define i32 @tgt.helper.other_constant() {
  %r = call i32 @tgt.unproved.other_constant.callee(i32 5)
  ret i32 %r
}
define i32 @tgt.helper.other_constant.other() {
  %r = call i32 @tgt.unproved.other_constant.callee(i32 4)
  ret i32 %r
}

define internal i32 @src.unproved.address_taken.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.helper.address_taken() {
  %r = call i32 @src.unproved.address_taken.callee(i32 5)
  ret i32 %r
}
define void @src.helper.address_taken.other() {
  call void @keep(ptr @src.unproved.address_taken.callee)
  ret void
}
define internal i32 @tgt.unproved.address_taken.callee(i32 %x) {
  ret i32 6
}
define i32 @tgt.helper.address_taken() {
  %r = call i32 @tgt.unproved.address_taken.callee(i32 5)
  ret i32 %r
}
define void @tgt.helper.address_taken.other() {
  call void @keep(ptr @tgt.unproved.address_taken.callee)
  ret void
}

define internal i32 @src.unproved.through_another.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.helper.through_another() {
  %r = call i32 @src.unproved.through_another.callee(i32 5)
  %s = call i32 @src.helper.through_another.other(i32 %r)
  ret i32 %s
}
define internal i32 @src.helper.through_another.other(i32 %x) {
  %r = call i32 @src.unproved.through_another.callee(i32 %x)
  ret i32 %r
}
define internal i32 @tgt.unproved.through_another.callee(i32 %x) {
  ret i32 6
}
define i32 @tgt.helper.through_another() {
  %r = call i32 @tgt.unproved.through_another.callee(i32 5)
  %s = call i32 @tgt.helper.through_another.other(i32 %r)
  ret i32 %s
}
define internal i32 @tgt.helper.through_another.other(i32 %x) {
  %r = call i32 @tgt.unproved.through_another.callee(i32 %x)
  ret i32 %r
}

define i32 @src.unproved.external.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.helper.external() {
  %r = call i32 @src.unproved.external.callee(i32 5)
  ret i32 %r
}
define i32 @tgt.unproved.external.callee(i32 %x) {
  ret i32 6
}
define i32 @tgt.helper.external() {
  %r = call i32 @tgt.unproved.external.callee(i32 5)
  ret i32 %r
}

define internal i32 @src.proved.dead_argument.callee(i32 %unused, ptr %p) nounwind memory(argmem: read) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @src.proved.dead_argument(ptr %p) {
  %r = call i32 @src.proved.dead_argument.callee(i32 0, ptr %p)
  ret i32 %r
}
define internal i32 @tgt.proved.dead_argument.callee(ptr %p) nounwind memory(argmem: read) {
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt.proved.dead_argument(ptr %p) {
  %r = call i32 @tgt.proved.dead_argument.callee(ptr %p)
  ret i32 %r
}

define internal i32 @src.proved.dead_result.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define void @src.proved.dead_result() {
  call i32 @src.proved.dead_result.callee(i32 5)
  ret void
}
define internal i32 @tgt.proved.dead_result.callee(i32 %x) {
  ret i32 poison
}
define void @tgt.proved.dead_result() {
  call i32 @tgt.proved.dead_result.callee(i32 5)
  ret void
}

define internal noundef i32 @src.unproved.dead_noundef_result.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define void @src.helper.dead_noundef_result() {
  call i32 @src.unproved.dead_noundef_result.callee(i32 5)
  ret void
}
define internal noundef i32 @tgt.unproved.dead_noundef_result.callee(i32 %x) {
  ret i32 poison
}
define void @tgt.helper.dead_noundef_result() {
  call i32 @tgt.unproved.dead_noundef_result.callee(i32 5)
  ret void
}

define internal void @src.unproved.store_through_readonly.callee(ptr readonly %a, ptr %b, i1 %c) {
  store i32 1, ptr %b
  ret void
}
define void @src.helper.store_through_readonly(ptr %p) {
  call void @src.unproved.store_through_readonly.callee(ptr %p, ptr %p, i1 true)
  ret void
}
define internal void @tgt.unproved.store_through_readonly.callee(ptr readonly %a, ptr %b, i1 %c) cold {
  %p = select i1 %c, ptr %a, ptr %b
  store i32 1, ptr %p
  ret void
}
define void @tgt.helper.store_through_readonly(ptr %p) {
  call void @tgt.unproved.store_through_readonly.callee(ptr %p, ptr %p, i1 true)
  ret void
}

define internal i32 @src.unproved.global_for_argument.callee(ptr addrspace(1) %p) memory(argmem: read) {
  %v = load i32, ptr addrspace(1) %p
  ret i32 %v
}
define i32 @src.helper.global_for_argument() {
  %r = call i32 @src.unproved.global_for_argument.callee(ptr addrspace(1) @g)
  ret i32 %r
}
define internal i32 @tgt.unproved.global_for_argument.callee(ptr addrspace(1) %p) memory(argmem: read) {
  %v = load i32, ptr addrspace(1) @g
  ret i32 %v
}
define i32 @tgt.helper.global_for_argument() {
  %r = call i32 @tgt.unproved.global_for_argument.callee(ptr addrspace(1) @g)
  ret i32 %r
}

define internal i32 @src.unproved.id_for_argument.callee(i32 %x) "amdgpu-no-workitem-id-y" {
  %r = call i32 @llvm.amdgcn.workitem.id.z()
  ret i32 %x
}
define i32 @src.helper.id_for_argument() {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %r = call i32 @src.unproved.id_for_argument.callee(i32 %y)
  ret i32 %r
}
define internal i32 @tgt.unproved.id_for_argument.callee(i32 %x) "amdgpu-no-workitem-id-y" {
  %r = call i32 @llvm.amdgcn.workitem.id.y()
  ret i32 %r
}
define i32 @tgt.helper.id_for_argument() {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %r = call i32 @tgt.unproved.id_for_argument.callee(i32 %y)
  ret i32 %r
}

define internal void @src.unproved.not_convergent.callee() convergent {
  call void @meet()
  ret void
}
define void @src.helper.not_convergent() convergent {
  call void @src.unproved.not_convergent.callee()
  ret void
}
define internal void @tgt.unproved.not_convergent.callee() {
  call void @meet()
  ret void
}
define void @tgt.helper.not_convergent() convergent {
  call void @tgt.unproved.not_convergent.callee()
  ret void
}

define internal i32 @src.unproved.not_sanitized.callee(i32 %x) sanitize_address {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @src.helper.not_sanitized() {
  %r = call i32 @src.unproved.not_sanitized.callee(i32 5)
  ret i32 %r
}
define internal i32 @tgt.unproved.not_sanitized.callee(i32 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @tgt.helper.not_sanitized() {
  %r = call i32 @tgt.unproved.not_sanitized.callee(i32 5)
  ret i32 %r
}

define internal i8 @src.unproved.other_extension.callee(i8 signext %x) {
  ret i8 %x
}
define i8 @src.helper.other_extension(i8 %x) {
  %r = call i8 @src.unproved.other_extension.callee(i8 signext %x)
  ret i8 %r
}
define internal i8 @tgt.unproved.other_extension.callee(i8 %x) {
  ret i8 %x
}
define i8 @tgt.helper.other_extension(i8 %x) {
  %r = call i8 @tgt.unproved.other_extension.callee(i8 signext %x)
  ret i8 %r
}

define internal void @src.unproved.tail_call.callee(i32 %x) {
  %a = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %a
  call void @use(ptr addrspace(5) %a)
  ret void
}
define void @src.helper.tail_call() {
  call void @src.unproved.tail_call.callee(i32 5)
  ret void
}
define internal void @tgt.unproved.tail_call.callee(i32 %x) {
  %a = alloca i32, addrspace(5)
  store i32 5, ptr addrspace(5) %a
  tail call void @use(ptr addrspace(5) %a)
  ret void
}
define void @tgt.helper.tail_call() {
  call void @tgt.unproved.tail_call.callee(i32 5)
  ret void
}

define internal ptr addrspace(5) @src.unproved.dangling_result.callee(ptr addrspace(5) %p) {
  ret ptr addrspace(5) %p
}
define void @src.helper.dangling_result(ptr addrspace(5) %p) {
  %q = call ptr addrspace(5) @src.unproved.dangling_result.callee(ptr addrspace(5) %p)
  %v = load i32, ptr addrspace(5) %q
  ret void
}
define internal ptr addrspace(5) @tgt.unproved.dangling_result.callee(ptr addrspace(5) %p) {
  %a = alloca i32, addrspace(5)
  ret ptr addrspace(5) %a
}
define void @tgt.helper.dangling_result(ptr addrspace(5) %p) {
  %q = call ptr addrspace(5) @tgt.unproved.dangling_result.callee(ptr addrspace(5) %p)
  %v = load i32, ptr addrspace(5) %q
  ret void
}

define internal void @src.helper.dangling_through_a_callee.other(ptr addrspace(5) %o, ptr addrspace(5) %p) {
  store ptr addrspace(5) %p, ptr addrspace(5) %o
  ret void
}
define internal void @src.unproved.dangling_through_a_callee.callee(ptr addrspace(5) %o, ptr addrspace(5) %p) {
  call void @src.helper.dangling_through_a_callee.other(ptr addrspace(5) %o, ptr addrspace(5) %p)
  ret void
}
define void @src.helper.dangling_through_a_callee(ptr addrspace(5) %p) {
  %a = alloca i32, addrspace(5)
  call void @src.unproved.dangling_through_a_callee.callee(ptr addrspace(5) %a, ptr addrspace(5) %p)
  %q = load ptr addrspace(5), ptr addrspace(5) %a
  %v = load i32, ptr addrspace(5) %q
  ret void
}
define internal void @tgt.helper.dangling_through_a_callee.other(ptr addrspace(5) %o, ptr addrspace(5) %p) {
  store ptr addrspace(5) %p, ptr addrspace(5) %o
  ret void
}
define internal void @tgt.unproved.dangling_through_a_callee.callee(ptr addrspace(5) %o, ptr addrspace(5) %p) {
  %a = alloca i32, addrspace(5)
  call void @tgt.helper.dangling_through_a_callee.other(ptr addrspace(5) %o, ptr addrspace(5) %a)
  ret void
}
define void @tgt.helper.dangling_through_a_callee(ptr addrspace(5) %p) {
  %a = alloca i32, addrspace(5)
  call void @tgt.unproved.dangling_through_a_callee.callee(ptr addrspace(5) %a, ptr addrspace(5) %p)
  %q = load ptr addrspace(5), ptr addrspace(5) %a
  %v = load i32, ptr addrspace(5) %q
  ret void
}

define internal i32 @src.unproved.returned.callee(i32 %x, i32 %y) {
  ret i32 %y
}
define i32 @src.helper.returned() {
  %r = call i32 @src.unproved.returned.callee(i32 5, i32 4)
  ret i32 %r
}
define internal i32 @tgt.unproved.returned.callee(i32 returned %x, i32 %y) {
  ret i32 4
}
define i32 @tgt.helper.returned() {
  %r = call i32 @tgt.unproved.returned.callee(i32 5, i32 4)
  ret i32 %r
}

define internal void @src.unproved.willreturn.callee(i1 %c) {
  br label %l
l:
  br i1 %c, label %l, label %d
d:
  ret void
}
define void @src.helper.willreturn(i1 %c) {
  call void @src.unproved.willreturn.callee(i1 %c)
  ret void
}
define internal void @tgt.unproved.willreturn.callee(i1 %c) willreturn {
  br label %l
l:
  br i1 %c, label %l, label %d
d:
  ret void
}
define void @tgt.helper.willreturn(i1 %c) {
  call void @tgt.unproved.willreturn.callee(i1 %c)
  ret void
}

define internal void @src.unproved.byval_dropped.callee(ptr addrspace(5) byval(i32) %p) {
  store i32 1, ptr addrspace(5) %p
  ret void
}
define void @src.helper.byval_dropped(ptr addrspace(5) %p) {
  call void @src.unproved.byval_dropped.callee(ptr addrspace(5) byval(i32) %p)
  ret void
}
define internal void @tgt.unproved.byval_dropped.callee(ptr addrspace(5) %p) {
  store i32 1, ptr addrspace(5) %p
  ret void
}
define void @tgt.helper.byval_dropped(ptr addrspace(5) %p) {
  call void @tgt.unproved.byval_dropped.callee(ptr addrspace(5) %p)
  ret void
}

define internal <4 x i32> @src.unproved.byval_alignment_differs.callee(ptr addrspace(5) byval(<4 x i32>) align 4 %p) {
  %v = load <4 x i32>, ptr addrspace(5) %p, align 4
  ret <4 x i32> %v
}
define <4 x i32> @src.helper.byval_alignment_differs() {
  %a = alloca <4 x i32>, align 16, addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %a
  %r = call <4 x i32> @src.unproved.byval_alignment_differs.callee(ptr addrspace(5) byval(<4 x i32>) align 4 %a)
  ret <4 x i32> %r
}
define internal <4 x i32> @tgt.unproved.byval_alignment_differs.callee(ptr addrspace(5) byval(<4 x i32>) align 16 %p) {
  %v = load <4 x i32>, ptr addrspace(5) %p, align 16
  ret <4 x i32> %v
}
define <4 x i32> @tgt.helper.byval_alignment_differs() {
  %a = alloca <4 x i32>, align 16, addrspace(5)
  store <4 x i32> zeroinitializer, ptr addrspace(5) %a
  %r = call <4 x i32> @tgt.unproved.byval_alignment_differs.callee(ptr addrspace(5) byval(<4 x i32>) align 4 %a)
  ret <4 x i32> %r
}

declare void @may_spin() memory(none) nounwind

define internal void @src.unproved.progress_of_a_call.callee() {
  call void @may_spin()
  ret void
}
define void @src.helper.progress_of_a_call() {
  call void @src.unproved.progress_of_a_call.callee()
  ret void
}
define internal void @tgt.unproved.progress_of_a_call.callee() mustprogress {
  call void @may_spin()
  ret void
}
define void @tgt.helper.progress_of_a_call() {
  call void @tgt.unproved.progress_of_a_call.callee()
  ret void
}
