target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i1 %a1, i1 %a2, i1 %a3) {
b0:
  %v0 = xor i32 %a0, %a0
  %v1 = and i32 %v0, 6
  %v2 = icmp ult i32 %v1, %a0
  br i1 %v2, label %b1, label %b2
b1:
  %v3 = or i32 %v0, 1
  %v4 = sdiv i32 %v0, %v3
  %v5 = icmp eq i32 %v4, 2
  %v6 = call i32 @anywhere.i32.i32(i32 %v4)
  %v7 = call i32 @may_halt.i32.i32(i32 %v4)
  %v8 = select i1 %v5, i32 %v6, i32 %v7
  %v9 = and i32 %v8, 2
  %v10 = icmp eq i32 %v9, 2
  br i1 %v10, label %b4, label %b3
b3:
  %v11 = or i32 %v0, 1
  %v12 = sdiv i32 %v0, %v11
  br label %b4
b4:
  %v13 = phi i32 [ %v4, %b1 ], [ poison, %b3 ]
  %v14 = phi i32 [ 0, %b1 ], [ %v12, %b3 ]
  br label %b2
b2:
  %v15 = phi i32 [ %a0, %b0 ], [ %v13, %b4 ]
  %v16 = phi i32 [ 0, %b0 ], [ %v14, %b4 ]
  %v17 = icmp ule i32 %v16, 1
  br i1 %v17, label %b5, label %b6
b5:
  br label %b7
b6:
  call void @use.i32(i32 %a0)
  br label %b7
b7:
  %v18 = select i1 %a3, i32 %v15, i32 0
  call void @use.i32(i32 %v16)
  call void @use.i32(i32 %v18)
  ret i32 %v18
}

declare i32 @anywhere.i32.i32(i32) nounwind willreturn speculatable memory(none)
declare i32 @may_halt.i32.i32(i32) nounwind memory(none)
declare void @use.i32(i32)
