target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias ptr @calloc(i64,i64) nounwind willreturn allockind("alloc,zeroed") allocsize(0,1) "alloc-family"="malloc" memory(inaccessiblemem: readwrite)
define i1 @f(i64 %n) {
entry:
%m = call ptr @calloc(i64 %n, i64 8)
%c = icmp eq ptr %m, null
ret i1 %c
}

