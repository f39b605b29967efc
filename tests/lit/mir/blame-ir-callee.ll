; An IR pass that breaks a callee is named for the caller too, and not instruction selection.
; REQUIRES: llvm-22
; RUN: %{exits} 1 validate %s --function caller --llc-args "-mcpu=gfx1030 -O0" | FileCheck %s
; CHECK: @caller: wrong after fix-irreducible:

target triple = "amdgcn-amd-amdhsa"

define hidden void @callee() {
entry:
  br i1 false, label %inner, label %outer
inner:
  %count = phi i32 [ 0, %entry ], [ %next, %inner ], [ 0, %outer ]
  %next = add i32 %count, 1
  %is_last = icmp sge i32 %next, 4
  br i1 %is_last, label %outer, label %inner
outer:
  %is_first = phi i1 [ true, %entry ], [ false, %inner ]
  br i1 %is_first, label %inner, label %exit
exit:
  ret void
}

define void @caller() {
  call void @callee()
  ret void
}
