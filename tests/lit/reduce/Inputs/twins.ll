target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)

declare i32 @llvm.sadd.sat.i32(i32, i32)

define i32 @f(i32 %a0) {
entry:
  br i1 false, label %b1, label %b2

b1:
  %v0 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 0, i32 32768)
  %v1 = extractvalue { i32, i1 } %v0, 0
  %v2 = call i32 @llvm.sadd.sat.i32(i32 range(i32 0, 8) %a0, i32 %v1)
  ret i32 0

b2:
  %v3 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 0, i32 32768)
  %v4 = extractvalue { i32, i1 } %v3, 0
  %v5 = call i32 @llvm.sadd.sat.i32(i32 %a0, i32 %v4)
  ret i32 %v5
}
