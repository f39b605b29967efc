target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q)  {
e:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%u = xor i32 %t, 1
%z = icmp eq i32 %t, 0
%ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
%pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
%pu = getelementptr i32, ptr addrspace(1) %p, i32 %u
%b = load atomic i32, ptr addrspace(1) %pu unordered, align 4
store atomic i32 999, ptr addrspace(1) %pt unordered, align 4
%a = load atomic i32, ptr addrspace(1) %pu unordered, align 4
%s = sub i32 %a, %b
store i32 %s, ptr addrspace(1) %ot
ret void
}

