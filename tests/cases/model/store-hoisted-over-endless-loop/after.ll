target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@gv = global i32 0
define void @f(i1 %c) {
entry:
store i32 1, ptr @gv
br i1 %c, label %l, label %x
l:
br label %l
x:

ret void
}

