target triple = "amdgcn-amd-amdhsa"
define i32 @f(i64 %x) {
entry:
%p = inttoptr i64 %x to ptr
%v = load i32, ptr %p
ret i32 %v
}

