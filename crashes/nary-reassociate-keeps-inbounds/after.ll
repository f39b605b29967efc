target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@global = external global [4 x i32], align 16

define ptr @f(i64 %a0) {
entry:
  %v0 = getelementptr i32, ptr @global, i64 %a0
  %v2 = getelementptr inbounds i32, ptr %v0, i64 1
  ret ptr %v2
}
