; RUN: opt -S -passes=fix-irreducible %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %irr.guard
; MISCOMPILED{LITERAL}: %v0 = phi ptr [ null, %b2 ], [ poison, %irr.guard ]
; MISCOMPILED{LITERAL}: br i1 false, label %irr.guard, label %b3
; MISCOMPILED{LITERAL}: br label %b1
; MISCOMPILED{LITERAL}: ret ptr %v0
; MISCOMPILED{LITERAL}: %Guard.b2 = phi i1 [ true, %b1 ], [ false, %entry ]
; MISCOMPILED{LITERAL}: br i1 %Guard.b2, label %b2, label %b1

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f() {
entry:
  br i1 true, label %b1, label %b2

b1:
  %v0 = phi ptr [ null, %b2 ], [ undef, %entry ]
  br i1 false, label %b2, label %b3

b2:
  br label %b1

b3:
  ret ptr %v0
}
