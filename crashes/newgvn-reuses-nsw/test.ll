; RUN: opt -S -passes=newgvn %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br i1 false, label %b2, label %b1
; MISCOMPILED{LITERAL}: %v0 = add nsw i32 %a0, %a0
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: %v1 = phi i32 [ %v0, %b1 ], [ poison, %entry ]
; MISCOMPILED{LITERAL}: %v3 = call i1 @opaque.i1.i32(i32 %v1)
; MISCOMPILED{LITERAL}: ret i32 %v1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i1 @opaque.i1.i32(i32)

define i32 @f(i32 %a0) {
entry:
  br i1 false, label %b2, label %b1

b1:
  %v0 = add nsw i32 %a0, %a0
  br label %b2

b2:
  %v1 = phi i32 [ %v0, %b1 ], [ 0, %entry ]
  %v2 = add i32 %a0, %a0
  %v3 = call i1 @opaque.i1.i32(i32 %v2)
  ret i32 %v1
}
