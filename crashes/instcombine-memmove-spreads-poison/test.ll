; RUN: opt -S '-passes=instcombine<no-verify-fixpoint>' %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %0 = load i64, ptr %a0, align 1
; MISCOMPILED{LITERAL}: store i64 %0, ptr %a1, align 1
; MISCOMPILED{LITERAL}: ret i32 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @llvm.memmove.p0.p0.i32(ptr writeonly captures(none), ptr readonly captures(none), i32, i1 immarg)

define i32 @f(ptr %a0, ptr %a1) {
entry:
  call void @llvm.memmove.p0.p0.i32(ptr %a1, ptr %a0, i32 8, i1 false)
  ret i32 0
}
