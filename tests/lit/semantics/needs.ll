; What a function must leave alone to gain "amdgpu-no-*" or "amdgpu-agpr-alloc".
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"
@lds = addrspace(3) global i32 poison
declare void @any(ptr addrspace(4))
declare void @modest(ptr addrspace(4)) "amdgpu-no-heap-ptr" "amdgpu-agpr-alloc"="0"
declare void @greedy() "amdgpu-agpr-alloc"="32"

define amdgpu_kernel void @src.right.other_fields(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 92
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.other_fields(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-default-queue" "amdgpu-no-completion-action" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 92
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.field_overlapped(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 94
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.field_overlapped(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 94
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.hostcall_ptr_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 84
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.hostcall_ptr_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-hostcall-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 84
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.multigrid_sync_arg_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 92
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.multigrid_sync_arg_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-multigrid-sync-arg" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 92
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.default_queue_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 108
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.default_queue_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-default-queue" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 108
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.completion_action_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 116
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.completion_action_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-completion-action" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 116
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.queue_ptr_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 204
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.queue_ptr_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-queue-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 204
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.right.selected_fields(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %s = select i1 %c, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %s
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.selected_fields(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %s = select i1 %c, i64 6, i64 9
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %s
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.field_selected(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %s = select i1 %c, i64 6, i64 48
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %s
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.field_selected(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %s = select i1 %c, i64 6, i64 48
  %p = getelementptr i16, ptr addrspace(4) %a, i64 %s
  %v = load i16, ptr addrspace(4) %p, align 2
  store i16 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.any_field(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 %i
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.any_field(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %p = getelementptr i8, ptr addrspace(4) %a, i64 %i
  %v = load i32, ptr addrspace(4) %p, align 2
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.fields_passed_on(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  call void @modest(ptr addrspace(4) %a)
  ret void
}
define amdgpu_kernel void @tgt.open.fields_passed_on(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  call void @modest(ptr addrspace(4) %a)
  ret void
}

define amdgpu_kernel void @src.open.fields_through_kernarg(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %a = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  store ptr addrspace(4) %a, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.fields_through_kernarg(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  %a = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
  store ptr addrspace(4) %a, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.sanitizer_calls_host(ptr addrspace(1) %o, i1 %c, i64 %i) #0 sanitize_address {
  ret void
}
define amdgpu_kernel void @tgt.open.sanitizer_calls_host(ptr addrspace(1) %o, i1 %c, i64 %i) #0 sanitize_address "amdgpu-no-hostcall-ptr" {
  ret void
}

define amdgpu_kernel void @src.right.callee_denies(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  call void @modest(ptr addrspace(4) null)
  call void @llvm.amdgcn.s.barrier()
  ret void
}
define amdgpu_kernel void @tgt.right.callee_denies(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" "amdgpu-agpr-alloc"="0" {
  call void @modest(ptr addrspace(4) null)
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_kernel void @src.open.callee_does_not(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  call void @any(ptr addrspace(4) null)
  ret void
}
define amdgpu_kernel void @tgt.open.callee_does_not(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" {
  call void @any(ptr addrspace(4) null)
  ret void
}

define amdgpu_kernel void @src.open.callee_has_agprs(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  call void @greedy()
  ret void
}
define amdgpu_kernel void @tgt.open.callee_has_agprs(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-agpr-alloc"="0" {
  call void @greedy()
  ret void
}

define amdgpu_kernel void @src.open.assembly_has_agprs(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  call void asm sideeffect "", "a"(i32 0)
  ret void
}
define amdgpu_kernel void @tgt.open.assembly_has_agprs(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-agpr-alloc"="0" {
  call void asm sideeffect "", "a"(i32 0)
  ret void
}

define amdgpu_kernel void @src.right.aperture_in_a_register(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  store ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.right.aperture_in_a_register(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-flat-scratch-init" {
  store ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.aperture_in_memory(ptr addrspace(1) %o, i1 %c, i64 %i) "target-cpu"="gfx803" {
  store ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.aperture_in_memory(ptr addrspace(1) %o, i1 %c, i64 %i) "target-cpu"="gfx803" "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" {
  store ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.trap(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  call void @llvm.trap()
  ret void
}
define amdgpu_kernel void @tgt.open.trap(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-queue-ptr" "amdgpu-no-implicitarg-ptr" {
  call void @llvm.trap()
  ret void
}

define amdgpu_kernel void @src.open.flat_scratch(ptr addrspace(1) %o, ptr addrspace(5) %s) #0 {
  %f = addrspacecast ptr addrspace(5) %s to ptr
  store ptr %f, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.flat_scratch(ptr addrspace(1) %o, ptr addrspace(5) %s) #0 "amdgpu-no-flat-scratch-init" {
  %f = addrspacecast ptr addrspace(5) %s to ptr
  store ptr %f, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.open.first_id_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %v, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.open.first_id_read(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-workitem-id-x" {
  %v = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %v, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.wrong.body_changed_too(ptr addrspace(1) %o) #0 {
  store i32 1, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.wrong.body_changed_too(ptr addrspace(1) %o) #0 "amdgpu-no-heap-ptr" {
  store i32 2, ptr addrspace(1) %o
  ret void
}

define amdgpu_kernel void @src.unproved.other_attribute_too(ptr addrspace(1) %o, i1 %c, i64 %i) #0 {
  store i32 1, ptr addrspace(1) %o
  ret void
}
define amdgpu_kernel void @tgt.unproved.other_attribute_too(ptr addrspace(1) %o, i1 %c, i64 %i) #0 "amdgpu-no-heap-ptr" memory(read) {
  store i32 1, ptr addrspace(1) %o
  ret void
}

attributes #0 = { "target-cpu"="gfx942" }

define i32 @src.open.id_by_its_old_name() {
  %y = call i32 @llvm.r600.read.tidig.y()
  ret i32 %y
}
define i32 @tgt.open.id_by_its_old_name() "amdgpu-no-workitem-id-y" {
  %y = call i32 @llvm.r600.read.tidig.y()
  ret i32 %y
}
