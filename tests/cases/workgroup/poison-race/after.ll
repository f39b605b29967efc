target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q)  {
e:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%u = xor i32 %t, 1
%z = icmp eq i32 %t, 0
%ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
%pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
%pu = getelementptr i32, ptr addrspace(1) %p, i32 %u
fence release
atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
%nz = icmp ne i32 %t, 0
br i1 %nz, label %b, label %a
b:
store i32 0, ptr addrspace(1) %q
br label %j
a:
store i32 poison, ptr addrspace(1) %q
br label %j
j:
ret void
}

