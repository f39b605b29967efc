target triple = "amdgcn-amd-amdhsa"
define i32 @f(i64 %x) {
entry:
%p = inttoptr i64 %x to ptr addrspace(1)
%q = inttoptr i64 %x to ptr addrspace(4)
%v = load i32, ptr addrspace(4) %q
store i32 1, ptr addrspace(1) %p
ret i32 %v
}

