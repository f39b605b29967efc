target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @f(i32 %a0) {
entry:
  %v0 = insertelement <4 x i32> zeroinitializer, i32 %a0, i32 0
  %v1 = shl <4 x i32> %v0, splat (i32 8)
  %v2 = add nuw <4 x i32> %v1, zeroinitializer
  ret <4 x i32> %v2
}
