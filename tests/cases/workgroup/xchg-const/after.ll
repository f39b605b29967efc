target triple = "amdgcn-amd-amdhsa"
@A = internal addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q)  {
e:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%u = xor i32 %t, 1
%z = icmp eq i32 %t, 0
%ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
%pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
%pu = getelementptr i32, ptr addrspace(1) %p, i32 %u
%w = xor i32 %t, 64
%at = getelementptr i32, ptr addrspace(3) @A, i32 %t
%au = getelementptr i32, ptr addrspace(3) @A, i32 %w
atomicrmw xchg ptr addrspace(1) %q, i32 2 monotonic
ret void
}

