target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ %v2, %b2 ]
  %v1 = icmp samesign eq i32 %v0, 1
  br i1 %v1, label %b3, label %b2

b2:
  %v2 = add i32 %v0, 1
  %v3 = icmp uge i32 %v0, 0
  br i1 %v3, label %b3, label %b1

b3:
  ret i32 0
}
