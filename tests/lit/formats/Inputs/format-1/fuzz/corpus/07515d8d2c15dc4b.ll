target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i32 %a0, i8 %a1, i8 %a2, i8 %a3) {
b0:
  %v0 = icmp ne i8 %a2, 7
  %v1 = select i1 %v0, i8 0, i8 %a2
  %v2 = call i32 @opaque.i32.i8(i8 7)
  br i1 %v0, label %b1, label %b2
b1:
  call void @use.i32(i32 7)
  br label %b3
b2:
  br label %b3
b3:
  %v3 = icmp ugt i32 %v2, 7
  %v4 = select i1 %v3, i32 7, i32 %v2
  %v5 = icmp sle i32 %v4, 4
  %v6 = select i1 %v5, i32 7, i32 %v4
  %v7 = call i8 @may_halt.i8.i32(i32 %v6)
  %v8 = icmp ugt i8 %v7, %a1
  %v9 = icmp sgt i8 %v7, %v1
  %v10 = select i1 %v8, i1 %v9, i1 false
  br i1 %v10, label %b7, label %b4
b4:
  %v11 = phi i8 [ %v1, %b3 ], [ %v11, %b6 ]
  %v12 = phi i32 [ %v2, %b3 ], [ %v27, %b6 ]
  %v13 = phi i32 [ %v2, %b3 ], [ %v13, %b6 ]
  %v14 = phi i32 [ 0, %b3 ], [ %v28, %b6 ]
  %v15 = udiv i32 %v6, %v12
  %v16 = icmp sge i32 %v15, %v14
  %v17 = icmp sge i32 %v15, 0
  %v18 = and i1 %v16, %v17
  br i1 %v18, label %b5, label %b6
b5:
  br label %b6
b6:
  %v19 = phi i32 [ %v12, %b4 ], [ %v12, %b5 ]
  %v20 = phi i32 [ %v14, %b4 ], [ %v14, %b5 ]
  %v21 = call i8 @pure.i8.i8(i8 %a1)
  %v22 = mul i8 %v11, %v21
  %v23 = icmp uge i8 %v22, -6
  %v24 = urem i32 %v19, %v19
  %v25 = or i32 %v19, 1
  %v26 = urem i32 %v24, %v25
  %v27 = select i1 %v23, i32 %v24, i32 %v26
  %v28 = add i32 %v20, 1
  %v29 = and i32 %v27, 3
  %v30 = icmp slt i32 %v20, %v29
  br i1 %v30, label %b4, label %b7
b7:
  %v31 = phi i8 [ %v1, %b3 ], [ %v11, %b6 ]
  %v32 = phi i32 [ %v2, %b3 ], [ %v27, %b6 ]
  %v33 = phi i32 [ %v2, %b3 ], [ %v13, %b6 ]
  %v34 = phi i32 [ 0, %b3 ], [ %v28, %b6 ]
  call void @use.i32(i32 %v34)
  call void @use.i32(i32 %v32)
  call void @use.i32(i32 %v33)
  ret i8 %v31
}

declare i32 @opaque.i32.i8(i8)
declare void @use.i32(i32)
declare i8 @may_halt.i8.i32(i32) nounwind memory(none)
declare i8 @pure.i8.i8(i8) nounwind willreturn memory(none)
