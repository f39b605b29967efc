target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0) {
entry:
  %v0 = trunc i32 %a0 to i8
  %v1 = zext nneg i8 %v0 to i32
  br label %b1

b1:                                               ; preds = %b1, %entry
  %0 = trunc i32 %v1 to i8
  %v2 = icmp slt i8 %0, 0
  br i1 %v2, label %b2, label %b1

b2:                                               ; preds = %b1
  ret i32 %v1
}
