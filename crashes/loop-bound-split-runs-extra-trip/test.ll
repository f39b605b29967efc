; RUN: opt -S -passes=loop-bound-split %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %entry.split
; MISCOMPILED{LITERAL}: br label %b1
; MISCOMPILED{LITERAL}: %v0 = phi i32 [ 0, %entry.split ], [ %v2, %b4 ]
; MISCOMPILED{LITERAL}: %v1 = icmp ule i32 %v0, 1
; MISCOMPILED{LITERAL}: br i1 true, label %b2, label %b3
; MISCOMPILED{LITERAL}: br label %b4
; MISCOMPILED{LITERAL}: call void @use.i32(i32 0)
; MISCOMPILED{LITERAL}: br label %b4
; MISCOMPILED{LITERAL}: %v2 = add i32 %v0, 1
; MISCOMPILED{LITERAL}: %v3 = icmp ult i32 %v0, 1
; MISCOMPILED{LITERAL}: br i1 %v3, label %b1, label %entry.split.split
; MISCOMPILED{LITERAL}: %v0.lcssa = phi i32 [ %v2, %b4 ]
; MISCOMPILED{LITERAL}: %0 = icmp ne i32 %v0.lcssa, 1
; MISCOMPILED{LITERAL}: br i1 %0, label %b1.split.preheader, label %b5
; MISCOMPILED{LITERAL}: br label %b1.split
; MISCOMPILED{LITERAL}: %v0.split = phi i32 [ %v2.split, %b4.split ], [ %v0.lcssa, %b1.split.preheader ]
; MISCOMPILED{LITERAL}: %v1.split = icmp ule i32 %v0.split, 1
; MISCOMPILED{LITERAL}: br i1 false, label %b2.split, label %b3.split
; MISCOMPILED{LITERAL}: call void @use.i32(i32 0)
; MISCOMPILED{LITERAL}: br label %b4.split
; MISCOMPILED{LITERAL}: br label %b4.split
; MISCOMPILED{LITERAL}: %v2.split = add i32 %v0.split, 1
; MISCOMPILED{LITERAL}: %v3.split = icmp ult i32 %v0.split, 1
; MISCOMPILED{LITERAL}: br i1 %v3.split, label %b1.split, label %b5.loopexit
; MISCOMPILED{LITERAL}: br label %b5
; MISCOMPILED{LITERAL}: ret i32 0

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @use.i32(i32)

define i32 @f() {
entry:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %entry ], [ %v2, %b4 ]
  %v1 = icmp ule i32 %v0, 1
  br i1 %v1, label %b2, label %b3

b2:
  br label %b4

b3:
  call void @use.i32(i32 0)
  br label %b4

b4:
  %v2 = add i32 %v0, 1
  %v3 = icmp ult i32 %v0, 1
  br i1 %v3, label %b1, label %b5

b5:
  ret i32 0
}
