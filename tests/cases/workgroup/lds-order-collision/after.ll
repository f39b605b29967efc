target triple = "amdgcn-amd-amdhsa"
@A = internal addrspace(3) global [1024 x i32] poison
@B = internal addrspace(3) global [1024 x i32] poison

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q)  {
e:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%u = xor i32 %t, 1
%z = icmp eq i32 %t, 0
%ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
%pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
%pu = getelementptr i32, ptr addrspace(1) %p, i32 %u
%at = getelementptr i32, ptr addrspace(3) @A, i32 %t
%au = getelementptr i32, ptr addrspace(3) @A, i32 %u
%bt = getelementptr i32, ptr addrspace(3) @B, i32 %t
%bu = getelementptr i32, ptr addrspace(3) @B, i32 %u
store i32 0, ptr addrspace(3) %at
store i32 0, ptr addrspace(3) %bt
fence syncscope("workgroup") release
call void @llvm.amdgcn.s.barrier()
fence syncscope("workgroup") acquire
%a = load atomic i32, ptr addrspace(3) %au monotonic, align 4
store atomic i32 1, ptr addrspace(3) %at monotonic, align 4
store atomic i32 2, ptr addrspace(3) %bt monotonic, align 4
%b = load atomic i32, ptr addrspace(3) %bu monotonic, align 4
%s = add i32 %a, %b
store i32 %s, ptr addrspace(1) %ot
ret void
}

