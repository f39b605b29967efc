target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f() {
entry:
  br i1 true, label %b1, label %b2

b1:
  %v0 = phi ptr [ null, %b2 ], [ undef, %entry ]
  br i1 false, label %b2, label %b3

b2:
  br label %b1

b3:
  ret ptr %v0
}
