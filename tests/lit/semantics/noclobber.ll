; Where a load may gain !amdgpu.noclobber.
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"
declare void @any()

define amdgpu_kernel void @src.right.first(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.first(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define void @src.open.not_in_a_kernel(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define void @tgt.open.not_in_a_kernel(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.after_a_store(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  store i32 1, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.after_a_store(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  store i32 1, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.noalias(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i1 %c) #0 {
  store i32 1, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.noalias(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i1 %c) #0 {
  store i32 1, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.noalias_written(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i1 %c) #0 {
  store i8 1, ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.noalias_written(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i1 %c) #0 {
  store i8 1, ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.noalias_written_through_a_copy(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i1 %c) #0 {
  store ptr addrspace(1) %p, ptr addrspace(1) %q
  %r = load volatile ptr addrspace(1), ptr addrspace(1) %q
  store i32 1, ptr addrspace(1) %r
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.noalias_written_through_a_copy(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i1 %c) #0 {
  store ptr addrspace(1) %p, ptr addrspace(1) %q
  %r = load volatile ptr addrspace(1), ptr addrspace(1) %q
  store i32 1, ptr addrspace(1) %r
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.after_lds_and_a_barrier(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  store i32 1, ptr addrspace(3) %s
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.after_lds_and_a_barrier(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  store i32 1, ptr addrspace(3) %s
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.constant(ptr addrspace(4) %p, ptr addrspace(1) %q) #0 {
  store i32 1, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(4) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.constant(ptr addrspace(4) %p, ptr addrspace(1) %q) #0 {
  store i32 1, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(4) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.after_a_call(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  call void @any()
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.after_a_call(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  call void @any()
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.after_memset(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %q, i8 0, i64 4, i1 false)
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.after_memset(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  call void @llvm.memset.p1.i64(ptr addrspace(1) %q, i8 0, i64 4, i1 false)
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.after_an_earlier_trip(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  br label %loop
loop:
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  br i1 %c, label %loop, label %out
out:
  ret void
}
define amdgpu_kernel void @tgt.open.after_an_earlier_trip(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  br label %loop
loop:
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  br i1 %c, label %loop, label %out
out:
  ret void
}

define amdgpu_kernel void @src.open.after_an_acquire(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(1) %q acquire, align 4
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.after_an_acquire(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(1) %q acquire, align 4
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.after_a_flag_and_a_fence(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(1) %q monotonic, align 4
  fence acquire
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.after_a_flag_and_a_fence(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(1) %q monotonic, align 4
  fence acquire
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.store_before_another_barrier(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  br i1 %c, label %write, label %read
write:
  store i32 1, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  ret void
read:
  call void @llvm.amdgcn.s.barrier()
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.open.store_before_another_barrier(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  br i1 %c, label %write, label %read
write:
  store i32 1, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  ret void
read:
  call void @llvm.amdgcn.s.barrier()
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.after_an_lds_flag(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(3) %s acquire, align 4
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.after_an_lds_flag(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(3) %s acquire, align 4
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.open.released_through_lds(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(3) %s acquire, align 4
  %v = load i32, ptr addrspace(1) %p
  store i32 %v, ptr addrspace(1) %q
  store atomic i32 1, ptr addrspace(3) %s release, align 4
  ret void
}
define amdgpu_kernel void @tgt.open.released_through_lds(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, ptr addrspace(3) noundef %s, i1 noundef %c) #0 {
  %f = load atomic i32, ptr addrspace(3) %s acquire, align 4
  %v = load i32, ptr addrspace(1) %p, !amdgpu.noclobber !{}
  store i32 %v, ptr addrspace(1) %q
  store atomic i32 1, ptr addrspace(3) %s release, align 4
  ret void
}

attributes #0 = { "target-cpu"="gfx942" }
