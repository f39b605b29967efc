target triple = "x86_64-unknown-linux-gnu"
declare void @g(i64) define void @f(){ call void @g(i64 0) ret void }
