target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @opaque.i1.i32(i32)

define i32 @f(i32 %a0) {
entry:
  br i1 false, label %b2, label %b1

b1:                                               ; preds = %entry
  %v0 = add nsw i32 %a0, %a0
  br label %b2

b2:                                               ; preds = %b1, %entry
  %v1 = phi i32 [ %v0, %b1 ], [ poison, %entry ]
  %v3 = call i1 @opaque.i1.i32(i32 %v1)
  ret i32 %v1
}
