target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i64 %a0, ptr %a1, i64 %a2) {
entry:
  %v0 = getelementptr i32, ptr %a1, i64 %a0
  %v1 = getelementptr i32, ptr %v0, i64 %a2
  br label %b1

b1:
  store i32 0, ptr %v1, align 1
  ret i32 0
}
