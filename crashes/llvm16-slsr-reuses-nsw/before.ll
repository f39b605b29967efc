target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %a0) {
entry:
  %v0 = mul nsw i32 %a0, %a0
  %v1 = add i32 %a0, 1
  %v2 = mul i32 %v1, %a0
  ret i32 %v2
}
