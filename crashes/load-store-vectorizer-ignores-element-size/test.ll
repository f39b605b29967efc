; RUN: opt -S -passes=load-store-vectorizer %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %v0 = and i32 %a0, 3
; MISCOMPILED{LITERAL}: %v1 = sext i32 %v0 to i64
; MISCOMPILED{LITERAL}: %v2 = getelementptr i32, ptr %a1, i64 %v1
; MISCOMPILED{LITERAL}: %0 = load i32, ptr %v2, align 1
; MISCOMPILED{LITERAL}: ret i32 %0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, ptr %a1) {
entry:
  %v0 = and i32 %a0, 3
  %v1 = sext i32 %v0 to i64
  %v2 = getelementptr i32, ptr %a1, i64 %v1
  %v3 = load i32, ptr %v2, align 1
  %v4 = and i32 %a0, 3
  %v5 = sext i32 %v4 to i64
  %v6 = getelementptr i64, ptr %a1, i64 %v5
  %v7 = load i32, ptr %v6, align 4
  ret i32 %v7
}
