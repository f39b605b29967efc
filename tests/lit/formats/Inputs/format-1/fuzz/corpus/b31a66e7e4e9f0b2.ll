target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i32 %a1) {
b0:
  %v0 = or i32 %a0, %a1
  %v1 = trunc i32 %a1 to i8
  %v2 = icmp ule i8 %v1, 1
  %v3 = or i8 %v1, 1
  %v4 = urem i8 %v1, %v3
  %v5 = select i1 %v2, i8 %v1, i8 %v4
  call void @use.i8(i8 %v4)
  %v6 = call i1 @reads.i1.i32(i32 %v0)
  %v7 = icmp eq i32 %a1, -1
  %v8 = or i1 %v6, %v7
  %v9 = call i32 @may_halt.i32.i8(i8 %v1)
  %v10 = select i1 %v8, i32 %v9, i32 %v9
  %v11 = icmp sgt i32 %v10, 0
  %v12 = call i1 @pure.i1.i8(i8 0)
  %v13 = and i1 %v11, %v12
  br i1 %v13, label %b1, label %b2
b1:
  %v14 = icmp sle i8 %v5, 0
  %v15 = call i8 @pure.i8.i32(i32 -169590382)
  %v16 = select i1 %v14, i8 %v15, i8 0
  %v17 = or i32 %v9, 1
  %v18 = udiv i32 %v0, %v17
  br label %b2
b2:
  %v19 = phi i32 [ 1, %b0 ], [ %v18, %b1 ]
  call void @use.i8(i8 %v1)
  call void @use.i32(i32 %v19)
  call void @use.i8(i8 %v5)
  ret i32 %v0
}

declare void @use.i8(i8)
declare i1 @reads.i1.i32(i32) nounwind willreturn memory(read)
declare i32 @may_halt.i32.i8(i8) nounwind memory(none)
declare i1 @pure.i1.i8(i8) nounwind willreturn memory(none)
declare i8 @pure.i8.i32(i32) nounwind willreturn memory(none)
declare void @use.i32(i32)
