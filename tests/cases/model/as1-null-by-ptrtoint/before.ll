target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define i1 @f(ptr addrspace(256) %p) {
entry:
%v = load i8, ptr addrspace(256) %p
%i = ptrtoint ptr addrspace(256) %p to i64
%c = icmp eq i64 %i, 0
ret i1 %c
}

