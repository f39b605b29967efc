target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i32 %a0, ptr %a1) {
entry:
  %0 = sext i32 %a0 to i64
  %1 = getelementptr i64, ptr %a1, i64 %0
  %v22 = getelementptr i8, ptr %1, i64 40
  ret ptr %v22
}
