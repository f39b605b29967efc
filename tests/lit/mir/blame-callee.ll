; A fault in a callee is blamed on the pass that made it, not on the next one that changes the caller.
; REQUIRES: llvm-22
; RUN: %{exits} 1 validate %s --function caller --llc-args -mcpu=gfx906 | FileCheck %s
; RUN: llc -mcpu=gfx906 %s -o /dev/null -print-after-all -print-module-scope 2> %t.log
; RUN: %{exits} 1 validate %t.log --function caller --llc-args -mcpu=gfx906 --steps execute | FileCheck %s
; CHECK: @caller: wrong after si-fold-operands:
; CHECK: What si-fold-operands changed
; CHECK: - {{.*}} V_OR_B32

target triple = "amdgcn-amd-amdhsa"

define hidden <2 x i32> @callee(<2 x i32> %x) {
  %filled = or <2 x i32> %x, <i32 1, i32 -1>
  ret <2 x i32> %filled
}

define <2 x i32> @caller(<2 x i32> %x) {
  %result = call <2 x i32> @callee(<2 x i32> %x)
  ret <2 x i32> %result
}
