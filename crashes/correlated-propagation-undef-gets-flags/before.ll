target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(i64 %a0) {
entry:
  %v0 = select i1 true, i32 undef, i32 0
  %v1 = sext i32 %v0 to i64
  %v2 = add i64 %a0, %v1
  ret i64 %v2
}
