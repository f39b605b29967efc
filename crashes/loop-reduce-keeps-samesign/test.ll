; RUN: opt -S -passes=loop-reduce %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %b1
; MISCOMPILED{LITERAL}: %lsr.iv = phi i32 [ %lsr.iv.next, %b2 ], [ -1, %entry ]
; MISCOMPILED{LITERAL}: %v1 = icmp samesign eq i32 %lsr.iv, 0
; MISCOMPILED{LITERAL}: br i1 %v1, label %b3, label %b2
; MISCOMPILED{LITERAL}: %lsr.iv.next = add nsw i32 %lsr.iv, 1
; MISCOMPILED{LITERAL}: %v3 = icmp uge i32 %lsr.iv.next, 0
; MISCOMPILED{LITERAL}: br i1 %v3, label %b3, label %b1
; MISCOMPILED{LITERAL}: ret i32 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f() {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ %v2, %b2 ]
  %v1 = icmp samesign eq i32 %v0, 1
  br i1 %v1, label %b3, label %b2

b2:
  %v2 = add i32 %v0, 1
  %v3 = icmp uge i32 %v0, 0
  br i1 %v3, label %b3, label %b1

b3:
  ret i32 0
}
