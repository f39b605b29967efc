target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i1 %a1) {
entry:
  %a1.fr = freeze i1 %a1
  br i1 %a1.fr, label %entry.split.us, label %entry.split

entry.split.us:                                   ; preds = %entry
  br label %b1.us

b1.us:                                            ; preds = %1, %entry.split.us
  br label %0

0:                                                ; preds = %b1.us
  br label %1

1:                                                ; preds = %0
  %unswitched.select.us = phi i32 [ 0, %0 ]
  br i1 false, label %b1.us, label %b2.split.us

b2.split.us:                                      ; preds = %1
  %v2.lcssa.us = phi i32 [ %unswitched.select.us, %1 ]
  br label %b2

entry.split:                                      ; preds = %entry
  br label %b1

b1:                                               ; preds = %3, %entry.split
  %v0 = icmp sge i32 0, %a0
  %v1 = or i1 false, %v0
  br i1 %v1, label %2, label %3

2:                                                ; preds = %b1
  br label %3

3:                                                ; preds = %b1, %2
  %unswitched.select = phi i32 [ 0, %2 ], [ 0, %b1 ]
  br i1 false, label %b1, label %b2.split

b2.split:                                         ; preds = %3
  %v2.lcssa = phi i32 [ %unswitched.select, %3 ]
  br label %b2

b2:                                               ; preds = %b2.split.us, %b2.split
  %.us-phi = phi i32 [ %v2.lcssa, %b2.split ], [ %v2.lcssa.us, %b2.split.us ]
  ret i32 %.us-phi
}
