target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr align 4 %p,ptr align 4 %q) {
%n=call i32 @bcmp(ptr %p,ptr %q,i64 4)
%c=icmp eq i32 %n,0
ret i1 %c
}
declare i32 @bcmp(ptr,ptr,i64)
