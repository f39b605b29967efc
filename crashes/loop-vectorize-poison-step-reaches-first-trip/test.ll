; RUN: opt -S -passes=loop-vectorize %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %vector.ph
; MISCOMPILED{LITERAL}: %broadcast.splatinsert = insertelement <2 x i32> poison, i32 %a0, i64 0
; MISCOMPILED{LITERAL}: %broadcast.splat = shufflevector <2 x i32> %broadcast.splatinsert, <2 x i32> poison, <2 x i32> zeroinitializer
; MISCOMPILED{LITERAL}: %0 = mul <2 x i32> <i32 0, i32 1>, %broadcast.splat
; MISCOMPILED{LITERAL}: %1 = shl i32 %a0, 1
; MISCOMPILED{LITERAL}: %broadcast.splatinsert1 = insertelement <2 x i32> poison, i32 %1, i64 0
; MISCOMPILED{LITERAL}: %broadcast.splat2 = shufflevector <2 x i32> %broadcast.splatinsert1, <2 x i32> poison, <2 x i32> zeroinitializer
; MISCOMPILED{LITERAL}: br label %vector.body
; MISCOMPILED{LITERAL}: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; MISCOMPILED{LITERAL}: %vec.ind = phi <2 x i32> [ %0, %vector.ph ], [ %vec.ind.next, %vector.body ]
; MISCOMPILED{LITERAL}: %offset.idx = trunc i32 %index to i16
; MISCOMPILED{LITERAL}: %2 = sext i16 %offset.idx to i32
; MISCOMPILED{LITERAL}: %3 = getelementptr i32, ptr %a1, i32 %2
; MISCOMPILED{LITERAL}: store <2 x i32> %vec.ind, ptr %3, align 4
; MISCOMPILED{LITERAL}: %index.next = add nuw i32 %index, 2
; MISCOMPILED{LITERAL}: %vec.ind.next = add <2 x i32> %vec.ind, %broadcast.splat2
; MISCOMPILED{LITERAL}: br i1 true, label %middle.block, label %vector.body,
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: ret i32 0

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
