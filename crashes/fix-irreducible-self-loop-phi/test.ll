; RUN: opt -S -passes=fix-irreducible %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %irr.guard
; MISCOMPILED{LITERAL}: %v1 = icmp slt i32 %v0.moved, 1
; MISCOMPILED{LITERAL}: br i1 %v1, label %irr.guard, label %b2
; MISCOMPILED{LITERAL}: br i1 true, label %b3, label %irr.guard
; MISCOMPILED{LITERAL}: ret i32 0
; MISCOMPILED{LITERAL}: %v0.moved = phi i32 [ 0, %b2 ], [ %v0.moved, %b1 ], [ 0, %entry ]
; MISCOMPILED{LITERAL}: %Guard.b1 = phi i1 [ true, %b2 ], [ true, %b1 ], [ true, %entry ]
; MISCOMPILED{LITERAL}: br i1 %Guard.b1, label %b1, label %b2

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  br i1 false, label %b2, label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ 1, %b1 ], [ 0, %b2 ]
  %v1 = icmp slt i32 %v0, 1
  br i1 %v1, label %b1, label %b2

b2:
  br i1 true, label %b3, label %b1

b3:
  ret i32 0
}
