target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  br label %irr.guard

b1:                                               ; preds = %irr.guard
  %v1 = icmp slt i32 %v0.moved, 1
  br i1 %v1, label %irr.guard, label %b2

b2:                                               ; preds = %irr.guard, %b1
  br i1 true, label %b3, label %irr.guard

b3:                                               ; preds = %b2
  ret i32 0

irr.guard:                                        ; preds = %entry, %b1, %b2
  %v0.moved = phi i32 [ 0, %b2 ], [ %v0.moved, %b1 ], [ 0, %entry ]
  %Guard.b1 = phi i1 [ true, %b2 ], [ true, %b1 ], [ true, %entry ]
  br i1 %Guard.b1, label %b1, label %b2
}
