target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare noalias ptr @malloc(i64) nounwind willreturn allockind("alloc,uninitialized") allocsize(0) "alloc-family"="malloc" memory(inaccessiblemem: readwrite)
declare void @free(ptr allocptr captures(none)) nounwind willreturn allockind("free") "alloc-family"="malloc" memory(argmem: readwrite, inaccessiblemem: readwrite)
define i1 @f(i64 %n) {
entry:
ret i1 false
}

