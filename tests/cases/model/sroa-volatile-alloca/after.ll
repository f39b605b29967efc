target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @f(i32 %x) {
e:
  %a.sroa.0 = alloca i32, align 4
  store volatile i32 %x, ptr %a.sroa.0, align 4
  %a.sroa.0.0.a.sroa.0.4.v = load volatile i32, ptr %a.sroa.0, align 4
  ret i32 %a.sroa.0.0.a.sroa.0.4.v
}
