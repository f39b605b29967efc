; RUN: opt -S -passes=instcombine %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %v0 = shl <4 x i32> %a0, <i32 1, i32 0, i32 29, i32 0>
; MISCOMPILED{LITERAL}: ret <4 x i32> %v0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @f(<4 x i32> %a0) {
entry:
  %v0 = call <4 x i32> @llvm.fshr.v4i32(<4 x i32> %a0, <4 x i32> zeroinitializer, <4 x i32> <i32 -1, i32 0, i32 3, i32 0>)
  ret <4 x i32> %v0
}

declare <4 x i32> @llvm.fshr.v4i32(<4 x i32>, <4 x i32>, <4 x i32>)
