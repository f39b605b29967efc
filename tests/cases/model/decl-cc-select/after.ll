target triple = "x86_64-unknown-linux-gnu"
declare fastcc void @g()
declare void @h()
define void @f(i1 noundef %c) { %p = select i1 %c, ptr @g, ptr @h
call void %p()
ret void }
