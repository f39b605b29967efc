; RUN: opt -S '-passes=simple-loop-unswitch<nontrivial>' %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %a1.fr = freeze i1 %a1
; MISCOMPILED{LITERAL}: br i1 %a1.fr, label %entry.split.us, label %entry.split
; MISCOMPILED{LITERAL}: br label %b1.us
; MISCOMPILED{LITERAL}: br label %0
; MISCOMPILED{LITERAL}: br label %1
; MISCOMPILED{LITERAL}: %unswitched.select.us = phi i32 [ 0, %0 ]
; MISCOMPILED{LITERAL}: br i1 false, label %b1.us, label %b2.split.us
; MISCOMPILED{LITERAL}: %v2.lcssa.us = phi i32 [ %unswitched.select.us, %1 ]
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: br label %b1
; MISCOMPILED{LITERAL}: %v0 = icmp sge i32 0, %a0
; MISCOMPILED{LITERAL}: %v1 = or i1 false, %v0
; MISCOMPILED{LITERAL}: br i1 %v1, label %2, label %3
; MISCOMPILED{LITERAL}: br label %3
; MISCOMPILED{LITERAL}: %unswitched.select = phi i32 [ 0, %2 ], [ 0, %b1 ]
; MISCOMPILED{LITERAL}: br i1 false, label %b1, label %b2.split
; MISCOMPILED{LITERAL}: %v2.lcssa = phi i32 [ %unswitched.select, %3 ]
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: %.us-phi = phi i32 [ %v2.lcssa, %b2.split ], [ %v2.lcssa.us, %b2.split.us ]
; MISCOMPILED{LITERAL}: ret i32 %.us-phi

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i1 %a1) {
entry:
  br label %b1

b1:
  %v0 = icmp sge i32 0, %a0
  %v1 = or i1 %a1, %v0
  %v2 = select i1 %v1, i32 0, i32 0
  br i1 false, label %b1, label %b2

b2:
  ret i32 %v2
}
