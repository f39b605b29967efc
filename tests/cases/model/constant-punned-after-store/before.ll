target triple = "amdgcn-amd-amdhsa"
define i32 @f(i64 %x) {
entry:
%p = inttoptr i64 %x to ptr addrspace(1)
%v = load i32, ptr addrspace(1) %p
store i32 1, ptr addrspace(1) %p
ret i32 %v
}

