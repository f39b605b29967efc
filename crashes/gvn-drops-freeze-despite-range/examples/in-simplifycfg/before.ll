target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.fshr.i32(i32, i32, i32)

define i32 @f(i32 %a0) {
entry:
  %v0 = icmp ne i32 %a0, 0
  br i1 %v0, label %b2, label %b1

b1:
  %v1 = call i32 @llvm.fshr.i32(i32 range(i32 0, 10) %a0, i32 0, i32 0)
  %v2 = icmp ne i32 %v1, 0
  br i1 %v2, label %b2, label %b3

b2:
  ret i32 1

b3:
  ret i32 0
}
