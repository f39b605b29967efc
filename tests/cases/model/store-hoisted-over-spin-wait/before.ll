target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@flag = global i32 0
@gv = global i32 0
define void @f() {
entry:

br label %w
w:
%v = load atomic i32, ptr @flag monotonic, align 4
%c = icmp eq i32 %v, 0
br i1 %c, label %w, label %x
x:
store i32 1, ptr @gv
ret void
}

