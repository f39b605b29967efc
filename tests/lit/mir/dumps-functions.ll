; The dumps of one function say nothing of another, and one with no name is still listed.
; RUN: llc -mcpu=gfx900 %s -o /dev/null -print-after-all -print-module-scope 2> %t.log
; RUN: %{exits} 3 validate %t.log --llc-args -mcpu=gfx900 --steps execute | \
; RUN:   FileCheck %s --implicit-check-not='was removed' --implicit-check-not='was added'
; RUN: llc -mcpu=gfx900 %s -stop-after=finalize-isel -o %t.mir
; RUN: %{exits} 3 validate %t.mir %t.mir | FileCheck %s --implicit-check-not='was added'
; CHECK: @0: unknown: MIR cannot refer to a function with no name
; CHECK: @first:
; CHECK: @second:
; CHECK: 3 functions:

target triple = "amdgcn-amd-amdhsa"

define void @0() {
  ret void
}

define void @first() {
  ret void
}

define void @second() {
  ret void
}
