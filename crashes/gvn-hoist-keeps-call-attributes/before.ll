target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @pure.i32.i32(i32) #0

define i32 @f(i32 %a0) {
entry:
  br i1 true, label %b2, label %b1

b1:
  %v0 = call range(i32 0, 13) i32 @pure.i32.i32(i32 %a0)
  ret i32 0

b2:
  %v1 = call i32 @pure.i32.i32(i32 %a0)
  ret i32 %v1
}

attributes #0 = { nounwind willreturn memory(none) }
