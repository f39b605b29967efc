target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr %p){ call void %p({i32,i32} {i32 1, i32 2}) ret void }
