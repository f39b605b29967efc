target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.i32(i32)

define i32 @f() {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ %v2, %b4 ]
  %v1 = icmp ule i32 %v0, 1
  br i1 %v1, label %b2, label %b3

b2:
  br label %b4

b3:
  call void @use.i32(i32 0)
  br label %b4

b4:
  %v2 = add i32 %v0, 1
  %v3 = icmp ult i32 %v0, 1
  br i1 %v3, label %b1, label %b5

b5:
  ret i32 0
}
