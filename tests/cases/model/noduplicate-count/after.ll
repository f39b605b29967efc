target triple = "x86_64-unknown-linux-gnu"
declare void @g() noduplicate
declare void @h()
define void @f(i1 noundef %c) {
br i1 %c, label %a, label %b
a: call void @g()
call void @h()
ret void
b: call void @g()
 ret void }
