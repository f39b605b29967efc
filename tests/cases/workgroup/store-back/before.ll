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
store i32 0, ptr addrspace(3) %at
fence syncscope("workgroup") release
call void @llvm.amdgcn.s.barrier()
fence syncscope("workgroup") acquire
store i32 5, ptr addrspace(3) %au
fence syncscope("workgroup") release
call void @llvm.amdgcn.s.barrier()
fence syncscope("workgroup") acquire
%r = load i32, ptr addrspace(3) %at
store i32 %r, ptr addrspace(1) %ot
ret void
}

