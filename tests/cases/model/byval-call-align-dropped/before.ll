target triple = "x86_64-unknown-linux-gnu"
declare void @b(ptr byval(i32) align 8,ptr byval(i32) align 32)
define void @f(ptr align 32 %p){call void @b(ptr byval(i32) align 8 %p,ptr byval(i32) align 32 %p)
ret void}
