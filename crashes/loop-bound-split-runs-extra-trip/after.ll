target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.i32(i32)

define i32 @f() {
entry:
  br label %entry.split

entry.split:                                      ; preds = %entry
  br label %b1

b1:                                               ; preds = %b4, %entry.split
  %v0 = phi i32 [ 0, %entry.split ], [ %v2, %b4 ]
  %v1 = icmp ule i32 %v0, 1
  br i1 true, label %b2, label %b3

b2:                                               ; preds = %b1
  br label %b4

b3:                                               ; preds = %b1
  call void @use.i32(i32 0)
  br label %b4

b4:                                               ; preds = %b3, %b2
  %v2 = add i32 %v0, 1
  %v3 = icmp ult i32 %v0, 1
  br i1 %v3, label %b1, label %entry.split.split

entry.split.split:                                ; preds = %b4
  %v0.lcssa = phi i32 [ %v2, %b4 ]
  %0 = icmp ne i32 %v0.lcssa, 1
  br i1 %0, label %b1.split.preheader, label %b5

b1.split.preheader:                               ; preds = %entry.split.split
  br label %b1.split

b1.split:                                         ; preds = %b1.split.preheader, %b4.split
  %v0.split = phi i32 [ %v2.split, %b4.split ], [ %v0.lcssa, %b1.split.preheader ]
  %v1.split = icmp ule i32 %v0.split, 1
  br i1 false, label %b2.split, label %b3.split

b3.split:                                         ; preds = %b1.split
  call void @use.i32(i32 0)
  br label %b4.split

b2.split:                                         ; preds = %b1.split
  br label %b4.split

b4.split:                                         ; preds = %b2.split, %b3.split
  %v2.split = add i32 %v0.split, 1
  %v3.split = icmp ult i32 %v0.split, 1
  br i1 %v3.split, label %b1.split, label %b5.loopexit

b5.loopexit:                                      ; preds = %b4.split
  br label %b5

b5:                                               ; preds = %b5.loopexit, %entry.split.split
  ret i32 0
}
