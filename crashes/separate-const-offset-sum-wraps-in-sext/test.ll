; RUN: opt -S -passes=separate-const-offset-from-gep %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %0 = sext i32 %a0 to i64
; MISCOMPILED{LITERAL}: %1 = getelementptr i64, ptr %a1, i64 %0
; MISCOMPILED{LITERAL}: %v22 = getelementptr i8, ptr %1, i64 40
; MISCOMPILED{LITERAL}: ret ptr %v22

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(i32 %a0, ptr %a1) {
entry:
  %v0 = add i32 %a0, 5
  %v1 = sext i32 %v0 to i64
  %v2 = getelementptr inbounds i64, ptr %a1, i64 %v1
  ret ptr %v2
}
