target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i32 %a1, i1 %a2) {
b0:
  %v0 = icmp ne i32 %a1, -1177482956
  %v1 = icmp ult i32 %a1, 89
  %v2 = srem i32 %a0, -2
  %v3 = or i32 %v2, 1
  %v4 = urem i32 %v2, %v3
  %v5 = select i1 %v1, i32 %v2, i32 %v4
  %v6 = select i1 %v0, i32 %v5, i32 %a1
  %v7 = icmp eq i32 %v2, 0
  %v8 = call range(i32 0, 8) i32 @anywhere.i32.i32(i32 %v6)
  %v9 = select i1 %v7, i32 %v8, i32 %v8
  %v10 = and i32 %a0, 4
  %v11 = icmp ult i32 %v10, %v9
  br i1 %v11, label %b2, label %b1

b1:                                               ; preds = %b0
  %v12 = srem i32 %v9, %v6
  call void @use.i32(i32 %v12)
  br label %b3

b2:                                               ; preds = %b0
  %v13 = srem i32 %v9, %v6
  call void @use.i32(i32 %v13)
  br label %b3

b3:                                               ; preds = %b2, %b1
  %v14 = and i32 %v6, 7
  %v15 = icmp ne i32 %v14, -2
  br i1 %v15, label %b4, label %b5

b4:                                               ; preds = %b3
  %mixed = mul i32 %v14, 2147483647
  %v16 = call i32 @opaque.i32.i32(i32 %mixed)
  %v17 = call i32 @anywhere.i32.i32(i32 %v16)
  br label %b5

b5:                                               ; preds = %b4, %b3
  %v18 = phi i32 [ 89, %b3 ], [ %v17, %b4 ]
  call void @use.i32(i32 0)
  call void @use.i32(i32 %v9)
  call void @use.i32(i32 %v6)
  ret i32 %v18
}

; Function Attrs: nounwind speculatable willreturn memory(none)
declare i32 @anywhere.i32.i32(i32) #0

declare void @use.i32(i32)

declare i32 @opaque.i32.i32(i32)

attributes #0 = { nounwind speculatable willreturn memory(none) }
