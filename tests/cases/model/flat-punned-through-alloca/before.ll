target triple = "amdgcn-amd-amdhsa"
define i32 @f(ptr %a) {
entry:
%s = alloca ptr, addrspace(5)
store ptr %a, ptr addrspace(5) %s
%p = load ptr, ptr addrspace(5) %s
%v = load i32, ptr %p
ret i32 %v
}

