target triple = "amdgcn-amd-amdhsa"
define ptr addrspace(4) @f() {
e:
%p=call  ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
ret ptr addrspace(4) %p
}

