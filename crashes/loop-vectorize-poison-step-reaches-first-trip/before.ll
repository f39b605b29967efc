target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, ptr %a1) {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ %v4, %b1 ]
  %v1 = phi i16 [ 0, %entry ], [ %v5, %b1 ]
  %v2 = sext i16 %v1 to i32
  %v3 = getelementptr i32, ptr %a1, i32 %v2
  store i32 %v0, ptr %v3, align 4
  %v4 = add i32 %v0, %a0
  %v5 = add i16 %v1, 1
  %v6 = icmp slt i16 %v5, 2
  br i1 %v6, label %b1, label %b2

b2:
  ret i32 0
}
