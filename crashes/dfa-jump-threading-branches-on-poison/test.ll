; RUN: opt -S -passes=dfa-jump-threading %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: switch i32 undef, label %b2 [
; MISCOMPILED{LITERAL}: i32 1, label %b3.jt0
; MISCOMPILED{LITERAL}: ]
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: br i1 %a0, label %b3.jt0, label %v0.si.unfold.false.jt0
; MISCOMPILED{LITERAL}: br label %b3
; MISCOMPILED{LITERAL}: %.si.unfold.phi.jt0 = phi i32 [ 0, %b2 ]
; MISCOMPILED{LITERAL}: br label %b3.jt0
; MISCOMPILED{LITERAL}: %v1 = phi i32 [ poison, %v0.si.unfold.false ]
; MISCOMPILED{LITERAL}: br i1 false, label %b1, label %b4
; MISCOMPILED{LITERAL}: %v1.jt0 = phi i32 [ 0, %b2 ], [ 0, %b1 ], [ %.si.unfold.phi.jt0, %v0.si.unfold.false.jt0 ]
; MISCOMPILED{LITERAL}: br i1 false, label %b1.jt0, label %b4
; MISCOMPILED{LITERAL}: ret i32 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i1 %a0) {
entry:
  br label %b2

b1:
  switch i32 %v1, label %b2 [
    i32 1, label %b3
  ]

b2:
  %v0 = select i1 %a0, i32 0, i32 0
  br label %b3

b3:
  %v1 = phi i32 [ %v0, %b2 ], [ 0, %b1 ]
  br i1 false, label %b1, label %b4

b4:
  ret i32 0
}
