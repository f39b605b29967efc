target triple = "amdgcn-amd-amdhsa"
@lds = addrspace(3) global [64 x i32] poison
define i32 @f() {
entry:
%f = addrspacecast ptr addrspace(3) @lds to ptr
%i = ptrtoint ptr %f to i64
%p = inttoptr i64 %i to ptr addrspace(1)
%v = load i32, ptr addrspace(1) %p
ret i32 %v
}

