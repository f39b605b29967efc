target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i1 %a0, i1 %a1) {
entry:
  br i1 %a0, label %b2, label %b1

b1:
  br label %b2

b2:
  %v0 = phi i1 [ undef, %b1 ], [ %a1, %entry ]
  ret i1 %v0
}
