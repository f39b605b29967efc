target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @f(ptr addrspace(1) %o,i32 noundef %x) {
e:
%p=call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
%q=getelementptr i8,ptr addrspace(4) %p,i64 8
%v=load i32,ptr addrspace(4) %q
store i32 %v,ptr addrspace(1) %o
ret void
}

