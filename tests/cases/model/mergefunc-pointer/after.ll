target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @a(i32 %x) unnamed_addr {
  %a = mul i32 %x, %x
  %b = add i32 %a, 7
  %c = xor i32 %b, %x
  ret i32 %c
}

declare void @g(ptr)

define void @f() {
  call void @g(ptr @a)
  call void @g(ptr @a)
  ret void
}
