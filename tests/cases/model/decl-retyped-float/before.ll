target triple = "x86_64-unknown-linux-gnu"
declare void @g(i32) define void @f(i32 %x){ call void @g(i32 %x) ret void }
