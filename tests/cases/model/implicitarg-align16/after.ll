target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o) {
e:
%p=call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
%v=load <4 x i32>,ptr addrspace(4) %p,align 16
store <4 x i32> %v,ptr addrspace(1) %o
ret void
}

