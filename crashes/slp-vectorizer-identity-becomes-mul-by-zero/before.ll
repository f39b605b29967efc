target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i64:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr noalias align 16 dereferenceable(512) %a0, ptr noalias align 16 dereferenceable(512) %a1) #0 {
entry:
  %v0 = load i32, ptr %a1, align 4
  %v1 = or i32 %v0, 0
  store i32 %v1, ptr %a0, align 4
  %v2 = getelementptr i32, ptr %a1, i32 1
  %v3 = load i32, ptr %v2, align 4
  %v4 = mul i32 %v3, 0
  %v5 = getelementptr i32, ptr %a0, i32 1
  store i32 %v4, ptr %v5, align 4
  ret i32 0
}

attributes #0 = { "target-features"="+avx2,+popcnt,+lzcnt,+bmi" }
