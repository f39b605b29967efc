target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define internal i32 @g(i32 %p.0.val) {
  ret i32 %p.0.val
}

define i32 @f(ptr %q) {
  %q.val = load i32, ptr %q, align 4
  %r = call i32 @g(i32 %q.val)
  ret i32 %r
}
