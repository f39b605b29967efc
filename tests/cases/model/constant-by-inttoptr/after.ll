target triple = "amdgcn-amd-amdhsa"
define i32 @f(i64 %x) {
entry:
%p = inttoptr i64 %x to ptr addrspace(1)
%q = inttoptr i64 %x to ptr addrspace(4)
%v = load i32, ptr addrspace(4) %q
ret i32 %v
}

