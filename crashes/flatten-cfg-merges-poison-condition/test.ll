; RUN: opt -S -passes=flatten-cfg %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %0 = and i1 %a1, %a0
; MISCOMPILED{LITERAL}: br i1 %0, label %b2, label %b3
; MISCOMPILED{LITERAL}: br label %b3
; MISCOMPILED{LITERAL}: ret i1 false

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i1 %a0, i1 %a1) {
entry:
  br i1 %a1, label %b1, label %b3

b1:
  br i1 %a0, label %b2, label %b3

b2:
  br label %b3

b3:
  ret i1 false
}
