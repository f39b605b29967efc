target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i64 %a0) {
entry:
  %v0 = add nuw i64 %a0, 1
  %v1 = trunc i64 %v0 to i32
  %v2 = zext i32 %v1 to i64
  %v3 = getelementptr [4 x i32], ptr null, i64 0, i64 %v2
  ret ptr %v3
}
