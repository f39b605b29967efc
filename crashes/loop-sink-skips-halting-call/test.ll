; RUN: opt -S -passes=loop-sink %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: br label %b1
; MISCOMPILED{LITERAL}: br label %b2
; MISCOMPILED{LITERAL}: br i1 true, label %b4, label %b3,
; MISCOMPILED{LITERAL}: %v0 = call i32 @may_halt.i32.i32(i32 0)
; MISCOMPILED{LITERAL}: %v1 = and i32 %v0, 0
; MISCOMPILED{LITERAL}: br label %b4
; MISCOMPILED{LITERAL}: br i1 false, label %b2, label %b5
; MISCOMPILED{LITERAL}: ret i32 0

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

declare i32 @may_halt.i32.i32(i32) #0

define i32 @f() !prof !0 {
entry:
  br label %b1

b1:
  %v0 = call i32 @may_halt.i32.i32(i32 0)
  br label %b2

b2:
  br i1 true, label %b4, label %b3, !prof !1

b3:
  %v1 = and i32 %v0, 0
  br label %b4

b4:
  br i1 false, label %b2, label %b5

b5:
  ret i32 0
}

attributes #0 = { nounwind memory(none) }

!0 = !{!"function_entry_count", i32 1000}
!1 = !{!"branch_weights", i32 1000, i32 1}
