; Flat pointers whose space is known, and the accesses that may replace theirs.
; RUN: %S/Inputs/pairs %s %t

target triple = "amdgcn-amd-amdhsa"
@lds = addrspace(3) global [64 x i32] poison, align 4

define amdgpu_kernel void @src.right.argument_cast_back(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %b = ptrtoint ptr addrspace(1) %p to i64
  %f = inttoptr i64 %b to ptr
  %e = getelementptr inbounds i32, ptr %f, i64 %i
  store i32 1, ptr %e
  ret void
}
define amdgpu_kernel void @tgt.right.argument_cast_back(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %e
  ret void
}

define amdgpu_kernel void @src.wrong.other_argument(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %b = ptrtoint ptr addrspace(1) %p to i64
  %f = inttoptr i64 %b to ptr
  %e = getelementptr inbounds i32, ptr %f, i64 %i
  store i32 1, ptr %e
  ret void
}
define amdgpu_kernel void @tgt.wrong.other_argument(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspace(1) %q, i64 %i
  store i32 1, ptr addrspace(1) %e
  ret void
}

define void @src.unproved.cast_back_outside_a_kernel(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %b = ptrtoint ptr addrspace(1) %p to i64
  %f = inttoptr i64 %b to ptr
  %e = getelementptr inbounds i32, ptr %f, i64 %i
  store i32 1, ptr %e
  ret void
}
define void @tgt.unproved.cast_back_outside_a_kernel(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %e
  ret void
}

define amdgpu_kernel void @src.unproved.cast_back_of_a_sum(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %a = ptrtoint ptr addrspace(1) %p to i64
  %b = add i64 %a, %i
  %f = inttoptr i64 %b to ptr
  store i32 1, ptr %f
  ret void
}
define amdgpu_kernel void @tgt.unproved.cast_back_of_a_sum(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr i8, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %e
  ret void
}

define amdgpu_kernel void @src.unproved.cast_back_of_half(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %b = ptrtoint ptr addrspace(1) %p to i32
  %f = inttoptr i32 %b to ptr
  %e = getelementptr inbounds i32, ptr %f, i64 %i
  store i32 1, ptr %e
  ret void
}
define amdgpu_kernel void @tgt.unproved.cast_back_of_half(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  store i32 1, ptr addrspace(1) %e
  ret void
}

define amdgpu_kernel void @src.right.lds(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i64 %i
  store i32 1, ptr %e
  ret void
}
define amdgpu_kernel void @tgt.right.lds(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspace(3) @lds, i64 %i
  store i32 1, ptr addrspace(3) %e
  ret void
}

define amdgpu_kernel void @src.unproved.lds_value(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i64 %i
  store i32 1, ptr %e
  ret void
}
define amdgpu_kernel void @tgt.unproved.lds_value(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr inbounds i32, ptr addrspace(3) @lds, i64 %i
  store i32 2, ptr addrspace(3) %e
  ret void
}

define amdgpu_kernel void @src.unproved.flat_index_does_not_wrap(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr i32, ptr addrspace(3) @lds, i64 %i
  store i32 1, ptr addrspace(3) %e
  ret void
}
define amdgpu_kernel void @tgt.unproved.flat_index_does_not_wrap(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %e = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i64 %i
  store i32 1, ptr %e
  ret void
}

define amdgpu_kernel void @src.wrong.either_space(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i1 noundef %c) #0 {
  %g = addrspacecast ptr addrspace(1) %p to ptr
  %f = select i1 %c, ptr %g, ptr addrspacecast (ptr addrspace(3) @lds to ptr)
  store i32 1, ptr addrspace(3) @lds
  store i32 2, ptr %f
  %v = load i32, ptr addrspace(3) @lds
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.wrong.either_space(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i1 noundef %c) #0 {
  %g = addrspacecast ptr addrspace(1) %p to ptr
  %f = select i1 %c, ptr %g, ptr addrspacecast (ptr addrspace(3) @lds to ptr)
  store i32 1, ptr addrspace(3) @lds
  store i32 2, ptr %f
  store i32 1, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.global_atomic(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %b = ptrtoint ptr addrspace(1) %p to i64
  %f = inttoptr i64 %b to ptr
  %v = atomicrmw add ptr %f, i32 1 syncscope("agent") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.global_atomic(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %v = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("agent") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.lds_atomic(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %v = atomicrmw add ptr addrspacecast (ptr addrspace(3) @lds to ptr), i32 1 syncscope("agent") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.right.lds_atomic(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %v = atomicrmw add ptr addrspace(3) @lds, i32 1 syncscope("agent") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.unproved.atomic_elsewhere(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %v = atomicrmw add ptr addrspacecast (ptr addrspace(3) @lds to ptr), i32 1 syncscope("agent") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.unproved.atomic_elsewhere(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %v = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("agent") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.unproved.atomic_orders_one_space(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %b = ptrtoint ptr addrspace(1) %p to i64
  %f = inttoptr i64 %b to ptr
  %v = atomicrmw add ptr %f, i32 1 syncscope("agent-one-as") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}
define amdgpu_kernel void @tgt.unproved.atomic_orders_one_space(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  %v = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("agent-one-as") seq_cst
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define amdgpu_kernel void @src.right.pointer_in_kernarg(ptr addrspace(4) noundef byref([2 x ptr]) align 8 %k) #0 {
  %f = addrspacecast ptr addrspace(4) %k to ptr
  %p = load ptr, ptr %f
  store i32 1, ptr %p
  ret void
}
define amdgpu_kernel void @tgt.right.pointer_in_kernarg(ptr addrspace(4) noundef byref([2 x ptr]) align 8 %k) #0 {
  %e = getelementptr i8, ptr addrspace(4) %k, i64 0
  %p = load ptr, ptr addrspace(4) %e
  %g = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %g
  ret void
}

define amdgpu_kernel void @src.wrong.other_pointer_in_kernarg(ptr addrspace(4) noundef byref([2 x ptr]) align 8 %k) #0 {
  %f = addrspacecast ptr addrspace(4) %k to ptr
  %p = load ptr, ptr %f
  store i32 1, ptr %p
  ret void
}
define amdgpu_kernel void @tgt.wrong.other_pointer_in_kernarg(ptr addrspace(4) noundef byref([2 x ptr]) align 8 %k) #0 {
  %e = getelementptr i8, ptr addrspace(4) %k, i64 8
  %p = load ptr, ptr addrspace(4) %e
  %g = addrspacecast ptr %p to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %g
  ret void
}

define amdgpu_kernel void @src.unproved.pointer_in_global_memory(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  store ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(1) %p
  %f = load ptr, ptr addrspace(1) %p
  store i32 1, ptr %f
  ret void
}
define amdgpu_kernel void @tgt.unproved.pointer_in_global_memory(ptr addrspace(1) noundef %p, ptr addrspace(1) noundef %q, i64 noundef %i) #0 {
  store ptr addrspacecast (ptr addrspace(3) @lds to ptr), ptr addrspace(1) %p
  %f = load ptr, ptr addrspace(1) %p
  %g = addrspacecast ptr %f to ptr addrspace(1)
  store i32 1, ptr addrspace(1) %g
  ret void
}

attributes #0 = { "target-cpu"="gfx942" }
