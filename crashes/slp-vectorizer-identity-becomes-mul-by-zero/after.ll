target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i64:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(ptr noalias align 16 dereferenceable(512) %a0, ptr noalias align 16 dereferenceable(512) %a1) #0 {
entry:
  %0 = load <2 x i32>, ptr %a1, align 4
  %1 = mul <2 x i32> %0, zeroinitializer
  store <2 x i32> %1, ptr %a0, align 4
  ret i32 0
}

attributes #0 = { "target-features"="+avx2,+popcnt,+lzcnt,+bmi" }
