target triple = "x86_64-unknown-linux-gnu"
declare void @g() noduplicate
declare void @h()
define void @f(i1 noundef %c) { call void @g()
br i1 %c, label %a, label %b
a:
call void @h()
ret void
b:
br i1 false, label %d, label %e
d: call void @g()
br label %e
e: ret void }
