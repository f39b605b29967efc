; RUN: opt -S -passes=loop-bound-split %s > %t

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ %v1, %b1 ]
  %v1 = add i32 %v0, 1
  br i1 true, label %b3, label %b1

b2:
  %v2 = icmp slt i32 %v1, 0
  br i1 %v2, label %b3, label %b2

b3:
  br i1 true, label %b4, label %b2

b4:
  ret i32 0
}
