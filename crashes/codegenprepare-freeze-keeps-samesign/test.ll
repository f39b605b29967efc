; RUN: opt -S '-passes=require<profile-summary>,codegenprepare' %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %v1.frozen = freeze i32 %a0
; MISCOMPILED{LITERAL}: %v0 = icmp samesign uge i32 %v1.frozen, 0
; MISCOMPILED{LITERAL}: br i1 %v0, label %select.end, label %select.false
; MISCOMPILED{LITERAL}: br label %select.end
; MISCOMPILED{LITERAL}: ret <2 x i1> zeroinitializer

target datalayout = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"
target triple = "powerpc64le-unknown-linux-gnu"

define <2 x i1> @f(i32 %a0) {
entry:
  %v0 = icmp samesign uge i32 %a0, 0
  %v1 = select i1 %v0, <2 x i1> zeroinitializer, <2 x i1> zeroinitializer
  ret <2 x i1> %v1
}
