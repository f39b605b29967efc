target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f() {
entry:
  br label %irr.guard

b1:                                               ; preds = %irr.guard, %b2
  %v0 = phi ptr [ null, %b2 ], [ poison, %irr.guard ]
  br i1 false, label %irr.guard, label %b3

b2:                                               ; preds = %irr.guard
  br label %b1

b3:                                               ; preds = %b1
  ret ptr %v0

irr.guard:                                        ; preds = %entry, %b1
  %Guard.b2 = phi i1 [ true, %b1 ], [ false, %entry ]
  br i1 %Guard.b2, label %b2, label %b1
}
