target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i32:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @f(i32 %a0) {
entry:
  %v2.scalar = shl nuw i32 %a0, 8
  %v2 = insertelement <4 x i32> zeroinitializer, i32 %v2.scalar, i64 0
  ret <4 x i32> %v2
}
