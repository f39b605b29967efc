target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i32 %a1, i1 %a2) {
b0:
  br i1 %a2, label %b1, label %b2
b1:
  %v0 = and i32 %a1, 3
  switch i32 %v0, label %b3 [
    i32 0, label %b4
    i32 1, label %b5
  ]
b4:
  %v1 = icmp sgt i32 %a1, -8
  %v2 = call i32 @pure.i32.i32(i32 %a0)
  %v3 = select i1 %v1, i32 63, i32 %v2
  br label %b3
b5:
  call void @use.i32(i32 40)
  br label %b3
b3:
  %v4 = phi i32 [ %a1, %b1 ], [ %v3, %b4 ], [ %a1, %b5 ]
  %v5 = urem i32 %v0, 2
  br label %b2
b2:
  %v6 = phi i32 [ %a1, %b0 ], [ %v4, %b3 ]
  ret i32 %v6
}

declare i32 @pure.i32.i32(i32) nounwind willreturn memory(none)
declare void @use.i32(i32)
