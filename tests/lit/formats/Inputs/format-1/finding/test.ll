; RUN: opt '-passes=print<uniformity>' -disable-output %s > %t
; RUN: not FileCheck %s --check-prefix=MISCOMPILED < %t

; Fails for as long as the output holds this wrong code.
; MISCOMPILED{LITERAL}: %sum = add i32 %a, %b
; MISCOMPILED{LITERAL}: %mean = lshr i32 %sum, 1
; MISCOMPILED{LITERAL}: ret i32 %mean


define i32 @average(i32 %a, i32 %b) {
  %both = and i32 %a, %b
  %either = xor i32 %a, %b
  %half = lshr i32 %either, 1
  %mean = add i32 %both, %half
  ret i32 %mean
}
