target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr addrspace(1) %q) {
entry:
%p = load ptr addrspace(1), ptr addrspace(1) %q
%v = load i32, ptr addrspace(1) %p
ret i32 %v
}

