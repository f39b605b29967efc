target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  %v1 = load i32, ptr null, align 4
  br label %b1

b1:                                               ; preds = %b3, %entry
  br label %b2

b2:                                               ; preds = %b2, %b1
  br i1 true, label %b2, label %b3

b3:                                               ; preds = %b2
  br label %b1
}
