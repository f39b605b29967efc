; RUN: opt -S '-passes=instcombine<no-verify-fixpoint>' %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br i1 %a3, label %b2, label %b1
; MISCOMPILED{LITERAL}: br label %b3
; MISCOMPILED{LITERAL}: %0 = bitcast <4 x i8> %a1 to i32
; MISCOMPILED{LITERAL}: br label %b3
; MISCOMPILED{LITERAL}: %storemerge = phi i32 [ %a0, %b1 ], [ %0, %b2 ]
; MISCOMPILED{LITERAL}: store i32 %storemerge, ptr %a2, align 4
; MISCOMPILED{LITERAL}: ret <4 x i8> zeroinitializer

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i8> @f(i32 %a0, <4 x i8> %a1, ptr %a2, i1 %a3) {
entry:
  %v0 = bitcast i32 %a0 to <4 x i8>
  br i1 %a3, label %b2, label %b1

b1:
  store <4 x i8> %v0, ptr %a2, align 4
  br label %b3

b2:
  store <4 x i8> %a1, ptr %a2, align 4
  br label %b3

b3:
  ret <4 x i8> zeroinitializer
}
