target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i8> @f(i32 %a0, <4 x i8> %a1, ptr %a2, i1 %a3) {
entry:
  br i1 %a3, label %b2, label %b1

b1:                                               ; preds = %entry
  br label %b3

b2:                                               ; preds = %entry
  %0 = bitcast <4 x i8> %a1 to i32
  br label %b3

b3:                                               ; preds = %b2, %b1
  %storemerge = phi i32 [ %a0, %b1 ], [ %0, %b2 ]
  store i32 %storemerge, ptr %a2, align 4
  ret <4 x i8> zeroinitializer
}
