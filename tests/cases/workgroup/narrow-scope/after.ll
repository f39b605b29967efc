target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %o, ptr addrspace(1) %p, ptr addrspace(1) %q)  {
e:
%t = call i32 @llvm.amdgcn.workitem.id.x()
%u = xor i32 %t, 1
%z = icmp eq i32 %t, 0
%ot = getelementptr i32, ptr addrspace(1) %o, i32 %t
%pt = getelementptr i32, ptr addrspace(1) %p, i32 %t
%pu = getelementptr i32, ptr addrspace(1) %p, i32 %u

br i1 %z, label %a, label %j
a:
store i32 77, ptr addrspace(1) %p
fence syncscope("wavefront") release
store atomic i32 12345, ptr addrspace(1) %q syncscope("wavefront") monotonic, align 4
br label %j
j:
%f = load atomic i32, ptr addrspace(1) %q syncscope("wavefront") monotonic, align 4
fence syncscope("wavefront") acquire
%c = icmp eq i32 %f, 12345
br i1 %c, label %r, label %x
r:
%v = load i32, ptr addrspace(1) %p
store i32 %v, ptr addrspace(1) %ot
br label %x
x:
ret void
}

