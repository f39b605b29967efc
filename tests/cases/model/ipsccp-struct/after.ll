target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

declare void @e(i32)

define internal void @g({ i32, i32 } %x) {
  %b = extractvalue { i32, i32 } %x, 1
  call void @e(i32 1)
  call void @e(i32 %b)
  ret void
}

define void @f(i32 %y) {
  %s = insertvalue { i32, i32 } { i32 1, i32 0 }, i32 %y, 1
  call void @g({ i32, i32 } %s)
  ret void
}
