target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o) {
e:
%p=call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
%i=ptrtoint ptr addrspace(4) %p to i64
%v=and i64 %i,8
store i64 %v,ptr addrspace(1) %o
ret void
}

