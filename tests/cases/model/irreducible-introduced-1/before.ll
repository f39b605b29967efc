target triple = "amdgcn-amd-amdhsa"
define i64 @f(i1 noundef %c) convergent {
e:
%d=xor i1 %c,true
br i1 %d,label %b,label %a
a:
br label %b
b:
%v=call i64 @llvm.amdgcn.ballot.i64(i1 true)
br label %z
z:
ret i64 %v
}

