target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %p)  { %d = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
%v = load i32, ptr addrspace(4) %d
store i32 %v, ptr addrspace(1) %p
ret void }
