; RUN: opt -S -passes=simplifycfg %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: ret ptr %a0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define ptr @f(ptr %a0, i1 %a1) {
entry:
  br i1 %a1, label %b3, label %b1

b1:
  br i1 %a1, label %b2, label %b3

b2:
  ret ptr null

b3:
  %v0 = phi ptr [ %a0, %entry ], [ undef, %b1 ]
  ret ptr %v0
}
