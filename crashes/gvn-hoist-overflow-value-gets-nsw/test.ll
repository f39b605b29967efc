; RUN: opt -S -passes=gvn-hoist %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %v0 = add nsw i32 %a0, %a0
; MISCOMPILED{LITERAL}: %v1 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a0, i32 %a0)
; MISCOMPILED{LITERAL}: %v2 = extractvalue { i32, i1 } %v1, 0
; MISCOMPILED{LITERAL}: %v3 = call i32 @llvm.smax.i32(i32 %v0, i32 1)
; MISCOMPILED{LITERAL}: br i1 true, label %b2, label %b1
; MISCOMPILED{LITERAL}: ret i32 0
; MISCOMPILED{LITERAL}: ret i32 %v3

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare { i32, i1 } @llvm.sadd.with.overflow.i32(i32, i32)

declare i32 @llvm.smax.i32(i32, i32)

define i32 @f(i32 %a0) {
entry:
  %v0 = add nsw i32 %a0, %a0
  %v1 = call { i32, i1 } @llvm.sadd.with.overflow.i32(i32 %a0, i32 %a0)
  %v2 = extractvalue { i32, i1 } %v1, 0
  br i1 true, label %b2, label %b1

b1:
  %v3 = call i32 @llvm.smax.i32(i32 %v0, i32 1)
  ret i32 0

b2:
  %v4 = call i32 @llvm.smax.i32(i32 %v2, i32 1)
  ret i32 %v4
}
