target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i8> @f(<2 x i32> %a0, ptr %a1) {
entry:
  store <2 x i32> %a0, ptr %a1, align 4
  %v0 = load <4 x i8>, ptr %a1, align 4
  ret <4 x i8> %v0
}
