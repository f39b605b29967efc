target triple = "x86_64-unknown-linux-gnu"
define i1 @f(ptr captures(none) %p) {
e:
%q=getelementptr inbounds i8,ptr %p,i64 15
%a=call ptr @llvm.ptrmask.p0.i64(ptr %p,i64 -4096)
%b=call ptr @llvm.ptrmask.p0.i64(ptr %q,i64 -4096)
%c=icmp eq ptr %a,%b
ret i1 %c
}

