target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i1 %a0, i1 %a1) {
entry:
  %0 = and i1 %a1, %a0
  br i1 %0, label %b2, label %b3

b2:                                               ; preds = %entry
  br label %b3

b3:                                               ; preds = %b2, %entry
  ret i1 false
}
