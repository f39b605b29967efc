target triple = "x86_64-unknown-linux-gnu"
define i1 @f(ptr  %p) {
e:
%m=call ptr @llvm.ptrmask.p0.i64(ptr %p,i64 -16)
%c=icmp eq ptr %m,%p
ret i1 %c
}

