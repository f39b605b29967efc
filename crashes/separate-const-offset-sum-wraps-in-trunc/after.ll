target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i64 %a0) {
entry:
  %0 = trunc i64 %a0 to i32
  %1 = zext i32 %0 to i64
  %2 = getelementptr [4 x i32], ptr null, i64 0, i64 %1
  %v32 = getelementptr i8, ptr %2, i64 4
  ret ptr %v32
}
