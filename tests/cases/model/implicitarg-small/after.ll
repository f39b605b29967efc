target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o) "amdgpu-implicitarg-num-bytes"="16" {
e:
%p=call dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
%v=load i32,ptr addrspace(4) %p
store i32 %v,ptr addrspace(1) %o
ret void
}

