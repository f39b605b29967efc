target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@global = external global [4 x i32], align 16

define ptr @f(ptr dereferenceable(32) %a0, i1 %a1) {
entry:
  %v0 = select i1 %a1, ptr @global, ptr %a0
  br label %b1

b1:
  br i1 false, label %b2, label %b3

b2:
  %v1 = load ptr, ptr %v0, align 1
  store ptr %v1, ptr null, align 8
  br label %b1

b3:
  ret ptr null
}
