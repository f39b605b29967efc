target triple = "x86_64-unknown-linux-gnu"
declare void @b(ptr byval(i32) align 32)
define void @f(ptr %p){call void @b(ptr byval(i32) align 4 %p)
ret void}
