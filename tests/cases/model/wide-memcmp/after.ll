target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr align 4 %p,ptr align 4 %q) {
%a=load i32,ptr %p,align 4
%b=load i32,ptr %q,align 4
%c=icmp eq i32 %a,%b
ret i1 %c
}
