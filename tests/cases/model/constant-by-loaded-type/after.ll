target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr addrspace(1) %q) {
entry:
%p = load ptr addrspace(4), ptr addrspace(1) %q
%v = load i32, ptr addrspace(4) %p
ret i32 %v
}

