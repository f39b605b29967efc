; RUN: opt -S -passes=speculative-execution %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %v0 = call noundef i32 @llvm.usub.sat.i32(i32 %a0, i32 0)
; MISCOMPILED{LITERAL}: br i1 true, label %b2, label %b1
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: ret i32 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.usub.sat.i32(i32, i32)

define i32 @f(i32 %a0) {
entry:
  br i1 true, label %b2, label %b1

b1:
  %v0 = call noundef i32 @llvm.usub.sat.i32(i32 %a0, i32 0)
  br label %b2

b2:
  ret i32 0
}
