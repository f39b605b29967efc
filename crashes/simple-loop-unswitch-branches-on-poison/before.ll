target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0, i1 %a1) {
entry:
  br label %b1

b1:
  %v0 = icmp sge i32 0, %a0
  %v1 = or i1 %a1, %v0
  %v2 = select i1 %v1, i32 0, i32 0
  br i1 false, label %b1, label %b2

b2:
  ret i32 %v2
}
