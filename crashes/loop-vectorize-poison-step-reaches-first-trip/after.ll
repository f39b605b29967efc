target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, ptr %a1) {
entry:
  br label %vector.ph

vector.ph:                                        ; preds = %entry
  %broadcast.splatinsert = insertelement <2 x i32> poison, i32 %a0, i64 0
  %broadcast.splat = shufflevector <2 x i32> %broadcast.splatinsert, <2 x i32> poison, <2 x i32> zeroinitializer
  %0 = mul <2 x i32> <i32 0, i32 1>, %broadcast.splat
  %1 = shl i32 %a0, 1
  %broadcast.splatinsert1 = insertelement <2 x i32> poison, i32 %1, i64 0
  %broadcast.splat2 = shufflevector <2 x i32> %broadcast.splatinsert1, <2 x i32> poison, <2 x i32> zeroinitializer
  br label %vector.body

vector.body:                                      ; preds = %vector.body, %vector.ph
  %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
  %vec.ind = phi <2 x i32> [ %0, %vector.ph ], [ %vec.ind.next, %vector.body ]
  %offset.idx = trunc i32 %index to i16
  %2 = sext i16 %offset.idx to i32
  %3 = getelementptr i32, ptr %a1, i32 %2
  store <2 x i32> %vec.ind, ptr %3, align 4
  %index.next = add nuw i32 %index, 2
  %vec.ind.next = add <2 x i32> %vec.ind, %broadcast.splat2
  br i1 true, label %middle.block, label %vector.body, !llvm.loop !0

middle.block:                                     ; preds = %vector.body
  br label %b2

b2:                                               ; preds = %middle.block
  ret i32 0
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.isvectorized", i32 1}
!2 = !{!"llvm.loop.unroll.runtime.disable"}
