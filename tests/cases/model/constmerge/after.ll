target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@b = private unnamed_addr constant [2 x i8] c"a\00"

declare void @g(ptr)

define void @f() {
  call void @g(ptr @b)
  call void @g(ptr @b)
  ret void
}
