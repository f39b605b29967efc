target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, double %d){ call void (i32, ...) %p(i32 1, double %d) ret void }
