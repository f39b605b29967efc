target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p, i32 %d){ call void (i32, ...) %p(i32 1, i32 %d) ret void }
