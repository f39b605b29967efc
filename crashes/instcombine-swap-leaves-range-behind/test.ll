; RUN: opt -S '-passes=instcombine<no-verify-fixpoint>' %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %v0 = call i32 @llvm.smin.i32(i32 range(i32 0, 6) %a0, i32 0)
; MISCOMPILED{LITERAL}: ret i32 %v0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.smin.i32(i32, i32)

define i32 @f(i32 %a0) {
entry:
  %v0 = call i32 @llvm.smin.i32(i32 range(i32 0, 6) 0, i32 %a0)
  ret i32 %v0
}
