target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f() {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 1, %b1 ], [ 0, %entry ]
  %v1 = add nsw i32 %v0, 1
  %v2 = icmp samesign slt i32 %v1, 0
  br i1 %v2, label %b1, label %b2

b2:
  ret i1 false
}
