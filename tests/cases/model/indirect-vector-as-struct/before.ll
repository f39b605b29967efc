target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p){ call void %p(<2 x i32> <i32 1, i32 2>) ret void }
