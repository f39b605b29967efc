target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i1 %a0) {
entry:
  br label %b2

b1:                                               ; preds = %b3
  switch i32 undef, label %b2 [
    i32 1, label %b3.jt0
  ]

b1.jt0:                                           ; preds = %b3.jt0
  br label %b2

b2:                                               ; preds = %b1.jt0, %b1, %entry
  br i1 %a0, label %b3.jt0, label %v0.si.unfold.false.jt0

v0.si.unfold.false:                               ; No predecessors!
  br label %b3

v0.si.unfold.false.jt0:                           ; preds = %b2
  %.si.unfold.phi.jt0 = phi i32 [ 0, %b2 ]
  br label %b3.jt0

b3:                                               ; preds = %v0.si.unfold.false
  %v1 = phi i32 [ poison, %v0.si.unfold.false ]
  br i1 false, label %b1, label %b4

b3.jt0:                                           ; preds = %v0.si.unfold.false.jt0, %b1, %b2
  %v1.jt0 = phi i32 [ 0, %b2 ], [ 0, %b1 ], [ %.si.unfold.phi.jt0, %v0.si.unfold.false.jt0 ]
  br i1 false, label %b1.jt0, label %b4

b4:                                               ; preds = %b3.jt0, %b3
  ret i32 0
}
