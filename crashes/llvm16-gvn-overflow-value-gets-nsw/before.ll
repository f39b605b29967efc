target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

define i1 @f(i32 %a0) {
entry:
  %v0 = add nsw i32 %a0, %a0
  %v1 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %a0, i32 %a0)
  %v2 = extractvalue { i32, i1 } %v1, 0
  %v3 = icmp sgt i32 %v2, 0
  %v4 = freeze i1 %v3
  ret i1 %v4
}
