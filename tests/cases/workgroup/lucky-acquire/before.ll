target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q)  {
e:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%u = xor i32 %t, 1
%z = icmp eq i32 %t, 0
%ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
%pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
%pu = getelementptr i32, ptr addrspace(1) %p, i32 %u
br i1 %z, label %a, label %b
a:
store i32 77, ptr addrspace(1) %p
store atomic i32 1, ptr addrspace(1) %q release, align 4
br label %j
b:
%f = load atomic i32, ptr addrspace(1) %q acquire, align 4
%v = load i32, ptr addrspace(1) %p
store i32 %v, ptr addrspace(1) %ot
br label %j
j:
ret void
}

