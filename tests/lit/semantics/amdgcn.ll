; What a function on amdgcn promises of its launch, its address spaces and its calls.
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"
@lds = addrspace(3) global i32 poison

define i32 @src.open.no_longer_convergent(i32 %a) convergent {
  %r = call i32 asm "v_mov_b32 $0, $1", "=v,v"(i32 %a) convergent
  ret i32 %r
}
define i32 @tgt.open.no_longer_convergent(i32 %a) convergent {
  %r = call i32 asm "v_mov_b32 $0, $1", "=v,v"(i32 %a)
  ret i32 %r
}

define amdgpu_kernel void @src.open.group_size_required() {
  ret void
}
define amdgpu_kernel void @tgt.open.group_size_required() !reqd_work_group_size !0 {
  ret void
}

define i32 @src.open.wave_size_changed() "target-features"="+wavefrontsize64" {
  %r = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %r
}
define i32 @tgt.open.wave_size_changed() "target-features"="+wavefrontsize32" {
  %r = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %r
}

define ptr @src.open.one_more_is_uniform(ptr inreg %u, ptr %p) {
  %v = getelementptr i8, ptr %u, i64 4, !amdgpu.uniform !{}
  %r = getelementptr i8, ptr %p, i64 4
  ret ptr %r
}
define ptr @tgt.open.one_more_is_uniform(ptr inreg %u, ptr %p) {
  %v = getelementptr i8, ptr %u, i64 4, !amdgpu.uniform !{}
  %r = getelementptr i8, ptr %p, i64 4, !amdgpu.uniform !{}
  ret ptr %r
}

define ptr @src.open.uniform_moves_to_a_load(ptr inreg %u, ptr %p) {
  %v = getelementptr i8, ptr %u, i64 4, !amdgpu.uniform !{}
  %r = load ptr, ptr %p
  ret ptr %r
}
define ptr @tgt.open.uniform_moves_to_a_load(ptr inreg %u, ptr %p) {
  %r = load ptr, ptr %p, !amdgpu.uniform !{}
  ret ptr %r
}

define void @src.open.fence_of_another_space() {
  fence acquire, !mmra !{!"amdgpu-synchronize-as", !"global"}
  ret void
}
define void @tgt.open.fence_of_another_space() {
  fence acquire, !mmra !{!"amdgpu-synchronize-as", !"local"}
  ret void
}

define i32 @src.open.one_more_is_invariant(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !{}
  %q = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %q
  store i32 1, ptr %q
  ret i32 %r
}
define i32 @tgt.open.one_more_is_invariant(ptr %p) {
  %a = load i32, ptr %p, !invariant.load !{}
  %q = getelementptr i8, ptr %p, i64 4
  %r = load i32, ptr %q, !invariant.load !{}
  store i32 1, ptr %q
  ret i32 %r
}

define i32 @src.open.written_memory_taken_as_constant(ptr addrspace(1) %p) {
  %r = load i32, ptr addrspace(1) %p
  store i32 1, ptr addrspace(1) %p
  ret i32 %r
}
define i32 @tgt.open.written_memory_taken_as_constant(ptr addrspace(1) %p) {
  %q = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  %r = load i32, ptr addrspace(4) %q
  store i32 1, ptr addrspace(1) %p
  ret i32 %r
}

define i32 @src.unproved.argument_taken_as_global(ptr %p) {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @tgt.unproved.argument_taken_as_global(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %q
  ret i32 %r
}

define amdgpu_kernel void @src.right.kernel_argument_is_global(ptr %p) {
  store i32 1, ptr %p
  ret void
}
define amdgpu_kernel void @tgt.right.kernel_argument_is_global(ptr %p) {
  %q = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.wrong.lds_taken_as_global(ptr %p, i1 %c) {
  %s = select i1 %c, ptr %p, ptr addrspacecast (ptr addrspace(3) @lds to ptr)
  %r = load i32, ptr %s
  store i32 %r, ptr %p
  ret void
}
define amdgpu_kernel void @tgt.wrong.lds_taken_as_global(ptr %p, i1 %c) {
  %s = select i1 %c, ptr %p, ptr addrspacecast (ptr addrspace(3) @lds to ptr)
  %q = addrspacecast ptr %s to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %q
  store i32 %r, ptr %p
  ret void
}

define i32 @src.right.global_through_flat(ptr addrspace(1) %p) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %r = load i32, ptr %flat
  ret i32 %r
}
define i32 @tgt.right.global_through_flat(ptr addrspace(1) %p) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %q = addrspacecast ptr %flat to ptr addrspace(1)
  %r = load i32, ptr addrspace(1) %q
  ret i32 %r
}

define ptr addrspace(1) @src.right.round_trip_introduced(ptr addrspace(1) %p) {
  ret ptr addrspace(1) %p
}
define ptr addrspace(1) @tgt.right.round_trip_introduced(ptr addrspace(1) %p) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %q = addrspacecast ptr %flat to ptr addrspace(1)
  ret ptr addrspace(1) %q
}

!0 = !{i32 1, i32 1, i32 1}
