; RUN: opt -S -passes=gvn-sink %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br i1 false, label %b2, label %b3
; MISCOMPILED{LITERAL}: %.sink = phi { i32, i32 } [ zeroinitializer, %b2 ], [ { i32 1, i32 1299787161 }, %b3 ]
; MISCOMPILED{LITERAL}: %v1 = insertvalue { i32, i32 } %.sink, i32 0, 0
; MISCOMPILED{LITERAL}: ret { i32, i32 } %v1
; MISCOMPILED{LITERAL}: br label %b1
; MISCOMPILED{LITERAL}: br label %b1

target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-amd-amdhsa"

define { i32, i32 } @f() {
entry:
  br i1 false, label %b2, label %b3

b1:
  %v0 = phi { i32, i32 } [ %v1, %b2 ], [ %v2, %b3 ]
  ret { i32, i32 } %v0

b2:
  %v1 = insertvalue { i32, i32 } zeroinitializer, i32 0, 0
  br label %b1

b3:
  %v2 = insertvalue { i32, i32 } { i32 1, i32 1299787161 }, i32 0, 1
  br label %b1
}
